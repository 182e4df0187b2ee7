/**
 * De Morgan's laws for conditions that have other users. They pay if every user of a condition can
 * as well take its inverse, as a branch can.
 *
 *   %a = icmp eq i8 %x, 0               %a = icmp ne i8 %x, 0
 *   %n = xor i1 %b, true         =>     %c = or i1 %a, %b
 *   %c = and i1 %a, %n                  br i1 %c, label %no, label %yes
 *   br i1 %c, label %yes, label %no
 */
import { Builder } from '../../../core/ir/builder';
import { replaceAllUses, replaceUsesIf, setName } from '../../../core/ir/edit';
import type { Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { complementedValue } from '../../../core/pattern/match';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { Combiner } from '../combiner';
import { freeInverse } from '../shared/inversion';
import { canInvertUsers, invertUsers } from '../shared/invert-users';
import { junctionOf, joined, type Junction } from './conditions/junction';

/** `~(a & b) = ~a | ~b` */
export const NOT_INTO_CONDITIONS = needing(
  ['and', 'or', 'select'],
  combine(['xor'], (not, cx) => {
    const inst = complementedValue(not);
    const junction = inst && junctionOf(inst);
    if (!junction || !isInstruction(inst) || !canInvert(junction, inst)) return false;
    const { left, right } = junction;
    if (!isInvertible(left, inst) || !isInvertible(right, inst)) return false;
    const reason = why`Inverted ${left} and ${right} in place of ${inst}, by De Morgan's law`;
    return cx.rewrite(reason, () => {
      const sides = [invert(left, inst, cx), invert(right, inst, cx)];
      replaceByDual(inst, junction, sides, cx);
    });
  }),
);

/** `~a & b = ~(a | ~b)` */
export const NOT_TO_OTHER_SIDE = combine(['and', 'or', 'select'], (inst, cx) => {
  const junction = junctionOf(inst);
  if (!junction) return false;
  const sides = [junction.left, junction.right];
  for (const [at, side] of sides.entries()) {
    const [plain, other] = [complementedValue(side), sides[1 - at]];
    if (!plain || !isInvertible(other, inst) || !canInvert(junction, inst)) continue;
    const reason = why`Inverted ${other} and ${inst} in place of ${plain}, by De Morgan's law`;
    return cx.rewrite(reason, () => {
      const inverse = invert(other, inst, cx);
      replaceByDual(inst, junction, at === 0 ? [plain, inverse] : [inverse, plain], cx);
    });
  }
  return false;
});

/** If one side were the other's `not`, inverting that one's users would take it away. */
function canInvert({ left, right }: Junction, inst: Instruction): boolean {
  if (left === right || complementedValue(left) === right || complementedValue(right) === left) {
    return false;
  }
  return canInvertUsers(inst);
}

function isInvertible(side: Value, user: Instruction): side is Instruction {
  return isInstruction(side) && freeInverse(side, true) !== undefined && canInvertUsers(side, user);
}

/** Gives all its users a `not` of it, which the next visit folds. All but `user` make up for that. */
function invert(side: Instruction, user: Instruction, cx: Combiner): Value {
  const next = side.opcode === 'phi' ? side.block.firstInsertionPoint : side.next;
  const not = new Builder(next ?? user).not(side, `${side.name}.not`) as Instruction;
  replaceUsesIf(side, not, (use) => use.user !== not);
  invertUsers(not, cx, user);
  return not;
}

function replaceByDual(
  inst: Instruction,
  { isAnd, isLogical }: Junction,
  [left, right]: readonly Value[],
  cx: Combiner,
): void {
  const dual = joined(new Builder(inst), { isAnd: !isAnd, isLogical, left, right }) as Instruction;
  setName(dual, `${inst.name}.not`);
  cx.worklist.pushUsers(inst);
  replaceAllUses(inst, dual);
  eraseKeepingDebugInfo(inst);
  invertUsers(dual, cx);
}
