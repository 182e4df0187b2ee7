/**
 * Where the trip count n is known only at run time, a loop that is unrolled 4 times does n / 4 rounds.
 * A copy of it, the remainder, does the other n % 4 iterations: after it as an *epilogue*, or before it
 * as a *prologue*. An epilogue leaves a constant start of the counter to the unrolled loop.
 */
import { isConditional, jumpTarget } from '../../../core/analysis/block-shape';
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop } from '../../../core/analysis/loops';
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { neverLeavesAbnormally } from '../../../core/analysis/scalar-evolution/loop-facts';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { intrinsicOf, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { isTriviallyDead } from '../../../core/transform/dead-code';
import { Expander } from '../../../core/transform/expander';
import { expansionCost } from '../../../core/transform/expander/cost';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../../core/transform/merge-blocks';
import { why, type Reason } from '../../reason';
import { eraseUnused } from '../../shared/erase-unused';
import { dedicateExits } from '../loop-simplify/entry-and-exits';
import { closeAround } from '../shared/reshape';
import { bodyOfLoop, keepOnlyEdge } from './iteration';
import type { Site } from './options';
import type { Unrolling } from './plan';
import { forbidUnrolling } from './pragmas';
import { backEdgeProbability, estimatedTripCount, setEstimatedTripCount } from './profile';
import { addEpilogue, addPrologue, type Counts } from './remainder-blocks';
import { simplify } from './tidy';

export interface Remainder {
  /** Nothing, where at most one iteration can be left over. */
  readonly loop: Loop | undefined;
  readonly isEpilogue: boolean;
}

function backEdgeCount({ loop, se }: Site): Expression | undefined {
  return se.countsOf(loop).exits.get(loop.latches[0])?.exact;
}

function plusOne(count: Expression, { se }: Site): Expression {
  return se.add([count, se.constant(1n, count.width)]);
}

function otherExits(loop: Loop): BasicBlock[] {
  const sources = loop.exitingBlocks.filter((block) => block !== loop.latch);
  return [
    ...new Set(sources.flatMap(({ successors }) => successors.filter((to) => !loop.has(to)))),
  ];
}

export function obstacleToRemainder(site: Site, plan: Unrolling): Reason | undefined {
  const { loop, se } = site;
  const [[latch], [preheader]] = [loop.latches, loop.entrances];
  if (!isConditional(latch.terminator))
    return why`it does not test at the bottom, so it can have no remainder`;
  if (!plan.manyExits && !mayHaveOtherExits(site))
    return why`it also leaves for ${otherExits(loop)}, a test that each copy would keep`;
  const backEdges = backEdgeCount(site);
  if (!backEdges) return why`its trip count cannot be computed before it starts`;
  if (BigInt(plan.count) > 1n << BigInt(backEdges.width)) return why`its counter is too narrow`;
  const expander = new Expander(se, { name: 'loop-unroll' });
  if (!canCompute(backEdges, expander, preheader.terminator))
    return why`computing its trip count might divide by zero`;
  const cost = expansionCost(expander, [plusOne(backEdges, site)], loop, preheader.terminator);
  const { countBudget = 0 } = plan;
  if (cost <= countBudget) return undefined;
  return why`computing its trip count would cost ${cost}, against a limit of ${countBudget}`;
}

/** A division that the program has made already is safe, whatever its divisor. */
function canCompute(expression: Expression, expander: Expander, place: Instruction): boolean {
  if (expander.canExpand(expression) || expander.existing(expression, place)) return true;
  const mayFail = expression.kind === 'udiv' || expression.loop !== undefined;
  return !mayFail && expression.operands.every((operand) => canCompute(operand, expander, place));
}

/** One more exit is borne if it is as good as never taken. */
function mayHaveOtherExits({ loop, cx }: Site): boolean {
  const exits = otherExits(loop);
  if (exits.length === 0) return true;
  if (cx.given?.has('manyExits')) return false;
  return exits.length === 1 && loop.exitingBlocks.length === 2 && leadsToDeoptimization(exits[0]);
}

export function leadsToDeoptimization(first: BasicBlock): boolean {
  const path = new Set([first]);
  for (const block of path) {
    const { previous } = block.terminator;
    if (previous && intrinsicOf(previous) === 'llvm.experimental.deoptimize') return true;
    if (block.uniqueSuccessor) path.add(block.uniqueSuccessor);
  }
  return false;
}

export function addRemainder(site: Site, count: number, willBeUnrolled: boolean): Remainder {
  const { loop, forest, cx } = site;
  const body = bodyOfLoop(loop);
  const hasOtherExits = otherExits(loop).length > 0;
  const isEpilogue = cx.given?.has('epilogue')
    ? cx.options.epilogue
    : body.phis.some((phi) => phi.valueFrom(body.preheader).kind === 'int');
  const reason = why`The trip count of the loop at ${body.header} may not be a multiple of ${count},
    so a copy ${isEpilogue ? 'after' : 'before'} it does the iterations that are left over`;
  const { remainder, blocks } = cx.rewrite(reason, () => {
    const trips = estimatedTripCount(loop);
    const counts = computeCounts(site, count, hasOtherExits);
    const added = isEpilogue
      ? addEpilogue(body, counts, backEdgeProbability(loop))
      : addPrologue(body, counts);
    const found = findLoopsAgain(forest, [...loop.blocks, ...added], loop.parent);
    const copy = present(
      found.find((each) => each !== loop),
      'the remainder loop',
    );
    if (isEpilogue && trips !== undefined) setEstimatedTripCount(copy, trips % count);
    if (!willBeUnrolled) forbidUnrolling(copy);
    return { remainder: copy, blocks: added };
  });
  if (count === 2) straighten(remainder, site);
  const left = count === 2 ? undefined : remainder;
  for (const each of hasOtherExits ? [loop, left] : [])
    if (each) dedicateExits(each, forest, cx, true);
  closeAround(blocks, loop.parent, forest, cx);
  return { loop: left, isEpilogue };
}

function computeCounts(site: Site, factor: number, hasOtherExits: boolean): Counts {
  const { loop, se } = site;
  const place = loop.entrances[0].terminator;
  const builder = new Builder(place);
  const expander = new Expander(se, { name: 'loop-unroll' });
  const expression = present(backEdgeCount(site), 'the count of a loop that gets a remainder');
  let trips = expander.expand(plusOne(expression, site), place);
  const number = (value: number): Value => integerOfType(trips.type, value);
  // A loop that leaves early may never have branched on its bound, which may then be poison.
  const needsFreeze =
    (hasOtherExits || !neverLeavesAbnormally(loop)) && !isNeverUndefOrPoison(trips);
  if (needsFreeze) trips = builder.freeze(trips);
  const backEdges = needsFreeze
    ? builder.binary('add', trips, number(-1))
    : expander.expand(expression, place);
  // The trip count may have wrapped to 0, which does no harm only modulo a power of two.
  const extra = isPowerOfTwo(BigInt(factor))
    ? builder.binary('and', trips, number(factor - 1), 'xtraiter')
    : builder.binary(
        'urem',
        builder.binary('add', builder.binary('urem', backEdges, number(factor)), number(1)),
        number(factor),
        'xtraiter',
      );
  return { factor, trips, backEdges, extra };
}

function straighten(remainder: Loop, { forest, cx }: Site): void {
  const {
    header,
    parent,
    latches: [latch],
  } = remainder;
  const blocks = [...remainder.blocks];
  cx.rewrite(
    why`At most one iteration is left over, so ${latch} never goes back to ${header}`,
    () => {
      keepOnlyEdge(latch, 1);
      findLoopsAgain(forest, blocks, parent);
    },
  );
  for (const block of blocks) {
    const dead = block.instructions.flatMap((inst) => {
      const operands = inst.operands.filter(isInstruction);
      if (simplify(inst, forest, cx)) return operands;
      return isTriviallyDead(inst) ? inst : [];
    });
    eraseUnused(dead, cx);
  }
  const exit = jumpTarget(latch);
  if (!exit || !mergeablePredecessor(exit)) return;
  cx.rewrite(why`Merged ${exit} into ${latch}: neither ever runs without the other`, () => {
    forest.remove(exit);
    mergeIntoPredecessor(exit, latch);
  });
}
