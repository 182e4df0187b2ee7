/** Whether a comparison that is known to hold settles another. */
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { isEqualityPredicate, isTrueWhenEqual, swappedPredicate } from '../../ir/predicates';
import { allOnes, signedMin } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import type { BasicBlock } from '../../ir/block';
import { withOtherSignedness } from '../values/comparison';
import {
  ascending,
  canonical,
  inequality,
  orEqual,
  signednessOf,
  turned,
  type Claim,
} from './claims';
import {
  hasFlags,
  haveSameValue,
  isAffine,
  isPointer,
  isRecurrence,
  type Expression,
} from './expressions';
import type { ScalarEvolution } from './index';
import { incremented } from './recurrences';
import { constantDifference } from './sums';

/** `place` is a block that runs only where `fact` holds. */
export function implies(
  se: ScalarEvolution,
  fact: Claim,
  goal: Claim,
  place?: BasicBlock,
): boolean {
  const [factWidth, goalWidth] = [fact.left.width, goal.left.width];
  if (factWidth === goalWidth) return impliesAtOneWidth(se, fact, goal, place);
  if ([fact.left, goal.left].some(isPointer)) return false;
  const resized = ({ predicate, left, right }: Claim, width: number): Claim => {
    const sign = signednessOf(predicate);
    return { predicate, left: se.resize(sign, left, width), right: se.resize(sign, right, width) };
  };
  if (factWidth < goalWidth) return impliesAtOneWidth(se, resized(fact, goalWidth), goal, place);
  const fits = (side: Expression): boolean => se.bounds(side, 'unsigned')[1] <= allOnes(goalWidth);
  const narrows =
    signednessOf(fact.predicate) === 'unsigned' && fits(fact.left) && fits(fact.right);
  return (
    (narrows && impliesAtOneWidth(se, resized(fact, goalWidth), goal, place)) ||
    impliesAtOneWidth(se, fact, resized(goal, factWidth), place)
  );
}

function impliesAtOneWidth(
  se: ScalarEvolution,
  rawFact: Claim,
  rawGoal: Claim,
  place: BasicBlock | undefined,
): boolean {
  let goal = canonical(se, rawGoal);
  if (typeof goal === 'boolean') return goal;
  let fact = canonical(se, rawFact);
  if (typeof fact === 'boolean') return !fact;
  if (goal.left === fact.right || goal.right === fact.left) {
    if (goal.right.kind === 'constant') fact = turned(fact);
    else goal = turned(goal);
  }
  const { predicate } = goal;
  if (fact.predicate === predicate) return carriesOver(se, fact, goal, place);
  if (swappedPredicate(fact.predicate) === predicate)
    return carriesOver(se, turned(fact), goal, place);
  if (impliesAcrossSigns(se, fact, goal, place) || impliesPastLeast(se, fact, goal, place))
    return true;
  if (fact.predicate === 'eq' && isTrueWhenEqual(predicate)) {
    if (carriesOver(se, { ...fact, predicate }, goal, place)) return true;
  }
  if (predicate === 'ne' && !isTrueWhenEqual(fact.predicate)) {
    if (carriesOver(se, fact, { ...goal, predicate: fact.predicate }, place)) return true;
  }
  return impliesByRanges(se, fact, goal);
}

/** Signed and unsigned order agree on two numbers of one sign. */
function impliesAcrossSigns(
  se: ScalarEvolution,
  fact: Claim,
  goal: Claim,
  place: BasicBlock | undefined,
): boolean {
  if (
    isEqualityPredicate(fact.predicate) ||
    withOtherSignedness(fact.predicate) !== goal.predicate
  ) {
    return false;
  }
  const sides = [fact.left, fact.right];
  if (sides.every((side) => se.isNonNegative(side)) || sides.every((side) => se.isNegative(side))) {
    return carriesOver(se, { ...fact, predicate: goal.predicate }, goal, place);
  }
  // Below a bound that is not negative, the unsigned order is the stronger; otherwise the signed.
  const bound = ascending(goal).right;
  const isStronger =
    signednessOf(goal.predicate) === 'signed' ? se.isNonNegative(bound) : se.isNegative(bound);
  return isStronger && carriesOver(se, fact, { ...goal, predicate: fact.predicate }, place);
}

/** A value that is not the least of its range is greater than that. */
function impliesPastLeast(
  se: ScalarEvolution,
  fact: Claim,
  goal: Claim,
  place: BasicBlock | undefined,
): boolean {
  if (fact.predicate !== 'ne' || isEqualityPredicate(goal.predicate)) return false;
  const [left, excluded] =
    fact.left.kind === 'constant' ? [fact.right, fact.left] : [fact.left, fact.right];
  const sign = signednessOf(goal.predicate);
  const [least] = se.bounds(left, sign);
  if (excluded !== se.constant(least, left.width)) return false;
  const downwards = turned(ascending(goal));
  const { predicate } = downwards;
  const right = isTrueWhenEqual(predicate) ? se.constant(least + 1n, left.width) : excluded;
  return carriesOver(se, { predicate, left, right }, downwards, place);
}

/** `x < 5` settles `x + 1 < 9`. */
function impliesByRanges(se: ScalarEvolution, fact: Claim, goal: Claim): boolean {
  const { width } = goal.left;
  if (fact.right.constant === undefined || goal.right.constant === undefined) return false;
  const offset = constantDifference(goal.left, fact.left);
  if (offset === undefined) return false;
  const possible = IntegerRange.where(fact.predicate, fact.right.constant, width).shiftedBy(offset);
  return possible.compare(goal.predicate, se.range(goal.right, 'unsigned')) === true;
}

/** For two claims with the same predicate. */
function carriesOver(
  se: ScalarEvolution,
  fact: Claim,
  goal: Claim,
  place: BasicBlock | undefined,
): boolean {
  if (impliesByRanges(se, fact, goal) || impliesByRanges(se, turned(fact), turned(goal)))
    return true;
  if (isEqualityPredicate(goal.predicate))
    return haveSameValue(fact.left, goal.left) && haveSameValue(fact.right, goal.right);
  const [known, asked] = [ascending(fact), ascending(goal)];
  const atMost = (left: Expression, right: Expression): boolean =>
    se.isEvident({ predicate: orEqual(known.predicate), left, right });
  return (
    (atMost(asked.left, known.left) && atMost(known.right, asked.right)) ||
    shiftsWithoutWrap(se, known, asked) ||
    (place !== undefined && heldAtStart(se, fact, goal, place)) ||
    throughOperations(se, known, asked, 0)
  );
}

/** `i < n` gives `i + 1 < n + 1`, if n has room for the 1 when the loop of i is entered. */
function shiftsWithoutWrap(se: ScalarEvolution, fact: Claim, goal: Claim): boolean {
  const { predicate, left, right } = fact;
  if (isTrueWhenEqual(predicate) || !isRecurrence(left) || goal.left.loop !== left.loop)
    return false;
  const shift = constantDifference(goal.left, left);
  if (shift === undefined || shift !== constantDifference(goal.right, right)) return false;
  const limit = se.constant((predicate === 'slt' ? signedMin(left.width) : 0n) - shift, left.width);
  return (
    se.isKnownOnEntry(right, left.loop) &&
    se.holdsOnEntry({ predicate, left: right, right: limit }, left.loop)
  );
}

/** What holds of a recurrence in every iteration that gets here held of its start too. */
function heldAtStart(se: ScalarEvolution, fact: Claim, goal: Claim, place: BasicBlock): boolean {
  const [known, asked] = isRecurrence(fact.left) ? [fact, goal] : [turned(fact), turned(goal)];
  const { loop, operands } = known.left;
  const latch = loop?.latch;
  if (!loop || !latch || !loop.has(place) || !se.dominators.dominates(place, latch)) return false;
  if (!se.isKnownOnEntry(known.right, loop)) return false;
  return carriesOver(se, { ...known, left: operands[0] }, asked, undefined);
}

const MAX_OPERATION_DEPTH = 2;

/** Both claims are `<`. Looks into a sum, a division or a phi on the greater side of the goal. */
function throughOperations(se: ScalarEvolution, fact: Claim, goal: Claim, depth: number): boolean {
  if (depth > MAX_OPERATION_DEPTH) return false;
  if (goal.predicate !== 'slt') return depth === 0 && throughPhi(se, fact, goal);
  const { left: floor } = goal;
  const upper = goal.right.kind === 'sext' ? goal.right.operands[0] : goal.right;
  const exceeds = (right: Expression, left: Expression): boolean => {
    const claim: Claim = { predicate: 'slt', left, right };
    if (left.width !== right.width) return false;
    const isFact =
      right === fact.right && se.isEvident({ predicate: 'sle', left, right: fact.left });
    return isFact || se.isEvident(claim) || throughOperations(se, fact, claim, depth + 1);
  };
  if (upper.kind === 'add' && upper.operands.length === 2 && hasFlags(upper, Flag.nsw)) {
    const minusOne = se.constant(-1n, upper.width);
    const [a, b] = upper.operands;
    if ((exceeds(a, minusOne) && exceeds(b, floor)) || (exceeds(b, minusOne) && exceeds(a, floor)))
      return true;
  }
  const division = is(upper.value, 'sdiv') ? upper.value : undefined;
  const dividend = fact.right.kind === 'sext' ? fact.right.operands[0] : fact.right;
  if (division?.right.kind === 'int' && se.of(division.left) === dividend) {
    const [divisor] = se.bounds(se.of(division.right), 'signed');
    const [[least], [, most]] = [se.bounds(fact.left, 'signed'), se.bounds(floor, 'signed')];
    if (divisor > 0n && most <= 0n && (least + 1n) / divisor > most) return true;
  }
  return throughPhi(se, fact, goal);
}

/** What holds of each value that comes into a phi holds of the phi. */
function throughPhi(se: ScalarEvolution, fact: Claim, goal: Claim): boolean {
  const [known, asked] = is(goal.left.value, 'phi') ? [fact, goal] : [turned(fact), turned(goal)];
  const { predicate, left, right } = asked;
  const phi = left.value;
  if (!is(phi, 'phi')) return false;
  const { block } = phi;
  const holds = (a: Expression, b: Expression): boolean => {
    const claim = { predicate, left: a, right: b };
    return (
      se.isEvident(claim) ||
      impliesByRanges(se, known, claim) ||
      (a === known.left && b === known.right)
    );
  };
  const other = right.value;
  const counterpart = (from: BasicBlock): Expression | undefined => {
    if (is(other, 'phi') && other.block === block) return se.of(other.valueFrom(from));
    if (isAffine(right) && right.loop.header === block) {
      return right.loop.has(from) ? incremented(se, right) : right.operands[0];
    }
    return se.isAvailableIn(right, block, 'strictly') ? right : undefined;
  };
  // A fact about this iteration says nothing of a value that the last one left behind.
  return phi.incoming.every(({ value, block: from }) => {
    const [mine, theirs] = [se.of(value), counterpart(from)];
    if (!theirs) return false;
    const isOld = [mine, theirs].some(
      (side) =>
        !se.isAvailableIn(side, block, 'strictly') ||
        side.anchors.some(({ loop }) => loop?.header === block),
    );
    return isOld
      ? theirs !== right && se.isEvident({ predicate, left: mine, right: theirs })
      : holds(mine, theirs);
  });
}

/** `x < n`, as unsigned numbers, is `0 <= x < n` as signed ones, if n is not negative. */
export function signedHalves(
  se: ScalarEvolution,
  { predicate, left, right }: Claim,
): Claim[] | undefined {
  if (predicate !== 'ult' || !se.isNonNegative(right)) return undefined;
  return [
    { predicate: inequality('signed', 'ge'), left, right: se.constant(0n, left.width) },
    { predicate: 'slt', left, right },
  ];
}
