/** Calls, and the functions of the C library. */
import type { Combines } from '../combine';

export const CALLS: Combines = [];
