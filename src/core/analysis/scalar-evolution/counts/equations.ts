/** When a recurrence first becomes zero, or first leaves a range. */
import { countTrailingZeros, toSigned, wrap } from '../../../numeric/integer';
import { lesser, type IntegerRange } from '../../../numeric/range';
import { hasFlags, isAffine, NO_SELF_WRAP, type Expression } from '../expressions';
import type { ScalarEvolution } from '../index';
import { isAssumedFinite, neverLeavesAbnormally } from '../loop-facts';
import { inverseOfOdd } from '../recurrences';
import { exactly, UNKNOWN, type Count, type Exit } from './count';

const MAX_STEPS_TRIED = 4096n;

/** For a recurrence of constants. Nothing, if it may jump over the gap and wrap into the range again. */
export function stepsInRange(
  { operands, width }: Expression,
  range: IntegerRange,
): bigint | undefined {
  const parts = operands.flatMap(({ constant }) => constant ?? []);
  if (parts.length !== operands.length || range.isFull) return undefined;
  const [start, first] = parts;
  if (!range.has(start)) return 0n;
  if (parts.length === 2) {
    const [step, above] = [toSigned(first, width), wrap(start - range.lower, width)];
    const steps = (step > 0n ? (range.size - 1n - above) / step : above / -step) + 1n;
    return range.has(start + steps * step) ? undefined : steps;
  }
  for (let steps = 1n; steps < MAX_STEPS_TRIED && wrap(steps, width) === steps; steps++) {
    for (let at = 0; at < parts.length - 1; at++) parts[at] += parts[at + 1];
    if (!range.has(parts[0])) return steps;
  }
  return undefined;
}

export function stepsToZero(se: ScalarEvolution, value: Expression, { loop, isOnly }: Exit): Count {
  if (value.constant === 0n) return exactly(se, value);
  const recurrence = value.kind === 'zext' || value.kind === 'sext' ? value.operands[0] : value;
  if (!isAffine(recurrence, loop)) return UNKNOWN;
  const [start, step] = recurrence.operands.map((part) => se.seenFrom(part, loop.parent));
  const guards = se.guardsOf(loop);
  const guardedStep = guards.apply(step);
  const falls = se.isNegative(guardedStep);
  if (!falls && !se.isNonNegative(guardedStep)) return UNKNOWN;
  const distance = falls ? start : se.negate(start);
  const stride = falls ? se.negate(step) : step;
  const mostOf = (count: Expression): bigint =>
    lesser(se.bounds(guards.apply(count), 'unsigned')[1], se.bounds(count, 'unsigned')[1]);

  if (stride.constant === 1n) {
    const trips = se.add([stride, distance]);
    const isEntered = se.holdsOnEntry(
      { predicate: 'ne', left: trips, right: se.constant(0n, trips.width) },
      loop,
    );
    const most = mostOf(distance);
    const bound = se.bounds(trips, 'unsigned')[1] - 1n;
    return exactly(se, distance, isEntered && bound >= 0n ? lesser(most, bound) : most);
  }
  // To step over zero it would have to go on until it comes round, which it is known not to.
  if (isOnly && hasFlags(recurrence, NO_SELF_WRAP) && neverLeavesAbnormally(loop)) {
    const moves = se.isNonZero(guardedStep) || (isAssumedFinite(loop) && se.isNonZero(start));
    const count = se.udiv(distance, stride);
    return moves ? exactly(se, count, mostOf(count)) : UNKNOWN;
  }
  const count = step.constant
    ? solved(se, step.constant, se.negate(start), guards.apply(se.negate(start)))
    : undefined;
  return count ? exactly(se, count, mostOf(count)) : UNKNOWN;
}

/**
 * The least n with `step · n = goal` in wrapping arithmetic. The odd part of the step has an
 * inverse. Its factors of 2 have none, so the goal must have them too.
 */
function solved(
  se: ScalarEvolution,
  step: bigint,
  goal: Expression,
  guardedGoal: Expression,
): Expression | undefined {
  const { width } = goal;
  const twos = countTrailingZeros(step, width);
  if (Math.max(se.trailingZeros(goal), se.trailingZeros(guardedGoal)) < twos) return undefined;
  const inverse = se.constant(inverseOfOdd(step >> BigInt(twos), width - twos), width);
  return se.udiv(se.mul([inverse, goal]), se.constant(1n << BigInt(twos), width));
}
