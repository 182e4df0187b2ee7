/** `shl`, `lshr` and `ashr`. */
import { combine, needing, type Combines } from '../combine';
import { isConstant } from '../../../core/ir/values';
import { foldIntoSelect } from '../shared/into-select';
import { overPhis } from '../shared/over-phis';
import { intoSelectOrPhi } from '../shared/over-selects';

export const SHIFTS: Combines = [
  overPhis(['shl', 'lshr', 'ashr']),
  needing(
    ['select'],
    combine(
      ['shl', 'lshr', 'ashr'],
      (inst, cx) => isConstant(inst.left) && foldIntoSelect(inst, inst.right, cx),
    ),
  ),
  intoSelectOrPhi(['shl', 'lshr', 'ashr'], 'constant'),
];
