/**
 * Linear function test replacement. An exit whose count is known is tested as `i != limit`, on a
 * counter that the loop has anyway. Other counters that only served the test are then dead.
 */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { Loop } from '../../../../core/analysis/loops';
import { poisonReachesUndefinedBehaviour } from '../../../../core/analysis/poison';
import {
  isAffine,
  isRecurrence,
  type Expression,
} from '../../../../core/analysis/scalar-evolution/expressions';
import { atIteration, incremented } from '../../../../core/analysis/scalar-evolution/recurrences';
import { Builder } from '../../../../core/ir/builder';
import { isUndefOrPoison } from '../../../../core/ir/constants';
import { clearFlags } from '../../../../core/ir/edit';
import { mayReadMemory } from '../../../../core/ir/effects';
import { NO_WRAP } from '../../../../core/ir/flags';
import {
  is,
  isBinary,
  isCallLike,
  type Instruction,
  type Phi,
} from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { isConstant, isInstruction, type Value } from '../../../../core/ir/values';
import { hoistIfInvariant } from '../../../../core/transform/hoist-invariant';
import { why } from '../../../reason';
import { formula } from '../../../shared/evolution-reasons';
import { isCheap, type Site } from '../site';
import { leavesIfTrue, ownExits, setCondition } from './exit';

export function replaceExitTests(site: Site): void {
  const { se, cx, loop, expander } = site;
  for (const branch of ownExits(site)) {
    if (loop.isInvariant(branch.condition) || isCanonical(site, branch.condition)) continue;
    const count = se.countsOf(loop).exits.get(branch.block)?.exact;
    const counter = count && count.constant !== 0n ? bestCounter(site, branch, count) : undefined;
    if (!count || !counter || !expander.canExpand(count)) continue;
    if (!isCheap(site, [count], site.preheader.terminator)) {
      cx.missed(
        why`${branch.condition} stays as it is: its count, ${formula(count)}, costs too much to compute`,
      );
      continue;
    }
    cx.rewrite(
      why`${branch.block} leaves after ${formula(count)} back edges, so it now tests whether ${counter} has got there`,
      () => replaceTest(site, branch, counter, count),
    );
  }
}

/** The phi of the header that the value adds a fixed amount to. */
function steppedPhi(value: Value, loop: Loop): Phi | undefined {
  if (
    !(is(value, 'add') || is(value, 'sub') || is(value, 'getelementptr')) ||
    value.operandCount !== 2
  )
    return undefined;
  const at = value.operands.findIndex(
    (operand) => is(operand, 'phi') && operand.block === loop.header,
  );
  const phi = value.operands[at];
  return is(phi, 'phi') && loop.isInvariant(value.operand(1 - at)) ? phi : undefined;
}

function isCanonical({ loop, latch }: Site, test: Value): boolean {
  if (!is(test, 'icmp') || !isEqualityPredicate(test.details.predicate)) return false;
  const [tested, bound] = loop.isInvariant(test.right) ? test.operands : test.operands.reverse();
  const phi = is(tested, 'phi') ? tested : steppedPhi(tested, loop);
  return (
    loop.isInvariant(bound) &&
    phi?.block === loop.header &&
    steppedPhi(phi.valueFrom(latch), loop) === phi
  );
}

function isTestedBy({ condition }: ConditionalBranch, value: Value): boolean {
  return is(condition, 'icmp') && condition.operands.includes(value);
}

const MAX_DEPTH = 6;

/** Whether it is made from constants alone, and so cannot be undef. */
function isConcrete(value: Value, seen = new Set([value]), depth = 0): boolean {
  if (isConstant(value)) return !isUndefOrPoison(value);
  if (depth >= MAX_DEPTH || !isInstruction(value) || mayReadMemory(value) || isCallLike(value))
    return false;
  return value.operands.every(
    (operand) => seen.has(operand) || isConcrete(operand, seen.add(operand), depth + 1),
  );
}

/** Whether poison in it would be undefined behaviour before the branch, so that testing it adds none. */
function isReliedOn({ se }: Site, inst: Instruction, branch: Instruction): boolean {
  return poisonReachesUndefinedBehaviour(
    inst,
    (user) =>
      user === branch ||
      user.block === branch.block ||
      se.dominators.dominates(user.block, branch.block),
  );
}

/** Prefers one that has other uses, then one that starts at zero, then the wider. */
function bestCounter(site: Site, branch: ConditionalBranch, count: Expression): Phi | undefined {
  const { se, loop, latch } = site;
  const isUsable = (phi: Phi): boolean => {
    const next = phi.valueFrom(latch);
    if (!se.has(phi) || !isAffine(se.of(phi), loop) || se.of(phi).operands[1].constant !== 1n)
      return false;
    if (steppedPhi(next, loop) !== phi || !isRecurrence(se.of(next))) return false;
    if (se.widthOf(phi) < count.width || !se.layout.nativeWidths.includes(se.widthOf(phi)))
      return false;
    if (!isConcrete(phi) && !isTestedBy(branch, phi) && !isTestedBy(branch, next)) return false;
    return phi.type.kind === 'integer' || isReliedOn(site, phi, branch);
  };
  const onlyServesTest = (phi: Phi): boolean => {
    const next = phi.valueFrom(latch);
    return [...phi.users, ...next.users].every(
      (user) => user === branch.condition || user === phi || user === next,
    );
  };
  const startsAtZero = (phi: Phi): boolean => se.of(phi).operands[0].constant === 0n;
  return loop.header.phis.filter(isUsable).reduce<Phi | undefined>((best, phi) => {
    if (!best || onlyServesTest(best)) return phi;
    if (onlyServesTest(phi)) return best;
    if (startsAtZero(phi) !== startsAtZero(best)) return startsAtZero(best) ? best : phi;
    return se.widthOf(phi) > se.widthOf(best) ? phi : best;
  }, undefined);
}

function replaceTest(site: Site, branch: ConditionalBranch, counter: Phi, count: Expression): void {
  const { se, loop, latch, expander } = site;
  const next = counter.valueFrom(latch);
  const mayTestNext =
    next.type.kind === 'integer' ||
    isTestedBy(branch, next) ||
    (isInstruction(next) && isReliedOn(site, next, branch));
  const testsNext = branch.block === latch && mayTestNext;
  // The last increment may have been poison that nobody looked at.
  if (isBinary(next) && next.flags & ~se.of(next).flags)
    clearFlags(next, NO_WRAP & ~se.of(next).flags);

  // A wide limit would have to be computed from an extended count. A narrow one is often there already.
  const whole = se.of(counter);
  const isKnownNumber = whole.operands[0].kind === 'constant' && count.kind === 'constant';
  const narrow =
    counter.type.kind === 'integer' && !isKnownNumber
      ? se.resize('unsigned', whole, count.width)
      : whole;
  const base = testsNext && isRecurrence(narrow) ? incremented(se, narrow) : narrow;
  let limit = expander.expand(
    isRecurrence(base, loop) ? atIteration(se, base, count) : base,
    branch,
  );
  let tested: Value = testsNext ? next : counter;

  const builder = new Builder(branch);
  if (isInstruction(branch.condition)) builder.debugLocation = branch.condition.debugLocation;
  if (limit.type !== tested.type) {
    const cut = se.resize('unsigned', se.of(tested), se.widthOf(limit));
    const sign = (['unsigned', 'signed'] as const).find(
      (each) => se.resize(each, cut, whole.width) === se.of(tested),
    );
    if (sign)
      limit = builder.cast(
        sign === 'signed' ? 'sext' : 'zext',
        limit,
        tested.type,
        'wide.trip.count',
      );
    else tested = builder.cast('trunc', tested, limit.type, 'lftr.wideiv');
    hoistIfInvariant(limit, loop);
  }
  setCondition(
    site,
    branch,
    builder.compare(leavesIfTrue(site, branch) ? 'eq' : 'ne', tested, limit, 'exitcond'),
  );
}
