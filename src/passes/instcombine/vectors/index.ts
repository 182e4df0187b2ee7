/** Lanes and shuffles. */
import type { Combines } from '../combine';

export const VECTORS: Combines = [];
