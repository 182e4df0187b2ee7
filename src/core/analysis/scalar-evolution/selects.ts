/** Choices between two values that are a minimum or a maximum in disguise. */
import { is } from '../../ir/instruction';
import { isEqualityPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';
import { ascending, signednessOf, type Claim } from './claims';
import { isPointer, type Expression } from './expressions';
import { buildSequentialMinimum } from './extrema';
import type { ScalarEvolution } from './index';

export function expressionOfSelect(
  se: ScalarEvolution,
  [condition, ...arms]: readonly Value[],
): Expression | undefined {
  const [ifTrue, ifFalse] = arms.map((arm) => se.of(arm));
  if (condition.kind === 'int') return condition.value === 1n ? ifTrue : ifFalse;
  if (is(condition, 'icmp') && se.widthOf(condition.left) <= ifTrue.width) {
    const { predicate } = condition.details;
    const claim = { predicate, left: se.of(condition.left), right: se.of(condition.right) };
    const found = isEqualityPredicate(predicate)
      ? byZeroTest(se, claim, predicate === 'eq' ? [ifTrue, ifFalse] : [ifFalse, ifTrue])
      : byOrder(se, ascending(claim), [ifTrue, ifFalse]);
    if (found) return found;
  }
  if (ifTrue.width !== 1 || (ifTrue.kind !== 'constant' && ifFalse.kind !== 'constant'))
    return undefined;
  // `c ? x : k` is `k + (c && x - k)`.
  const [test, varying, fixed] =
    ifFalse.kind === 'constant'
      ? [se.of(condition), ifTrue, ifFalse]
      : [se.not(se.of(condition)), ifFalse, ifTrue];
  return se.add([fixed, buildSequentialMinimum(se, [test, se.minus(varying, fixed)])]);
}

/** `a < b ? a + x : b + x` is `min(a, b) + x`. */
function byOrder(
  se: ScalarEvolution,
  { predicate, left, right }: Claim,
  [ifLess, otherwise]: readonly Expression[],
): Expression | undefined {
  const sign = signednessOf(predicate);
  const [min, max] = sign === 'signed' ? (['smin', 'smax'] as const) : (['umin', 'umax'] as const);
  if (isPointer(ifLess) && ifLess === left && otherwise === right)
    return se.extremum(min, [left, right]);
  if (isPointer(ifLess) && ifLess === right && otherwise === left)
    return se.extremum(max, [left, right]);
  const [a, b] = [left, right].map((side) => se.asInteger(side));
  if (!a || !b) return undefined;
  const sides = [a, b].map((side) => se.resize(sign, side, ifLess.width));
  for (const [kind, [first, second]] of [
    [min, sides],
    [max, sides.toReversed()],
  ] as const) {
    const offset = se.minus(ifLess, first);
    if (offset === se.minus(otherwise, second)) return se.add([se.extremum(kind, sides), offset]);
  }
  return undefined;
}

/** `x == 0 ? 1 + y : x + y` is `umax(x, 1) + y`, and `x == 0 ? 0 : umin(x, y)` stops at x. */
function byZeroTest(
  se: ScalarEvolution,
  { left, right }: Claim,
  [ifZero, otherwise]: readonly Expression[],
): Expression | undefined {
  if (right.constant !== 0n || isPointer(ifZero)) return undefined;
  const tested = se.resize('unsigned', left, ifZero.width);
  const floor = se.minus(ifZero, se.minus(otherwise, tested));
  if (floor.constant !== undefined && floor.constant <= 1n) {
    return se.add([se.extremum('umax', [tested, floor]), se.minus(otherwise, tested)]);
  }
  const isMinimum = ({ kind }: Expression): boolean => kind === 'umin' || kind === 'umin_seq';
  const bounds =
    ifZero.constant === 0n && isMinimum(otherwise) && otherwise.operands.includes(tested);
  return bounds ? buildSequentialMinimum(se, [tested, otherwise]) : undefined;
}
