/** How long a counter stays below a bound, or above one: the distance over the step, rounded up. */
import { Flag } from '../../../ir/flags';
import { allOnes, isPowerOfTwo } from '../../../numeric/integer';
import { greater, lesser, limitsOf, type Signedness } from '../../../numeric/range';
import { inequality, signednessOf, type Claim } from '../claims';
import { hasFlags, isAffine, NO_WRAP_FLAG, type Expression } from '../expressions';
import type { ScalarEvolution } from '../index';
import { isAssumedFinite, neverLeavesAbnormally } from '../loop-facts';
import { cannotOverflow } from '../wrap-flags';
import { atMost, exactly, UNKNOWN, type Count, type Exit } from './count';

/** `for (i = start; i < bound; i += stride)` */
interface Climb {
  readonly start: Expression;
  readonly stride: Expression;
  readonly bound: Expression;
  readonly sign: Signedness;
}

export function stepsWhileLess(se: ScalarEvolution, claim: Claim, exit: Exit): Count {
  const { loop } = exit;
  const sign = signednessOf(claim.predicate);
  const counter = widenedCounter(se, claim, exit);
  if (!isAffine(counter, loop)) return UNKNOWN;
  const [start, step] = counter.operands;
  const climb = { start, stride: step, bound: claim.right, sign };
  // Past an overflow the test would be given poison, and there is no other way out before that.
  const cannotWrap = exit.isOnly && hasFlags(counter, NO_WRAP_FLAG[sign]);
  const isFixed = se.isInvariant(claim.right, loop);
  if (se.isPositive(step)) {
    const room = limitsOf(start.width, sign)[1] - se.bounds(claim.right, sign)[1];
    if (!cannotWrap && se.bounds(step, sign)[1] - 1n > room) return UNKNOWN;
  } else {
    // A counter that does not rise would never leave, so a loop that must end leaves at once.
    if (!cannotWrap || !isFixed || !isAssumedFinite(loop) || !neverLeavesAbnormally(loop))
      return UNKNOWN;
    const before = { ...claim, left: se.minus(start, step) };
    if (!se.isNonZero(step) && !se.holdsOnEntry(before, loop)) {
      climb.stride = se.extremum('umax', [step, se.constant(1n, step.width)]);
    }
  }
  const most = mostSteps(se, climb);
  if (isFixed) return stepsToFixedBound(se, climb, exit, most);
  const meeting = se.isPositive(step) ? stepsToMeet(se, climb, exit) : undefined;
  if (meeting) return exactly(se, meeting, most);
  return most === undefined ? UNKNOWN : atMost(se, most, start.width);
}

/** `zext i < n` cannot wrap i, if n is small enough to be passed first. */
function widenedCounter(
  se: ScalarEvolution,
  { left, right }: Claim,
  { loop, isOnly }: Exit,
): Expression {
  const [narrow] = left.operands;
  if (left.kind !== 'zext' || !isAffine(narrow, loop)) return left;
  const [least, most] = se.bounds(narrow.operands[1], 'unsigned');
  const [, bound] = se.bounds(se.guardsOf(loop).apply(right), 'unsigned');
  if (
    isOnly &&
    se.isInvariant(right, loop) &&
    least > 0n &&
    bound + most - 1n <= allOnes(narrow.width)
  ) {
    se.addFlags(narrow, Flag.nuw);
  }
  if (!hasFlags(narrow, Flag.nuw)) return left;
  return se.recurrence(
    narrow.operands.map((part) => se.resize('unsigned', part, left.width)),
    loop,
    Flag.nuw,
  );
}

function mostSteps(se: ScalarEvolution, { start, stride, bound, sign }: Climb): bigint | undefined {
  if (sign === 'signed' && se.isNegative(stride)) return undefined;
  const least = greater(1n, se.bounds(stride, sign)[0]);
  const end = lesser(se.bounds(bound, sign)[1], limitsOf(start.width, sign)[1] - least + 1n);
  return (greater(0n, end - se.bounds(start, sign)[0]) + least - 1n) / least;
}

/** `⌈n / d⌉` without the overflow of `(n + d - 1) / d`. */
function dividedRoundingUp(se: ScalarEvolution, n: Expression, d: Expression): Expression {
  const first = se.extremum('umin', [n, se.constant(1n, n.width)]);
  return se.add([first, se.udiv(se.minus(n, first), d)]);
}

function stepsToFixedBound(
  se: ScalarEvolution,
  climb: Climb,
  { loop }: Exit,
  most: bigint | undefined,
): Count {
  const { stride, sign } = climb;
  const [start, bound] = [se.asInteger(climb.start), se.asInteger(climb.bound)];
  if (!start || !bound) return UNKNOWN;
  const one = se.constant(1n, start.width);
  const onEntry = (left: Expression, order: 'lt' | 'le', right: Expression): boolean =>
    se.holdsOnEntry({ predicate: inequality(sign, order), left, right }, loop);

  // A rotated loop tests the counter after its increment, and is guarded by the test before it.
  const before = se.minus(climb.start, stride);
  if (onEntry(before, 'lt', climb.start) && onEntry(before, 'lt', climb.bound)) {
    return exactly(
      se,
      se.udiv(se.minus(se.minus(bound, one), se.minus(start, stride)), stride),
      most,
    );
  }
  const guards = se.guardsOf(loop);
  const isInOrder =
    onEntry(climb.start, 'le', climb.bound) ||
    se.isKnown({
      predicate: inequality(sign, 'le'),
      left: guards.apply(climb.start),
      right: guards.apply(climb.bound),
    }) ||
    onEntry(se.minus(climb.start, one), 'lt', climb.bound);
  const end = isInOrder ? bound : se.extremum(sign === 'signed' ? 'smax' : 'umax', [bound, start]);
  const distance = se.minus(end, start);
  const slack = se.minus(stride, one);
  const sumFits = isPowerOfTwo(stride.constant ?? 0n) || start === stride || start === slack;
  const count = sumFits
    ? se.udiv(se.add([distance, slack]), stride)
    : dividedRoundingUp(se, distance, stride);
  const ifAny = isInOrder
    ? undefined
    : dividedRoundingUp(se, se.minus(bound, start), stride).constant;
  return {
    ...exactly(se, count, ifAny ?? most),
    isMaxOrZero: ifAny !== undefined && count.kind !== 'constant',
  };
}

/** `for (i = a, j = b; i < j; i++, j--)` closes the gap from both ends. */
function stepsToMeet(
  se: ScalarEvolution,
  { start, stride, bound, sign }: Climb,
  { loop }: Exit,
): Expression | undefined {
  if (!isAffine(bound, loop) || sign !== 'signed' || !hasFlags(bound, Flag.nsw)) return undefined;
  const [top, fall] = bound.operands;
  const [from, to] = [se.asInteger(start), se.asInteger(top)];
  if (!from || !to || !se.isNegative(fall) || !cannotOverflow(se, 'sub', 'signed', [stride, fall]))
    return undefined;
  return dividedRoundingUp(
    se,
    se.minus(se.extremum('smax', [to, from]), from),
    se.minus(stride, fall),
  );
}

export function stepsWhileGreater(
  se: ScalarEvolution,
  { predicate, left, right }: Claim,
  exit: Exit,
): Count {
  const { loop } = exit;
  const sign = signednessOf(predicate);
  if (!isAffine(left, loop) || !se.isInvariant(right, loop)) return UNKNOWN;
  const [top, step] = left.operands;
  const stride = se.negate(step);
  if (!se.isPositive(stride)) return UNKNOWN;
  const [floor] = limitsOf(left.width, sign);
  const [least, greatest] = se.bounds(stride, sign);
  const hasRoom = floor + greatest - 1n <= se.bounds(right, sign)[0];
  if (!hasRoom && !(exit.isOnly && hasFlags(left, NO_WRAP_FLAG[sign]))) return UNKNOWN;

  const onEntry = (from: Expression, order: 'gt' | 'ge'): boolean =>
    se.holdsOnEntry({ predicate: inequality(sign, order), left: from, right }, loop);
  const isInOrder = onEntry(se.add([top, stride]), 'gt') || onEntry(top, 'ge');
  const bottom = isInOrder ? right : se.extremum(sign === 'signed' ? 'smin' : 'umin', [right, top]);
  const [start, end] = [se.asInteger(top), se.asInteger(bottom)];
  if (!start || !end) return UNKNOWN;
  const slack = se.minus(stride, se.constant(1n, stride.width));
  const span = se.bounds(top, sign)[1] - greater(se.bounds(right, sign)[0], floor + least - 1n);
  const most = (greater(0n, span) + least - 1n) / least;
  return exactly(se, se.udiv(se.add([se.minus(start, end), slack]), stride), most);
}
