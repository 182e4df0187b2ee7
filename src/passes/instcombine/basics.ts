/** What is tried first on every instruction. */
import { explainSimplification } from '../../core/analysis/simplify';
import { isUndefOrPoison } from '../../core/ir/constants';
import { setDetails, swapOperands } from '../../core/ir/edit';
import { isCast, isCompare } from '../../core/ir/instruction';
import { OPCODES, type Opcode } from '../../core/ir/opcodes';
import { swappedPredicate } from '../../core/ir/predicates';
import { isConstant, type Value } from '../../core/ir/values';
import { match } from '../../core/pattern/match';
import { why } from '../reason';
import { combine, EVERY_OPERATOR } from './combine';

/** All that `instsimplify` knows: the result is a constant, or a value that exists already. */
export const SIMPLIFY = combine(EVERY_OPERATOR, (inst, cx) => {
  const result = inst.hasUses ? explainSimplification(inst, cx.query) : undefined;
  return (
    result &&
    cx.replace(inst, why`${inst} is ${result.value}, because ${result.because}`, () => result.value)
  );
});

const NEGATIONS = new Map<Opcode, string>([
  ['sub', '-x'],
  ['xor', '~x'],
  ['fsub', '-0.0 fsub x'],
]);

/** The operand of higher rank goes on the left, so that `1 + x` and `x + 1` become one thing. */
function rankOf(value: Value): number {
  if (isConstant(value)) return isUndefOrPoison(value) ? 0 : 1;
  if (value.kind !== 'instruction') return 3;
  if (isCast(value) || value.opcode === 'fneg') return 2;
  const negation = NEGATIONS.get(value.opcode);
  return negation && match(value, negation) ? 2 : 3;
}

const COMMUTING = [...OPCODES].flatMap(([opcode, { commutative, form }]) =>
  commutative || form === 'compare' ? opcode : [],
);

export const CANONICAL_ORDER = combine(COMMUTING as Opcode[], (inst, cx) => {
  const right = inst.operand(1);
  if (rankOf(inst.operand(0)) >= rankOf(right)) return false;
  return cx.change(
    inst,
    why`Swapped the operands of ${inst}: the simpler one goes on the right`,
    () => {
      swapOperands(inst);
      if (isCompare(inst))
        setDetails(inst, { predicate: swappedPredicate(inst.details.predicate) });
    },
  );
});
