/** Comparisons with a counter: settled, moved out of the loop, or brought into a simpler form. */
import type { Claim } from '../../../core/analysis/scalar-evolution/claims';
import { turned } from '../../../core/analysis/scalar-evolution/claims';
import { isRecurrence } from '../../../core/analysis/scalar-evolution/expressions';
import {
  invariantClaim,
  outcomeIn,
} from '../../../core/analysis/scalar-evolution/invariant-claims';
import { withOtherSignedness } from '../../../core/analysis/values/comparison';
import { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { setDetails, setFlags, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import {
  is,
  type CastInstruction,
  type Instruction,
  type IntegerCompare,
} from '../../../core/ir/instruction';
import {
  isEqualityPredicate,
  isSignedPredicate,
  swappedPredicate,
} from '../../../core/ir/predicates';
import { isInstruction } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { hoistIfInvariant } from '../../../core/transform/hoist-invariant';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { operandSeenBy } from './arithmetic';
import { isCheap, supersede, type Site } from './site';

export function asUnsigned(predicate: IntegerPredicate): IntegerPredicate {
  return isSignedPredicate(predicate) ? withOtherSignedness(predicate) : predicate;
}

export function simplifyComparison(
  site: Site,
  compare: IntegerCompare,
  counter: Instruction,
): void {
  const { se, cx } = site;
  const { predicate } = compare.details;
  const written = {
    predicate,
    left: operandSeenBy(site, compare, 0),
    right: operandSeenBy(site, compare, 1),
  };
  const claim = compare.left === counter ? written : turned(written);
  // The answer only matters where it is used.
  const blocks = compare.users
    .filter(isInstruction)
    .map(({ block }) => block)
    .filter((block) => se.dominators.isReachable(block));
  const isMerged = compare.users.some((user) => is(user, 'phi'));
  const place =
    isMerged || blocks.length === 0
      ? compare.block
      : blocks.reduce((a, b) => se.dominators.nearestCommonDominator(a, b));
  const outcome = outcomeIn(se, claim, place);
  if (outcome !== undefined) {
    cx.rewrite(
      why`${compare} is always ${String(outcome)}, since ${counter} is ${formula(claim.left)}`,
      () => supersede(site, compare, integerOfType(compare.type, outcome)),
    );
    return;
  }
  if (is(counter, 'phi') && makeInvariant(site, compare, claim)) return;
  const mayGain =
    !isEqualityPredicate(predicate) &&
    (isSignedPredicate(predicate) || !compare.has(Flag.samesign));
  const sides = [claim.left, claim.right];
  if (
    !mayGain ||
    !(sides.every((side) => se.isNonNegative(side)) || sides.every((side) => se.isNegative(side)))
  )
    return;
  cx.rewrite(
    why`Both sides of ${compare} always have the same sign, so it is unsigned and samesign`,
    () => {
      setDetails(compare, { predicate: asUnsigned(predicate) });
      setFlags(compare, Flag.samesign);
    },
  );
}

function makeInvariant(site: Site, compare: IntegerCompare, claim: Claim): boolean {
  const { se, loop, expander } = site;
  const place = site.preheader.terminator;
  const first = invariantClaim(se, claim, loop, compare.block);
  const sides = first ? [first.left, first.right] : [];
  if (
    !first ||
    !isCheap(site, sides, place, 2) ||
    !sides.every((side) => expander.canExpand(side, place))
  )
    return false;
  site.cx.rewrite(
    why`${compare} keeps the answer of the first iteration, so it now compares ${formula(first.left)}`,
    () => {
      site.loop.mayUnswitchAgain = true;
      const values = sides.map((side) => expander.expand(side, place));
      setDetails(compare, { predicate: first.predicate });
      for (const [at, value] of values.entries()) setOperand(compare, at, value);
    },
  );
  return true;
}

/** `trunc i < n` is `i < ext n`, if the truncation loses nothing. */
export function compareWide(site: Site, trunc: CastInstruction): boolean {
  const { se, loop } = site;
  const wide = trunc.value;
  if (!se.has(trunc) || !isRecurrence(se.of(wide))) return false;
  const [keepsSigned, keepsUnsigned] = (['signed', 'unsigned'] as const).map(
    (sign) => se.resize(sign, se.of(trunc), se.widthOf(wide)) === se.of(wide),
  );
  const users = trunc.users
    .filter(isInstruction)
    .filter(({ block }) => se.dominators.isReachable(block));
  const compares = users.filter((user) => is(user, 'icmp'));
  const fits = ({ operands, details: { predicate } }: IntegerCompare): boolean =>
    operands.some((operand) => loop.isInvariant(operand)) &&
    (isEqualityPredicate(predicate)
      ? keepsSigned || keepsUnsigned
      : isSignedPredicate(predicate)
        ? keepsSigned
        : keepsUnsigned);
  if (compares.length < users.length || !compares.every(fits) || !(keepsSigned || keepsUnsigned))
    return false;

  for (const compare of compares) {
    const isFirst = compare.left === trunc;
    const bound = isFirst ? compare.right : compare.left;
    const predicate = isFirst
      ? compare.details.predicate
      : swappedPredicate(compare.details.predicate);
    const hasNoSigns = (): boolean =>
      compare.operands.every((operand) => se.isNonNegative(se.of(operand)));
    const usesZeros = keepsUnsigned && (!isSignedPredicate(predicate) || hasNoSigns());
    site.cx.rewrite(why`${compare} now tests ${wide} itself: ${trunc} cuts off nothing`, () => {
      const builder = new Builder(compare);
      const opcode = usesZeros ? 'zext' : 'sext';
      const extended = builder.cast(opcode, bound, wide.type, opcode);
      hoistIfInvariant(extended, loop);
      supersede(
        site,
        compare,
        builder.compare(usesZeros ? asUnsigned(predicate) : predicate, wide, extended),
      );
    });
  }
  site.unneeded.push(trunc);
  return true;
}
