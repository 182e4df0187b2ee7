/** `and`, `or` and `xor`. */
import type { Combines } from '../combine';

export const LOGIC: Combines = [];
