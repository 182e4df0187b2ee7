/** Lanes, shuffles and aggregates. */
import type { Combines } from '../combine';

export const VECTORS: Combines = [];
