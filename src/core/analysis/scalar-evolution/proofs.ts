/** Proves comparisons: from the tests that guard a place, and by induction over a loop. */
import type { BasicBlock } from '../../ir/block';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import type { Loop } from '../loops';
import { canonical, orEqual, type Claim } from './claims';
import { assumedIn, claimsOf, testsBefore, testsBeforeBackEdge, type Test } from './conditions';
import { isRecurrence, NO_SELF_WRAP, type Expression } from './expressions';
import { implies, signedHalves } from './implication';
import type { ScalarEvolution } from './index';
import { incremented } from './recurrences';
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { withOtherSignedness } from '../values/comparison';

/** Whether the claim holds wherever both its sides have a value. */
export function isKnown(se: ScalarEvolution, raw: Claim): boolean {
  const claim = canonical(se, raw);
  if (typeof claim === 'boolean') return claim;
  return (
    se.isEvident(claim) ||
    holdsByInduction(se, claim) ||
    (signedHalves(se, claim)?.every((half) => se.isKnown(half)) ?? false)
  );
}

/** It holds when the innermost loop is entered, and of the next values whenever that goes round. */
function holdsByInduction(se: ScalarEvolution, { predicate, left, right }: Claim): boolean {
  const loops = [...left.anchors, ...right.anchors]
    .map(({ loop }) => loop)
    .filter((loop) => loop !== undefined);
  if (loops.length === 0) return false;
  const loop = loops.reduce((a, b) => (se.dominators.dominates(a.header, b.header) ? b : a));
  const varies = ({ value }: Expression): boolean =>
    value !== undefined && !loop.isInvariant(value);
  if (left.anchors.some(varies) || right.anchors.some(varies)) return false;
  const claimWith = (replace: (part: Expression) => Expression | undefined): Claim => ({
    predicate,
    left: se.rewrite(left, replace),
    right: se.rewrite(right, replace),
  });
  const first = claimWith((part) => (isRecurrence(part, loop) ? part.operands[0] : undefined));
  if (!se.isKnownOnEntry(first.left, loop) || !se.isKnownOnEntry(first.right, loop)) return false;
  const next = claimWith((part) => (isRecurrence(part, loop) ? incremented(se, part) : undefined));
  return se.holdsOnEntry(first, loop) && se.holdsOnBackEdge(next, loop);
}

/** `samesign` on a test that was branched on lets it be read both ways. */
function factsOf(se: ScalarEvolution, test: Test): Claim[] {
  const claims = claimsOf(se, test);
  const { condition } = test;
  if (!is(condition, 'icmp') || !condition.has(Flag.samesign)) return claims;
  const ordered = claims.filter(
    ({ predicate }) => !isEqualityPredicate(predicate) && !isSignedPredicate(predicate),
  );
  return [
    ...claims,
    ...ordered.map((claim) => ({ ...claim, predicate: withOtherSignedness(claim.predicate) })),
  ];
}

function settles(se: ScalarEvolution, test: Test, goal: Claim, place?: BasicBlock): boolean {
  const { condition, outcome } = test;
  // This way is never taken, so anything holds on it.
  if (condition.kind === 'int') return (condition.value === 1n) !== outcome;
  return (
    se.unlessCircular(condition, () =>
      factsOf(se, test).some((fact) => implies(se, fact, goal, place)),
    ) ?? false
  );
}

/** Whether the claim holds each time that control comes into the block: for a header, from outside. */
export function holdsAtStartOf(se: ScalarEvolution, claim: Claim, block: BasicBlock): boolean {
  if (!se.dominators.isReachable(block)) return true;
  const tests = [...testsBefore(se, block).tests, ...assumedIn(se, block, 'start')];
  const follows = (goal: Claim): boolean => tests.some((test) => settles(se, test, goal, block));
  if (follows(claim)) return true;
  // One test may give `a <= b`, and another `a != b`.
  const weaker = orEqual(claim.predicate);
  const halves = [weaker, 'ne' as const].map((predicate) => ({ ...claim, predicate }));
  return weaker !== claim.predicate && halves.every((half) => se.isEvident(half) || follows(half));
}

export function holdsOnBackEdge(se: ScalarEvolution, claim: Claim, loop: Loop): boolean {
  if (se.isEvident(claim)) return true;
  const { latch } = loop;
  if (!latch) return false;
  const tests = [...testsBeforeBackEdge(se, loop, latch), ...assumedIn(se, latch, 'end')];
  const isProved = se.unlessCircular(loop, () => {
    if (tests.some((test) => settles(se, test, claim))) return true;
    // The back edge is taken only while the number of the iteration is below the latch's count.
    const count = se.countsOf(loop).exits.get(latch)?.exact;
    if (!count) return false;
    const parts = [0n, 1n].map((each) => se.constant(each, count.width));
    const counter = se.recurrence(parts, loop, Flag.nuw | NO_SELF_WRAP);
    return implies(se, { predicate: 'ult', left: counter, right: count }, claim);
  });
  return isProved ?? tests.slice(0, 1).some((test) => settles(se, test, claim));
}
