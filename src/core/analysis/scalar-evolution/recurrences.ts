/** Recurrences in canonical form, and their values in a given iteration. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { countTrailingZeros, wrap } from '../../numeric/integer';
import type { Loop } from '../loops';
import { isRecurrence, NO_SELF_WRAP, type Expression, type Recurrence } from './expressions';
import type { ScalarEvolution } from './index';
import { strengthened } from './wrap-flags';

export function buildRecurrence(
  se: ScalarEvolution,
  parts: readonly Expression[],
  loop: Loop,
  given: number,
): Expression {
  const [start] = parts;
  const last = parts[parts.length - 1];
  if (parts.length === 1) return start;
  if (last.constant === 0n) return se.recurrence(parts.slice(0, -1), loop);
  if (isRecurrence(last, loop)) {
    return se.recurrence([...parts.slice(0, -1), ...last.operands], loop, given & NO_SELF_WRAP);
  }
  const recurrence = se.pool.intern('recurrence', start, parts, loop);
  se.addFlags(recurrence, strengthened(se, 'recurrence', parts, given));
  return recurrence;
}

/** What it gains from one iteration to the next. */
export function stepOf(se: ScalarEvolution, { operands, loop }: Recurrence): Expression {
  return se.recurrence(operands.slice(1), loop);
}

/** Its value one iteration later. */
export function incremented(se: ScalarEvolution, recurrence: Recurrence): Expression {
  const { operands, loop } = recurrence;
  const parts = operands.map((part, at) => se.add([part, ...operands.slice(at + 1, at + 2)]));
  return se.recurrence(parts, loop);
}

/** In iteration n, `{a,+,b,+,c}` is a + b · C(n, 1) + c · C(n, 2): Newton's series. */
export function atIteration(
  se: ScalarEvolution,
  { operands: [start, ...steps] }: Expression,
  iteration: Expression,
): Expression {
  return steps.reduce(
    (sum, step, at) => se.add([sum, se.mul([step, binomial(se, iteration, at + 1, step.width)])]),
    start,
  );
}

/**
 * C(n, k) is n · (n - 1) ⋯ (n - k + 1) / k!. Wrapping arithmetic can divide by the odd part of k!
 * through its inverse. For the factors of 2 the product is made that many bits wider, and shifted.
 */
function binomial(se: ScalarEvolution, n: Expression, k: number, width: number): Expression {
  if (k === 1) return se.resize('unsigned', n, width);
  let factorial = 1n;
  for (let factor = 2; factor <= k; factor++) factorial *= BigInt(factor);
  const twos = countTrailingZeros(factorial, width);
  const wide = width + twos;
  const factors = Array.from({ length: k }, (_, less) =>
    se.resize('unsigned', se.add([se.constant(BigInt(-less), n.width), n]), wide),
  );
  const product = factors.reduce((soFar, factor) => se.mul([soFar, factor]));
  const halved = se.udiv(product, se.constant(1n << BigInt(twos), wide));
  const inverse = se.constant(inverseOfOdd(factorial >> BigInt(twos), width), width);
  return se.mul([inverse, se.resize('unsigned', halved, width)]);
}

/** The number that gives 1 when multiplied by `odd`. Each round doubles the bits that are right. */
export function inverseOfOdd(odd: bigint, width: number): bigint {
  let inverse = 1n;
  for (let bits = 1; bits < width; bits *= 2) inverse = wrap(inverse * (2n - odd * inverse), width);
  return inverse;
}

/** Whether a recurrence only rises or only falls, so that a comparison with it flips at most once. */
export function directionOf(
  se: ScalarEvolution,
  recurrence: Recurrence,
  isSigned: boolean,
): 'rises' | 'falls' | undefined {
  if ((recurrence.flags & NO_WRAP & (isSigned ? Flag.nsw : Flag.nuw)) === 0) return undefined;
  if (!isSigned) return 'rises';
  const [low, high] = se.bounds(stepOf(se, recurrence), 'signed');
  if (low >= 0n) return 'rises';
  return high <= 0n ? 'falls' : undefined;
}
