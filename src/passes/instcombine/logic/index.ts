/** `and`, `or` and `xor`. */
import type { Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';
import { distribute } from '../shared/distribute';
import { overPhis } from '../shared/over-phis';
import { intoSelectOrPhi, ofSwappedPair, overSelects } from '../shared/over-selects';
import { reassociate } from '../shared/reassociate';

export const LOGIC: Combines = [
  reassociate(['and', 'or', 'xor']),
  ofSwappedPair(['and', 'or', 'xor']),
  overPhis(['and', 'or', 'xor']),
  demandedBits(['and', 'or', 'xor']),
  distribute(['and', 'or', 'xor']),
  overSelects(['and', 'or', 'xor']),
  intoSelectOrPhi(['and', 'or', 'xor']),
];
