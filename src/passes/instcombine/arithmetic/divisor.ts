/** Dividing by zero is undefined behaviour, so a divisor may be taken not to be zero. */
import { isKnownPowerOfTwo } from '../../../core/analysis/values/power-of-two';
import { integerOfType, isNullValue, isUndefOrPoison, poison } from '../../../core/ir/constants';
import { replaceOperand, setFlags, setOperand } from '../../../core/ir/edit';
import { alwaysContinues } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { is, type BinaryInstruction, type Instruction } from '../../../core/ir/instruction';
import { match } from '../../../core/pattern/match';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import type { Combiner } from '../combiner';

export const DIVISIONS = ['udiv', 'sdiv', 'urem', 'srem'] as const;

export const NONZERO_DIVISOR: Combines = [
  rules(`
    for $op in /u /s:
      x $op {{1 << a} >>u b} = x $op[in place, exact if it has exact] (1 << (a - b))
    for $op in %u %s:
      x $op {{1 << a} >>u b} = x $op[in place] (1 << (a - b))
  `),
  combine(
    DIVISIONS,
    (inst, cx) => hasZeroLane(inst, cx) || keepsItsBit(inst, cx) || skipZeroArm(inst, cx),
  ),
];

function hasZeroLane(inst: BinaryInstruction, cx: Combiner): boolean {
  const { right } = inst;
  const lanes = right.kind === 'aggregate' ? right.operands : [];
  if (!lanes.some((lane) => isNullValue(lane) || isUndefOrPoison(lane))) return false;
  return cx.replace(inst, why`${inst} divides by zero in one lane, so it never runs`, () =>
    poison(inst.type),
  );
}

/** A power of two that is shifted, and is not zero then, has lost no bit. */
function keepsItsBit(inst: BinaryInstruction, cx: Combiner): boolean {
  for (let shift = inst.right; is(shift, 'shl') || is(shift, 'lshr'); shift = shift.left) {
    spendFuel();
    if (!shift.hasOneUse || !isKnownPowerOfTwo(shift.left, cx.query)) return false;
    const [marked, flag] = [shift, is(shift, 'shl') ? 'nuw' : 'exact'] as const;
    if (marked.has(Flag[flag])) continue;
    const reason = why`Marked ${marked} ${flag}: if it lost its one bit, ${inst} would divide by zero`;
    return cx.change(inst, reason, () => setFlags(marked, marked.flags | Flag[flag]));
  }
  return false;
}

/** In `x / (c ? 0 : y)`, `c` is false. It was false already in the code that must lead here. */
function skipZeroArm(inst: BinaryInstruction, cx: Combiner): boolean {
  const select = inst.right;
  if (!is(select, 'select')) return false;
  const { condition, trueValue, falseValue } = select;
  const outcome = match(trueValue, '0') ? false : match(falseValue, '0') && true;
  if (outcome === undefined) return false;
  const arm = outcome ? trueValue : falseValue;
  const reason = why`${select} must be ${arm} here, or else ${inst} would divide by zero`;
  return cx.change(inst, reason, () => {
    setOperand(inst, 1, arm);
    if (!select.hasUses && condition.hasOneUse) return;
    let above: Instruction | undefined = inst.previous;
    for (
      ;
      above && above !== condition && !is(above, 'phi') && alwaysContinues(above);
      above = above.previous
    ) {
      spendFuel();
      replaceOperand(above, select, arm);
      if (condition.kind === 'instruction' || condition.kind === 'argument')
        replaceOperand(above, condition, integerOfType(condition.type, outcome));
    }
  });
}
