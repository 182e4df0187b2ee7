/** In which iteration a condition first makes its loop leave. */
import { is, isBinary } from '../../../ir/instruction';
import { isEqualityPredicate } from '../../../ir/predicates';
import type { Value } from '../../../ir/values';
import { allOnes, compareIntegers, isPowerOfTwo } from '../../../numeric/integer';
import { IntegerRange, lesser, limitsOf } from '../../../numeric/range';
import { comparisonOf, type Comparison } from '../../values/comparison';
import { knownBits } from '../../values/known-bits';
import { queryAnywhere } from '../../values/query';
import { checkedArithmetic, type CheckedArithmetic } from '../checked-arithmetic';
import { canonical, inequality, signednessOf, strict, turned, type Claim } from '../claims';
import { asConnective, type Test } from '../conditions';
import {
  hasFlags,
  isAffine,
  isRecurrence,
  NO_SELF_WRAP,
  NO_WRAP_FLAG,
  signedConstant,
  type Expression,
} from '../expressions';
import type { ScalarEvolution } from '../index';
import { isAssumedFinite, neverLeavesAbnormally } from '../loop-facts';
import { endsOf } from '../phis';
import { simulatedCount } from '../simulation';
import { atMost, earliest, exactly, UNKNOWN, type Count, type Exit } from './count';
import { stepsInRange, stepsToZero } from './equations';
import { stepsWhileGreater, stepsWhileLess } from './inequalities';

const MAX_CONNECTIVE_DEPTH = 6;

/** The loop leaves when the test comes out as it says. */
export function countOfCondition(se: ScalarEvolution, test: Test, exit: Exit, depth = 0): Count {
  const { condition, outcome } = test;
  if (condition.kind === 'int')
    return (condition.value === 1n) === outcome ? atMost(se, 0n, 1) : UNKNOWN;
  const connective = depth < MAX_CONNECTIVE_DEPTH ? asConnective(condition) : undefined;
  if (connective) {
    const eitherLeaves = connective.isAnd !== outcome;
    const inner = { loop: exit.loop, isOnly: exit.isOnly && !eitherLeaves };
    const { parts, isAnd } = connective;
    const counts = parts.map((part) =>
      countOfCondition(se, { condition: part, outcome }, inner, depth + 1),
    );
    const fixed = parts.findLastIndex(({ kind }) => kind === 'int');
    if (fixed !== -1)
      return counts[(se.of(parts[fixed]).constant === 1n) === isAnd ? 1 - fixed : fixed];
    if (eitherLeaves) return firstOf(se, counts, is(condition, 'select'));
    return counts[0].exact && counts[0].exact === counts[1].exact
      ? exactly(se, counts[0].exact)
      : UNKNOWN;
  }
  const staying = comparisonOf(condition, !outcome);
  const checked = outcome ? checkedArithmetic(condition, 1) : undefined;
  const claim = staying
    ? { predicate: staying.predicate, left: se.of(staying.left), right: se.of(staying.right) }
    : checked && claimOfNoOverflow(se, checked);
  const count = claim ? countWhile(se, claim, exit) : UNKNOWN;
  if (count.symbolicMax) return count;
  const simulated = simulatedCount(exit.loop, condition, outcome);
  if (simulated !== undefined) return exactly(se, se.constant(simulated, 32));
  return staying ? countOfShift(se, staying, exit) : UNKNOWN;
}

function firstOf(se: ScalarEvolution, counts: readonly Count[], isSequential: boolean): Count {
  const exacts = counts.flatMap(({ exact }) => exact ?? []);
  const bounds = counts.flatMap(({ constantMax }) => constantMax ?? []);
  return {
    exact: exacts.length === counts.length ? earliest(se, exacts, isSequential) : undefined,
    constantMax: bounds.length > 0 ? bounds.reduce(lesser) : undefined,
    symbolicMax: earliest(
      se,
      counts.flatMap(({ symbolicMax }) => symbolicMax ?? []),
      isSequential,
    ),
  };
}

/** `x + 3` does not overflow while x is at least 3 below the limit. */
function claimOfNoOverflow(
  se: ScalarEvolution,
  { call, operation, sign }: CheckedArithmetic,
): Claim | undefined {
  const [left, right] = call.args.map((argument) => se.of(argument));
  if (right.kind !== 'constant' || operation === 'mul') return undefined;
  const change = se.bounds(right, sign)[0] * (operation === 'add' ? 1n : -1n);
  const limit = limitsOf(left.width, sign)[change < 0n ? 0 : 1] - change;
  return {
    predicate: inequality(sign, change < 0n ? 'ge' : 'le'),
    left,
    right: se.constant(limit, left.width),
  };
}

/** How many iterations start with the claim true. */
function countWhile(se: ScalarEvolution, raw: Claim, exit: Exit): Count {
  const { loop } = exit;
  const seen = { ...raw, left: se.seenFrom(raw.left, loop), right: se.seenFrom(raw.right, loop) };
  const isBackwards = se.isInvariant(seen.left, loop) && !se.isInvariant(seen.right, loop);
  const claim = canonical(se, isBackwards ? turned(seen) : seen);
  if (typeof claim === 'boolean') return claim ? UNKNOWN : atMost(se, 0n, 1);
  const { predicate, left, right } = claim;
  if (isRecurrence(left, loop) && right.constant !== undefined) {
    const steps = stepsInRange(left, IntegerRange.where(predicate, right.constant, left.width));
    if (steps !== undefined) return exactly(se, se.constant(steps, left.width));
  }
  const mustLeave =
    exit.isOnly &&
    se.isInvariant(right, loop) &&
    neverLeavesAbnormally(loop) &&
    isAssumedFinite(loop);
  if (mustLeave) inferFlagsFromProgress(se, claim, exit);

  if (isEqualityPredicate(predicate)) {
    const [a, b] = [se.asInteger(left), se.asInteger(right)];
    if (!a || !b) return UNKNOWN;
    const difference = se.minus(a, b);
    if (predicate === 'ne') return stepsToZero(se, difference, exit);
    return difference.constant ? atMost(se, 0n, left.width) : UNKNOWN;
  }
  const tightened = strict(predicate) === predicate ? claim : strictly(se, claim, mustLeave);
  if (!tightened) return UNKNOWN;
  return (predicate[1] === 'l' ? stepsWhileLess : stepsWhileGreater)(se, tightened, exit);
}

/**
 * A counter whose step is a power of two meets the same values again if it comes round. Then the
 * test would never leave, and a loop that must end rules that out.
 */
function inferFlagsFromProgress(
  se: ScalarEvolution,
  { predicate, left }: Claim,
  { loop }: Exit,
): void {
  const counter = left.kind === 'zext' ? left.operands[0] : left;
  if (!isAffine(counter, loop)) return;
  const step = signedConstant(counter.operands[1]) ?? 0n;
  if (isPowerOfTwo(step < 0n ? -step : step)) se.addFlags(counter, NO_SELF_WRAP);
  const isBelow = predicate === 'slt' || predicate === 'ult';
  if (
    isBelow &&
    counter === left &&
    hasFlags(counter, NO_SELF_WRAP) &&
    se.isPositive(counter.operands[1])
  ) {
    se.addFlags(counter, NO_WRAP_FLAG[signednessOf(predicate)]);
  }
}

/** `i <= n` is `i < n + 1`. If the loop must end, n is not the greatest number; otherwise the sum needs more bits. */
function strictly(
  se: ScalarEvolution,
  { predicate, left, right }: Claim,
  mustLeave: boolean,
): Claim | undefined {
  const isUpwards = predicate[1] === 'l';
  if (!mustLeave && (!isUpwards || left.type.kind !== 'integer')) return undefined;
  const width = mustLeave ? left.width : left.width * 2;
  const [a, b] = [left, right].map((side): Expression =>
    se.resize(signednessOf(predicate), side, width),
  );
  return {
    predicate: strict(predicate),
    left: a,
    right: se.add([se.constant(isUpwards ? 1n : -1n, width), b]),
  };
}

/** What is shifted in each iteration ends as 0 or -1, after at most as many as it has bits. */
function countOfShift(
  se: ScalarEvolution,
  { predicate, left, right }: Comparison,
  { loop }: Exit,
): Count {
  const isShift = (value: Value): boolean =>
    isBinary(value) &&
    ['shl', 'lshr', 'ashr'].includes(value.opcode) &&
    value.right.kind === 'int' &&
    value.right.value > 0n;
  const phi = isBinary(left) && isShift(left) ? left.left : left;
  const ends = is(phi, 'phi') && phi.block === loop.header ? endsOf(phi, loop) : undefined;
  if (
    !ends ||
    right.kind !== 'int' ||
    !isBinary(ends.next) ||
    !isShift(ends.next) ||
    ends.next.left !== phi
  )
    return UNKNOWN;
  if (phi !== left && !is(left, ends.next.opcode)) return UNKNOWN;
  const { width } = right.type;
  const start = knownBits(ends.start, queryAnywhere(se.layout));
  const keepsSign = ends.next.opcode === 'ashr' && !start.isNonNegative;
  if (keepsSign && !start.isNegative) return UNKNOWN;
  const stays = compareIntegers(predicate, keepsSign ? allOnes(width) : 0n, right.value, width);
  return stays || width < 2 ? UNKNOWN : atMost(se, BigInt(width), width);
}
