/** Casts of integers and pointers, and `bitcast`. */
import type { Combines } from '../combine';

export const CASTS: Combines = [];
