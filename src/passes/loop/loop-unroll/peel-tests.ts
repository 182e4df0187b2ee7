/** Tests such as `i == 0` or `i < n - 1`, whose answer is different only in the first iterations or the last. */
import { isConditional } from '../../../core/analysis/block-shape';
import {
  inequality,
  opposite,
  turned,
  type Claim,
} from '../../../core/analysis/scalar-evolution/claims';
import {
  isAffine,
  isRecurrence,
  NO_WRAP_FLAG,
  type Expression,
} from '../../../core/analysis/scalar-evolution/expressions';
import { atIteration, directionOf } from '../../../core/analysis/scalar-evolution/recurrences';
import { intrinsicOf, is, type Instruction } from '../../../core/ir/instruction';
import { isEqualityPredicate, isSignedPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import { Expander } from '../../../core/transform/expander';
import { CHEAP_EXPANSION_BUDGET, expansionCost } from '../../../core/transform/expander/cost';
import { why } from '../../reason';
import { instructionsOf } from '../shared/body';
import type { Site } from './options';
import type { Peeling } from './peel-count';

const MAX_CONDITION_DEPTH = 4;

/** A claim with a counter of the loop on its left, whose answer changes at most once. */
interface Turning {
  readonly inst: Instruction;
  readonly claim: Claim;
}

export function peelingForTests(
  site: Site,
  limit: number,
): { first: Peeling | undefined; last: Peeling | undefined } {
  const { loop, se } = site;
  // At least two iterations stay, or there would be no loop.
  const { constantMax = 0n } = se.countsOf(loop);
  const most = constantMax > 0n ? Math.min(limit, Number(constantMax) - 1) : limit;
  let first: Peeling | undefined;
  let last: Peeling | undefined;
  for (const { inst, claim } of instructionsOf(loop).flatMap((each) => turningsOf(each, site))) {
    const holdsAt = (number: number, what: Claim): boolean =>
      se.isKnown({
        ...what,
        left: atIteration(se, what.left, se.constant(BigInt(number), what.left.width)),
      });
    let count = first?.count ?? 0;
    const atFirst = !is(inst, 'icmp') || holdsAt(count, claim) ? claim : opposite(claim);
    while (count < most && holdsAt(count, atFirst)) count++;
    if (!holdsAt(count, opposite(atFirst))) {
      if (turnsInLastIteration(atFirst, site)) {
        last = {
          kind: 'peel',
          count: 1,
          isLast: true,
          because: why`until then ${inst} always goes the same way`,
        };
      }
      continue;
    }
    // `i == 3` is unlike the rest in the very iteration in which it turns.
    if (atFirst.predicate === 'ne' && holdsAt(count + 1, atFirst)) count++;
    if (count <= most && count > (first?.count ?? 0)) {
      first = { kind: 'peel', count, because: why`from then on ${inst} always goes the same way` };
    }
  }
  return { first, last };
}

function turningsOf(inst: Instruction, site: Site): Turning[] {
  const isTest = is(inst, 'select') || (isConditional(inst) && inst.block !== site.loop.latch);
  return isTest ? comparisonsIn(inst.operand(0), site, 0) : extremum(inst, site);
}

function comparisonsIn(condition: Value, site: Site, depth: number): Turning[] {
  const { loop, se } = site;
  if (depth >= MAX_CONDITION_DEPTH || condition.type.kind !== 'integer') return [];
  if (is(condition, 'and') || is(condition, 'or')) {
    return condition.operands.flatMap((operand) => comparisonsIn(operand, site, depth + 1));
  }
  if (!is(condition, 'icmp')) return [];
  const { predicate } = condition.details;
  const written = { predicate, left: se.of(condition.left), right: se.of(condition.right) };
  const claim = isRecurrence(written.left) ? written : turned(written);
  if (!isAffine(claim.left, loop) || se.isKnown(claim) || se.isKnown(opposite(claim))) return [];
  const turnsOnce = isEqualityPredicate(predicate)
    ? claim.left.flags !== 0
    : directionOf(se, claim.left, isSignedPredicate(predicate)) !== undefined;
  return turnsOnce ? [{ inst: condition, claim }] : [];
}

/** `min(i, 2)` is `i` for as long as `i < 2`. */
function extremum(inst: Instruction, { loop, se }: Site): Turning[] {
  const [, sign] = /^llvm\.([su])(min|max)$/.exec(intrinsicOf(inst) ?? '') ?? [];
  if (!sign || !se.has(inst)) return [];
  const operands = inst.operands.slice(0, 2);
  const [bound, counter] = loop.isInvariant(operands[0]) ? operands : operands.toReversed();
  const left = se.of(counter);
  const signedness = sign === 's' ? 'signed' : 'unsigned';
  if (!loop.isInvariant(bound) || !isAffine(left, loop) || !(left.flags & NO_WRAP_FLAG[signedness]))
    return [];
  const [, step] = left.operands;
  if (!se.isPositive(step) && !se.isNegative(step)) return [];
  const predicate = inequality(signedness, se.isPositive(step) ? 'lt' : 'gt');
  return [{ inst, claim: { predicate, left, right: se.of(bound) } }];
}

function turnsInLastIteration(claim: Claim, site: Site): boolean {
  const { loop, se } = site;
  const { exact } = se.countsOf(loop);
  if (!exact || !canStopEarlier(site)) return false;
  if (!se.isNonZero(exact)) {
    const expander = new Expander(se, { name: 'loop-peel' });
    const cost = expansionCost(expander, [exact], loop, loop.entrances[0].terminator);
    if (cost > CHEAP_EXPANSION_BUDGET || !expander.canExpand(exact)) return false;
  }
  const guards = se.guardsOf(loop);
  const at = (number: Expression): Claim => ({
    predicate: claim.predicate,
    left: atIteration(se, claim.left, number),
    right: guards.apply(claim.right),
  });
  const last = guards.apply(exact);
  return (
    se.isKnown(opposite(at(last))) && se.isKnown(at(se.minus(last, se.constant(1n, last.width))))
  );
}

/** Whether its only exit is `counter != bound`, so that taking 1 from the bound leaves out one iteration. */
function canStopEarlier({ loop, se }: Site): boolean {
  const {
    exitingBlocks: [exiting, other],
    latch,
    header,
  } = loop;
  const test = latch?.terminator;
  if (other || exiting !== latch || !test || !isConditional(test)) return false;
  const { condition } = test;
  if (!is(condition, 'icmp') || !condition.hasOneUse || condition.right.type.kind !== 'integer')
    return false;
  const counter = se.of(condition.left);
  return (
    condition.details.predicate === (test.successors[0] === header ? 'ne' : 'eq') &&
    se.isInvariant(se.of(condition.right), loop) &&
    isAffine(counter, loop) &&
    counter.operands[1].constant === 1n
  );
}
