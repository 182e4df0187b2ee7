/** Exits that are taken at once, or that another exit always comes before. */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import { asConnective } from '../../../../core/analysis/scalar-evolution/conditions';
import { countOfCondition } from '../../../../core/analysis/scalar-evolution/counts/conditions';
import type { Claim } from '../../../../core/analysis/scalar-evolution/claims';
import { earliest } from '../../../../core/analysis/scalar-evolution/counts/count';
import type { Expression } from '../../../../core/analysis/scalar-evolution/expressions';
import {
  invariantClaimUpTo,
  outcomeIn,
} from '../../../../core/analysis/scalar-evolution/invariant-claims';
import { simplifyInstruction } from '../../../../core/analysis/simplify';
import { Builder } from '../../../../core/ir/builder';
import { is, type IntegerCompare } from '../../../../core/ir/instruction';
import { inverseIntegerPredicate } from '../../../../core/ir/predicates';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { allOnes } from '../../../../core/numeric/integer';
import { keepsLoopsClosed } from '../../shared/body';
import { why, type Reason } from '../../../reason';
import { formula } from '../../../shared/evolution-reasons';
import { supersede, type Site } from '../site';
import { conditionThat, leavesIfTrue, ownExits, setCondition } from './exit';

export function foldExits(site: Site): void {
  const { se, cx, loop, latch } = site;
  const always = ownExits(site).filter(({ block }) => se.dominators.dominates(block, latch));
  if (always.some((branch) => branch.condition === conditionThat(site, branch, 'leaves')))
    useFirstValues(site);
  const branches = always
    .filter(({ condition }) => condition.kind !== 'int')
    .sort((a, b) => (se.dominators.dominates(a.block, b.block) ? -1 : 1));
  const { symbolicMax: most, exits } = se.countsOf(loop);
  if (!most) return;

  const version = loop.header.fn.version;
  const earlier: Expression[] = [];
  const bounds: Expression[] = [];
  const settle = (branch: ConditionalBranch, does: 'leaves' | 'stays', reason: Reason): void =>
    cx.rewrite(reason, () => setCondition(site, branch, conditionThat(site, branch, does)));
  for (const branch of branches) {
    const { exact, symbolicMax } = exits.get(branch.block) ?? {};
    // In the last iteration an earlier exit is taken, so this one is not reached.
    const missesLast = earliest(se, bounds, false) === most;
    if (symbolicMax) bounds.push(symbolicMax);
    if (!exact) {
      if (!simplifyParts(site, branch, most, false) && missesLast)
        simplifyParts(site, branch, most, true);
    } else if (exact.constant === 0n) {
      settle(branch, 'leaves', why`${branch.block} leaves the loop in its first iteration`);
      useFirstValues(site);
    } else {
      const [limit, count] = [most, exact].map((each) =>
        se.resize('unsigned', each, Math.max(most.width, exact.width)),
      );
      if (
        se.holdsOnEntry({ predicate: 'ult', left: limit, right: count }, loop) ||
        earlier.includes(count)
      ) {
        settle(
          branch,
          'stays',
          why`${branch.block} never leaves: it would after ${formula(count)} iterations, and another exit comes first`,
        );
      } else earlier.push(count);
    }
  }
  if (loop.header.fn.version !== version) se.forgetLoop(loop);
}

/** For a loop that never goes round. */
function useFirstValues(site: Site): void {
  const { se, cx, loop } = site;
  const pending: Value[] = [];
  for (const phi of loop.header.phis.filter(({ hasUses }) => hasUses)) {
    const first = phi.valueFrom(site.preheader);
    pending.push(...phi.users);
    cx.rewrite(why`The loop never goes round, so ${phi} is ${first}`, () =>
      supersede(site, phi, first),
    );
  }
  const seen = new Set<Value>();
  for (let inst = pending.pop(); inst; inst = pending.pop()) {
    if (seen.has(inst) || !isInstruction(inst) || !inst.hasUses || !loop.has(inst.block)) continue;
    seen.add(inst);
    const [user, simpler] = [inst, simplifyInstruction(inst)];
    if (!simpler || !keepsLoopsClosed(user, simpler, se.forest)) continue;
    pending.push(...user.users);
    cx.rewrite(why`So ${user} is ${simpler}`, () => supersede(site, user, simpler));
  }
}

/** The comparisons that must all hold for the loop to go on, and that nothing else uses. */
function partsOfTest(site: Site, branch: ConditionalBranch): IntegerCompare[] {
  const parts: IntegerCompare[] = [];
  const pending = [branch.condition];
  for (let value = pending.pop(); value; value = pending.pop()) {
    const connective = value.hasOneUse ? asConnective(value) : undefined;
    if (connective && connective.isAnd !== leavesIfTrue(site, branch))
      pending.push(...connective.parts);
    else if (value.hasOneUse && is(value, 'icmp')) parts.push(value);
  }
  return parts;
}

/** Whether it changed any. `most` bounds the number of the last iteration. */
function simplifyParts(
  site: Site,
  branch: ConditionalBranch,
  most: Expression,
  missesLast: boolean,
): boolean {
  const { se, loop } = site;
  const parts = partsOfTest(site, branch);
  const outcome = leavesIfTrue(site, branch);
  const endsLoop = (condition: Value): boolean => {
    const { symbolicMax } = countOfCondition(se, { condition, outcome }, { loop, isOnly: false });
    const width = Math.max(most.width, symbolicMax?.width ?? 0);
    return (
      symbolicMax !== undefined &&
      se.resize('unsigned', symbolicMax, width) === se.resize('unsigned', most, width)
    );
  };
  const isLastExit =
    !missesLast &&
    parts.length > 1 &&
    se.countsOf(loop).exits.get(branch.block)?.symbolicMax === most;
  const enders = new Set(isLastExit ? parts.filter(endsLoop) : []);
  const changed = parts.filter((part) => {
    const another = [...enders].some((ender) => ender !== part);
    return (
      simplifyPart(site, branch, part, most, missesLast || another) && (enders.delete(part) || true)
    );
  });
  return changed.length > 0;
}

function simplifyPart(
  site: Site,
  branch: ConditionalBranch,
  test: IntegerCompare,
  most: Expression,
  missesLast: boolean,
): boolean {
  const { se, cx, loop, expander } = site;
  const asTested = (predicate: Claim['predicate']): Claim['predicate'] =>
    leavesIfTrue(site, branch) ? inverseIntegerPredicate(predicate) : predicate;
  const [left, right] = test.operands.map((operand) => se.seenFrom(se.of(operand), loop));
  const stays = { predicate: asTested(test.details.predicate), left, right };
  let outcome = outcomeIn(se, stays, branch.block);
  const last =
    outcome === undefined ? lastIteration(site, branch, most, left.width, missesLast) : undefined;
  const first = last && invariantClaimUpTo(se, stays, loop, branch.block, last);
  if (first && se.isKnownIn(first, branch.block)) outcome = true;
  if (outcome !== undefined) {
    const settled = conditionThat(site, branch, outcome ? 'stays' : 'leaves');
    cx.rewrite(why`${test} is ${settled} in every iteration that reaches it`, () =>
      supersede(site, test, settled),
    );
    return true;
  }
  const place = site.preheader.terminator;
  if (!first || ![first.left, first.right].every((side) => expander.canExpand(side, place)))
    return false;
  cx.rewrite(
    why`${test} can only end the loop in its first iteration, so it is tested before the loop`,
    () => {
      const [a, b] = [first.left, first.right].map((side) => expander.expand(side, place));
      supersede(
        site,
        test,
        new Builder(place).compare(asTested(first.predicate), a, b, `${test.name}.first_iter`),
      );
    },
  );
  return true;
}

function lastIteration(
  { se }: Site,
  { block }: ConditionalBranch,
  most: Expression,
  width: number,
  missesLast: boolean,
): Expression | undefined {
  const limit = se.constant(allOnes(width), most.width);
  if (most.width > width && !se.isKnownIn({ predicate: 'ule', left: most, right: limit }, block))
    return undefined;
  const count = se.resize('unsigned', most, width);
  const earlier = (each: Expression): Expression => se.minus(each, se.constant(1n, width));
  if (!missesLast) return count;
  return count.kind === 'umin' ? se.extremum('umin', count.operands.map(earlier)) : earlier(count);
}
