/** `and`, `or` and `xor`. */
import type { Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';
import { distribute } from '../shared/distribute';
import { reassociate } from '../shared/reassociate';

export const LOGIC: Combines = [
  reassociate(['and', 'or', 'xor']),
  demandedBits(['and', 'or', 'xor']),
  distribute(['and', 'or', 'xor']),
];
