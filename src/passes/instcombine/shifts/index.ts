/** `shl`, `lshr` and `ashr`. */
import type { Combines } from '../combine';

export const SHIFTS: Combines = [];
