/** A comparison with a recurrence whose answer, for as long as the loop goes on, is that of its first iteration. */
import type { BasicBlock } from '../../ir/block';
import { Flag } from '../../ir/flags';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import type { Loop } from '../loops';
import { withOtherSignedness } from '../values/comparison';
import { inequality, opposite, signednessOf, turned, type Claim } from './claims';
import { hasFlags, isAffine, isRecurrence, signedConstant, type Expression } from './expressions';
import type { ScalarEvolution } from './index';
import { atIteration, directionOf } from './recurrences';

/** Its answer in the block, if that is always the same. */
export function outcomeIn(
  se: ScalarEvolution,
  claim: Claim,
  block: BasicBlock,
): boolean | undefined {
  if (se.isKnown(claim)) return true;
  if (se.isKnown(opposite(claim))) return false;
  if (se.isKnownIn(claim, block)) return true;
  return se.isKnownIn(opposite(claim), block) ? false : undefined;
}

function withRecurrenceFirst(se: ScalarEvolution, claim: Claim, loop: Loop): Claim | undefined {
  const ordered = se.isInvariant(claim.right, loop) ? claim : turned(claim);
  const fits = isRecurrence(ordered.left, loop) && se.isInvariant(ordered.right, loop);
  return fits && !isEqualityPredicate(claim.predicate) ? ordered : undefined;
}

/**
 * A rising counter flips a comparison at most once. If the loop goes round only after the flip, the
 * answer is either final from the start or never asked again.
 */
export function invariantClaim(
  se: ScalarEvolution,
  raw: Claim,
  loop: Loop,
  block: BasicBlock,
): Claim | undefined {
  const claim = withRecurrenceFirst(se, raw, loop);
  if (!claim || !isRecurrence(claim.left)) return undefined;
  const { predicate, left, right } = claim;
  const direction = directionOf(se, left, isSignedPredicate(predicate));
  if (!direction) return undefined;
  const first = { predicate, left: left.operands[0], right };
  const becomesTrue = (direction === 'rises') === (predicate[1] === 'g');
  if (se.holdsOnBackEdge(becomesTrue ? claim : opposite(claim), loop)) return first;

  // A counter that wraps in neither reading keeps its sign, and only that is left to test.
  const keepsSign = isAffine(left) && hasFlags(left, Flag.nsw) && se.isPositive(left.operands[1]);
  if (!predicate.startsWith('ul') || !keepsSign || !se.isNonNegative(right)) return undefined;
  return se.isKnownIn({ predicate: withOtherSignedness(predicate), left, right }, block)
    ? first
    : undefined;
}

/** The same for the iterations up to number `last`: if it holds in the first and in that one, it holds in between. */
export function invariantClaimUpTo(
  se: ScalarEvolution,
  raw: Claim,
  loop: Loop,
  block: BasicBlock,
  last: Expression,
): Claim | undefined {
  const claim = withRecurrenceFirst(se, raw, loop);
  if (!claim || !isAffine(claim.left) || last.type !== claim.left.type) return undefined;
  const [start, step] = claim.left.operands;
  const by = signedConstant(step);
  if (by !== 1n && by !== -1n) return undefined;
  const predicate = inequality(signednessOf(claim.predicate), by === 1n ? 'le' : 'ge');
  const holdsUpTo = (count: Expression): boolean => {
    const end = atIteration(se, claim.left, count);
    return (
      se.holdsOnBackEdge({ ...claim, left: end }, loop) &&
      se.isKnownIn({ predicate, left: start, right: end }, block)
    );
  };
  return [last, ...(last.kind === 'umin' ? last.operands : [])].some(holdsUpTo)
    ? { ...claim, left: start }
    : undefined;
}
