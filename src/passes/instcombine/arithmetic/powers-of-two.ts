/** Multiplying or dividing by a power of two is shifting by its logarithm, if that comes for free. */
import { Flag } from '../../../core/ir/flags';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import { why } from '../../reason';
import { combine, type Combine } from '../combine';
import type { Combiner } from '../combiner';
import { freeLogarithm } from '../shared/logarithm';

function shiftBy(inst: BinaryInstruction, at: number, cx: Combiner): boolean {
  const isProduct = inst.opcode === 'mul';
  const [power, other] = [inst.operand(at), inst.operand(1 - at)];
  const logarithm = freeLogarithm(power, !isProduct);
  if (!logarithm) return false;
  const flags = inst.flags & (Flag.nuw | Flag.exact);
  return cx.replace(
    inst,
    why`${power} is a power of two, so ${inst} is a shift by its logarithm`,
    (builder) => builder.binary(isProduct ? 'shl' : 'lshr', other, logarithm(builder), '', flags),
  );
}

export function shiftByLogarithm(opcode: 'mul' | 'udiv'): Combine {
  return combine(
    [opcode],
    (inst, cx) => (opcode === 'mul' && shiftBy(inst, 0, cx)) || shiftBy(inst, 1, cx),
  );
}

/** For a constant whose lanes differ. */
export const SHIFT_EACH_LANE = combine(
  ['mul'],
  (inst, cx) => inst.right.kind === 'aggregate' && shiftBy(inst, 1, cx),
);
