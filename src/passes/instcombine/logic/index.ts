/** `and`, `or` and `xor`. */
import type { Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';

export const LOGIC: Combines = [demandedBits(['and', 'or', 'xor'])];
