/** Answers an `icmp` in which one side bounds the other, as `max(a, b)` bounds `a`. */
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { operationOf, operatorOf } from '../../ir/operation';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isTrueWhenEqual,
  swappedPredicate,
} from '../../ir/predicates';
import type { Value } from '../../ir/values';
import { about, comparisonOf, predicateImplies, type Comparison } from '../values/comparison';
import { asExtremum } from '../values/extremum';
import { isKnownNonZero } from '../values/non-zero';
import type { Context } from './context';

/** The value, and operands that it is sure to be at least as large as; or, `upward`, at most. */
function boundsOf(value: Value, upward: boolean, cx: Context): Value[] {
  const operation = operationOf(value);
  if (!operation) return [value];
  const operator = operatorOf(operation);
  const [a, b] = operation.operands;
  if (upward ? operator === 'and' : ['or', 'uadd.sat'].includes(operator)) return [value, a, b];
  if (upward) return ['urem', 'udiv', 'lshr', 'usub.sat'].includes(operator) ? [value, a] : [value];
  if (operator !== 'mul' || !(operation.flags & Flag.nuw)) return [value];
  return [value, ...[a, b].filter((_, at) => isKnownNonZero(operation.operands[1 - at], cx))];
}

export function byCommonBound(
  { predicate, left, right }: Comparison,
  cx: Context,
): boolean | undefined {
  if (predicate !== 'uge' && predicate !== 'ult') return undefined;
  const below = boundsOf(left, false, cx);
  const meets = boundsOf(right, true, cx).some((bound) => below.includes(bound));
  return meets ? predicate === 'uge' : undefined;
}

/** How each extremum compares with its operands. */
const ORDERS = { smax: 'sge', smin: 'sle', umax: 'uge', umin: 'ule' } as const;

export function againstExtreme(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | boolean | undefined {
  const extremum = left.kind === 'instruction' && asExtremum(left);
  if (!extremum) return undefined;
  const order = ORDERS[extremum.kind];
  const operands = [extremum.left, extremum.right];
  const settled = predicateImplies(order, predicate);

  // `max(a, b)` is at least `min(a, c)`.
  const opposite = right.kind === 'instruction' && asExtremum(right);
  if (opposite && ORDERS[opposite.kind] === swappedPredicate(order)) {
    if (operands.includes(opposite.left) || operands.includes(opposite.right)) return settled;
  }
  if (!operands.includes(right)) return undefined;
  if (settled !== undefined) return settled;
  if (!isEqualityPredicate(predicate) && predicate[0] !== order[0]) return undefined;

  // `max(a, b) == a` asks whether `a >= b`, which a select may have asked already.
  const other = operands[1 - operands.indexOf(right)];
  const asked = isTrueWhenEqual(predicate) ? order : inverseIntegerPredicate(order);
  if (is(left, 'select')) {
    const test = about(right, comparisonOf(left.condition));
    if (test?.predicate === asked && test.right === other) return left.condition;
  }
  return cx.compare(asked, right, other);
}
