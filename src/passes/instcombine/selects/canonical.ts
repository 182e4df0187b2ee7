/** Of the ways to write one select, these pick the one that other rules look for. */
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { constantAggregate, integerOfType, type Constant } from '../../../core/ir/constants';
import { setName, setOperand } from '../../../core/ir/edit';
import { foldBinary, foldCompare } from '../../../core/ir/fold';
import type { InstructionOf, Select } from '../../../core/ir/instruction';
import {
  isEqualityPredicate,
  isTrueWhenEqual,
  swappedPredicate,
} from '../../../core/ir/predicates';
import { isConstant, type Value } from '../../../core/ir/values';
import { complementedValue, isImmediate, match, uniformInteger } from '../../../core/pattern/match';
import { swapChoices } from '../../../core/transform/branch-weights';
import { why } from '../../reason';
import { combine } from '../combine';
import { isLogicalOperation } from '../shared/invert-users';

export const ABSORB_NOT = combine(['select'], (inst, cx) => {
  const original = complementedValue(inst.condition);
  if (!original || isLogicalOperation(inst)) return false;
  return cx.change(
    inst,
    why`Exchanged the arms of ${inst}, so that it can test ${original}`,
    () => {
      setOperand(inst, 0, original);
      swapChoices(inst);
    },
  );
});

function withoutPoisonLanes(bound: Constant): Constant {
  if (bound.kind !== 'aggregate') return bound;
  const model = bound.operands.find(({ kind }) => kind !== 'poison') ?? bound;
  return constantAggregate(
    bound.type,
    bound.operands.map((lane) => (lane.kind === 'poison' ? model : lane)),
  );
}

/** For `x <s 5`, the 4 of its opposite `x >s 4`. */
function oppositeBound(condition: Value): Value | undefined {
  const { predicate, right } = comparisonOf(condition) ?? {};
  if (!predicate || !right || isEqualityPredicate(predicate) || isTrueWhenEqual(predicate))
    return undefined;
  if (!isImmediate(right)) return undefined;
  const next = foldBinary(
    predicate[1] === 'g' ? 'add' : 'sub',
    withoutPoisonLanes(right),
    integerOfType(right.type, 1),
  );
  const isOrdered = next && foldCompare(predicate, next, right);
  return isOrdered && uniformInteger(isOrdered) === 1n ? next : undefined;
}

function hasArmLike({ trueValue, falseValue }: Select, bound: Value): boolean {
  return [trueValue, falseValue].some((arm) => {
    if (arm.type !== bound.type || !isConstant(arm) || !isConstant(bound)) return false;
    const same = foldCompare('eq', arm, bound);
    return same !== undefined && uniformInteger(same) === 1n;
  });
}

/** `x >s 4 ? x : 5` is `x <s 5 ? 5 : x`, which needs one constant, and shows itself as a maximum. */
export const SHARE_CONSTANT = combine(['select'], (inst, cx) => {
  const bound = inst.condition.hasOneUse ? oppositeBound(inst.condition) : undefined;
  const compare = inst.condition as InstructionOf<'icmp'>;
  if (!bound) return false;
  const { left, right, details } = compare;
  const hasConstantArm = hasArmLike(inst, bound) && !hasArmLike(inst, right);
  // A test for a range is always written with `<u`.
  const isRangeTest = details.predicate === 'ult' && match(left, 'x + K');
  const isSignTest =
    match(compare, 'x >s -1') && !isConstant(inst.trueValue) && !isConstant(inst.falseValue);
  if (!isSignTest && (!hasConstantArm || isRangeTest)) return false;
  const reason = why`Inverted ${compare} so that it compares with ${bound}, and exchanged the arms of ${inst}`;
  return cx.change(inst, reason, (builder) => {
    const opposite = builder.compare(swappedPredicate(details.predicate), left, bound);
    if (opposite.kind === 'instruction' && compare.name) setName(opposite, `${compare.name}.inv`);
    setOperand(inst, 0, opposite);
    swapChoices(inst);
  });
});
