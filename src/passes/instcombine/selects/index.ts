/** `select`. */
import type { Combines } from '../combine';

export const SELECTS: Combines = [];
