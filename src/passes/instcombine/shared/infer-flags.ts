/** An operation that provably cannot overflow says so, for the sake of later passes. */
import { impliesFlag } from '../../../core/analysis/values/implied-flags';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import { setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction } from '../../../core/ir/instruction';
import { why } from '../../reason';
import { combine, type Combine } from '../combine';

const INFERRED = ['nuw', 'nsw', 'exact'] as const;

function holds(inst: Instruction, flag: number, known: number, query: Query): boolean {
  if (impliesFlag(inst, flag, query)) return true;
  // A product of two numbers that are not negative is below the sign bit, if it has no signed overflow.
  return (
    is(inst, 'mul') &&
    flag === Flag.nuw &&
    (known & Flag.nsw) !== 0 &&
    inst.operands.every((operand) => isKnownNonNegative(operand, query))
  );
}

export function inferFlags(
  opcodes: readonly ('add' | 'sub' | 'mul' | 'shl' | 'lshr' | 'ashr' | 'trunc')[],
): Combine {
  return combine(opcodes, (inst, cx) => {
    if ((inst.info.flags & ~inst.flags) === 0) return false;
    const added = INFERRED.filter((name) => {
      const missing = Flag[name] & inst.info.flags & ~inst.flags;
      return missing !== 0 && holds(inst, missing, inst.flags, cx.query);
    });
    if (added.length === 0) return false;
    const cause = added[0] === 'exact' ? 'shifts out only zeros' : 'cannot overflow';
    return cx.change(
      inst,
      why`Marked ${inst} ${added.join(' and ')}: with what is known of its operands, it ${cause}`,
      () => {
        for (const name of added) setFlags(inst, inst.flags | Flag[name]);
        // More may now be known of a counter that it steps.
        for (const operand of inst.operands)
          if (is(inst, 'add') && is(operand, 'phi') && operand.operands.includes(inst))
            cx.worklist.pushUsers(operand);
      },
    );
  });
}
