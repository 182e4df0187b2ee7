/**
 * Finds recurrences. For a phi in a loop's header, the value that comes round the back edge is
 * worked out with the phi itself as an unknown. If that is "the phi plus a step", the phi is
 * `{start,+,step}`.
 */
import { Flag, NO_WRAP } from '../../ir/flags';
import { is, isBinary, type Instruction, type Phi } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { isConditional } from '../block-shape';
import type { Loop } from '../loops';
import { poisonIsUndefinedBehaviour, poisonReachesUndefinedBehaviour } from '../poison';
import { checkedArithmetic, isGuardedByOverflowBit } from './checked-arithmetic';
import { isAffine, isRecurrence, NO_SELF_WRAP, type Expression } from './expressions';
import type { ScalarEvolution } from './index';
import { neverLeavesAbnormally } from './loop-facts';
import { expressionOfSelect } from './selects';
import { inferFlagsFromRanges } from './wrap-flags';

/** The one value that a header's phi starts with, and the one that comes round the back edge. */
export function endsOf(phi: Phi, loop: Loop): { start: Value; next: Value } | undefined {
  const [starts, nexts] = [false, true].map((isInside) => [
    ...new Set(
      phi.incoming.filter(({ block }) => loop.has(block) === isInside).map(({ value }) => value),
    ),
  ]);
  return starts.length === 1 && nexts.length === 1
    ? { start: starts[0], next: nexts[0] }
    : undefined;
}

export function expressionOfPhi(se: ScalarEvolution, phi: Phi): Expression | undefined {
  const loop = se.forest.loopOf(phi.block);
  const recurrence = loop?.header === phi.block ? recurrenceOf(se, phi, loop) : undefined;
  if (recurrence) return recurrence;
  const [only, ...others] = new Set(phi.operands.filter((value) => value !== phi));
  if (
    only &&
    others.length === 0 &&
    (phi.operandCount === 1 || se.dominators.isAvailableAt(only, phi))
  ) {
    return se.of(only);
  }
  if (loop?.header === phi.block) return undefined;
  return ofTwinOperations(se, phi) ?? ofDiamond(se, phi);
}

function recurrenceOf(se: ScalarEvolution, phi: Phi, loop: Loop): Expression | undefined {
  const ends = endsOf(phi, loop);
  if (!ends) return undefined;
  const { next } = ends;
  const direct = is(next, 'add')
    ? next.operands.find((_, at) => next.operand(1 - at) === phi)
    : undefined;
  const start = (): Expression => se.of(ends.start);
  const step = direct && loop.isInvariant(direct) ? se.of(direct) : undefined;
  if (step) return withStep(se, phi, loop, next, [start(), step]);

  const [unknown, after] = se.supposing(phi, () => se.of(next));
  const at = after.kind === 'add' ? after.operands.indexOf(unknown) : -1;
  if (at === -1) return oneStepBehind(se, after, start(), loop);
  const gain = se.add(after.operands.toSpliced(at, 1));
  const isRegular = isRecurrence(gain, loop) || se.isInvariant(gain, loop);
  return isRegular ? withStep(se, phi, loop, next, [start(), gain]) : undefined;
}

function withStep(
  se: ScalarEvolution,
  phi: Phi,
  loop: Loop,
  next: Value,
  [start, step]: readonly Expression[],
): Expression | undefined {
  if (!se.isInvariant(start, loop)) return undefined;
  const isTrusted = next.kind === 'instruction' && mustNotBePoison(se, next, loop);
  const promised = flagsOfIncrement(se, phi, next, step);
  const flags = isTrusted || !hasPlainTwin(phi, loop, promised) ? promised : 0;
  const recurrence = se.recurrence([start, step], loop, flags);
  se.remember(phi, recurrence);
  inferFlagsFromRanges(se, recurrence);
  // The last increment does not reach the phi, so it may be poison unless the program forbids that.
  if (isTrusted && isAffine(recurrence, loop))
    se.recurrence([se.add([start, step]), step], loop, flags);
  return recurrence;
}

function flagsOfIncrement(se: ScalarEvolution, phi: Phi, next: Value, step: Expression): number {
  if (is(next, 'add')) return next.operands.includes(phi) ? next.flags & NO_WRAP : 0;
  if (is(next, 'or')) return next.left === phi && next.has(Flag.disjoint) ? NO_WRAP : 0;
  const checked = checkedArithmetic(next, 0);
  if (checked?.operation === 'add' && checked.call.args.includes(phi)) {
    return isGuardedByOverflowBit(checked.call, se.dominators) ? checked.flag : 0;
  }
  if (!is(next, 'getelementptr') || next.pointer !== phi || next.flags === 0) return 0;
  return next.has(Flag.nuw) || se.isNonNegative(step) ? Flag.nuw : NO_SELF_WRAP;
}

/** Another phi with the same start and step is the same expression, and may be meant to wrap. */
function hasPlainTwin(phi: Phi, loop: Loop, flags: number): boolean {
  const own = endsOf(phi, loop);
  if (flags === 0 || !own || !is(own.next, 'add')) return false;
  const step = own.next.operands.find((operand) => operand !== phi);
  return loop.header.phis.some((other) => {
    const { start, next } = (other.type === phi.type && endsOf(other, loop)) || {};
    return (
      start === own.start &&
      is(next, 'add') &&
      next.operands.some((each) => each === step) &&
      !next.has(flags)
    );
  });
}

function mustNotBePoison(se: ScalarEvolution, increment: Instruction, loop: Loop): boolean {
  if (!loop.has(increment.block)) return false;
  if (
    poisonIsUndefinedBehaviour(increment) &&
    se.isSureToRunFrom(loop.header.firstNonPhi, increment)
  )
    return true;
  const [exiting, ...others] = loop.exitingBlocks;
  if (!exiting || others.length > 0 || !neverLeavesAbnormally(loop)) return false;
  return poisonReachesUndefinedBehaviour(
    increment,
    ({ block }) => se.dominators.dominates(block, exiting),
    ({ block }) => loop.has(block),
  );
}

/** In `i = 0; for (j = 1; …; j++) i = j`, i is what j was an iteration earlier. */
function oneStepBehind(
  se: ScalarEvolution,
  next: Expression,
  start: Expression,
  loop: Loop,
): Expression | undefined {
  const follows = (anchor: Expression): boolean =>
    isAffine(anchor, loop) || se.isInvariant(anchor, loop);
  if (!next.anchors.every(follows) || !next.anchors.some((anchor) => anchor.loop === loop))
    return undefined;
  const earlier = se.rewrite(next, (part) =>
    isAffine(part, loop) ? se.minus(part, part.operands[1]) : undefined,
  );
  const first = se.rewrite(earlier, (part) =>
    isRecurrence(part, loop) ? part.operands[0] : undefined,
  );
  return first === start && se.isSafeToEvaluate(earlier) ? earlier : undefined;
}

/** Each way computes the same thing. */
function ofTwinOperations(se: ScalarEvolution, phi: Phi): Expression | undefined {
  const [first, ...others] = phi.operands;
  if (!first || !isBinary(first)) return undefined;
  const isTwin = (other: Value): boolean =>
    is(other, first.opcode) && other.left === first.left && other.right === first.right;
  return others.every((other) => isTwin(other) && se.of(other) === se.of(first))
    ? se.of(first)
    : undefined;
}

/** A branch whose two ways meet again is a select. */
function ofDiamond(se: ScalarEvolution, phi: Phi): Expression | undefined {
  const { block } = phi;
  const top = se.dominators.parent(block);
  const branch = top?.terminator;
  if (phi.operandCount !== 2 || !top || !branch || !isConditional(branch) || top.uniqueSuccessor)
    return undefined;
  const arms = branch.successors.flatMap((way) => {
    const entry = phi.incoming.find(({ block: from }) =>
      from === top
        ? way === block
        : se.dominators.isReachable(from) && se.dominators.edgeDominates(top, way, from),
    );
    return entry && se.isAvailableIn(se.of(entry.value), block, 'strictly') ? entry.value : [];
  });
  return arms.length === 2 ? expressionOfSelect(se, [branch.condition, ...arms]) : undefined;
}
