/** Arithmetic, comparisons, casts and functions of floats. */
import type { Combines } from '../combine';

export const FLOATS: Combines = [];
