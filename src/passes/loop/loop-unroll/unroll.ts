/** Unrolling itself: chain copies of the body, drop the tests that cannot fail, and tidy up. */
import { isConditional, jumpTarget } from '../../../core/analysis/block-shape';
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../../core/analysis/loops';

import { smallTripCount, tripMultiple } from '../../../core/analysis/scalar-evolution/counts';
import { greatestCommonDivisor } from '../../../core/analysis/scalar-evolution/ranges';
import type { BasicBlock } from '../../../core/ir/block';

import { addIncoming, removeIncoming } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';

import { Copies } from '../../../core/transform/clone-blocks';
import { cutOffAt } from '../../../core/transform/dead-blocks';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { redirectEdges } from '../../../core/transform/edges';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../../core/transform/merge-blocks';

import { why, type Reason } from '../../reason';
import { simplifyNest } from '../loop-simplify';
import { closeAround } from '../shared/reshape';
import { addIteration, bodyOfLoop, keepOnlyEdge, valuesAfter, type Body } from './iteration';
import { heartOf, tripsThrough } from './measure';
import type { Site } from './options';
import type { Unrolling } from './plan';
import { applyFollowUp, forbidUnrolling } from './pragmas';
import {
  backEdgeProbability,
  estimatedTripCount,
  repeated,
  setEstimatedTripCount,
  setProbability,
} from './profile';
import { addRemainder, obstacleToRemainder } from './remainder';
import { parentToSimplify, tidyUnrolledLoop, tidyBlocks } from './tidy';

/** Whether the test of an exiting block leaves in the copy with this number, if that is known. */
type Forecast = (copy: number) => boolean | undefined;

interface Shape {
  readonly count: number;
  readonly isFull: boolean;
  readonly hasRemainder: boolean;
}

/** Gives the inner loops that have taken the place of a loop that is gone. */
export function unroll(site: Site, plan: Unrolling): Loop[] {
  const { loop, forest, se, cx } = site;
  const { header, parent, properties } = loop;
  const shape = shapeFor(site, plan);
  if ('words' in shape) {
    cx.missed(why`The loop at ${header} was not unrolled: ${shape}`);
    return [];
  }
  const { count, isFull, hasRemainder } = shape;
  const forecasts = forecastsFor(site, shape);
  const outer = parentToSimplify(loop);
  se.forgetValuesOf(loop);

  const profile = { trips: estimatedTripCount(loop), probability: backEdgeProbability(loop) };
  const remainder = hasRemainder
    ? addRemainder(site, count, plan.unrollsRemainder === true)
    : undefined;
  const leftOver = plan.unrollsRemainder
    ? unrollRemainder(remainder?.loop, count - 1, site)
    : remainder?.loop;

  const how = isFull ? 'in full' : `${count} times`;
  cx.rewrite(why`Unrolled the loop at ${header} ${how}: ${plan.because}`, () => {
    writeOut(site, shape, forecasts);
    if (isFull) return;
    const { terminator: test } = loop.latches[0];
    if (remainder?.isEpilogue && profile.probability !== undefined) {
      setProbability(test, test.successors.indexOf(header), repeated(profile.probability, count));
    }
    if (profile.trips !== undefined) {
      setEstimatedTripCount(loop, Math[hasRemainder ? 'floor' : 'ceil'](profile.trips / count));
    }
    if (leftOver) applyFollowUp(leftOver, properties, 'remainder');
    if (!applyFollowUp(loop, properties, 'unrolled') && plan.isRequested) forbidUnrolling(loop);
  });

  se.forgetControlFlow();

  // Until here the forest has kept a fully unrolled loop, as the list of the blocks to tidy.
  const blocks = [...loop.blocks];
  if (isFull || count === 1) tidyBlocks(blocks, forest, cx);
  else tidyUnrolledLoop(site);
  const successors = isFull ? findLoopsAgain(forest, blocks, parent) : [];
  if (isFull) closeAround(blocks, parent, forest, cx);
  const inner = isFull ? successors : [...loop.children];
  for (const root of outer ? [outer] : inner) simplifyNest(root, forest, cx, true);
  se.forgetControlFlow();
  return successors;
}

/** Gives the loop, if it is still one. */
function unrollRemainder(loop: Loop | undefined, count: number, site: Site): Loop | undefined {
  if (!loop) return undefined;
  site.se.forgetControlFlow();
  unroll({ ...site, loop }, { kind: 'unroll', count, because: why`it is a remainder loop` });
  return site.forest.loopOf(loop.header) === loop ? loop : undefined;
}

function shapeFor(site: Site, plan: Unrolling): Shape | Reason {
  const { loop, se } = site;
  const [latch] = loop.latches;
  if (loop.header.hasAddressTaken) return why`the address of its header is taken`;
  if (!is(latch.terminator, 'br') || !(jumpTarget(latch) ?? loop.isExiting(latch))) {
    return why`its latch ${latch} ends neither in a jump nor in a test that leaves it`;
  }
  const bound = smallTripCount(se.countsOf(loop).constantMax) ?? Infinity;
  const count = Math.min(plan.count, bound);
  const isFull = count === bound;
  const wantsRemainder = !isFull && plan.hasRemainder === true;
  const obstacle = wantsRemainder ? obstacleToRemainder(site, plan) : undefined;
  if (obstacle && !plan.isForced) return obstacle;
  return { count, isFull, hasRemainder: wantsRemainder && !obstacle };
}

function forecastsFor(site: Site, shape: Shape): Map<BasicBlock, Forecast> {
  const tests = site.loop.exitingBlocks.filter(({ terminator }) => isConditional(terminator));
  return new Map(tests.map((block) => [block, forecastFor(block, site, shape)]));
}

function forecastFor(
  block: BasicBlock,
  site: Site,
  { count, isFull, hasRemainder }: Shape,
): Forecast {
  const { loop, se } = site;
  const last = count - 1;
  const trips = tripsThrough(block, site);
  const staysUnless = (mayLeave: boolean): false | undefined => (mayLeave ? undefined : false);
  if (isFull && se.countsOf(loop).isMaxOrZero)
    return (copy) => (copy === 0 ? undefined : copy === last);
  if (isFull) return (copy) => copy === last || staysUnless(trips === 0 || copy + 1 === trips);
  const isLatch = block === loop.latch;
  if (hasRemainder) return (copy) => staysUnless(!isLatch || copy === last);
  if (trips > 0) return (copy) => staysUnless((copy + 1) % count === trips % count);
  const period = greatestCommonDivisor(BigInt(count), BigInt(tripMultiple(se, loop, [block])));
  return (copy) => staysUnless((copy + 1) % Number(period) === 0);
}

function writeOut(
  { loop, forest }: Site,
  { count, isFull }: Shape,
  forecasts: ReadonlyMap<BasicBlock, Forecast>,
): void {
  const body = bodyOfLoop(loop);
  const exitEdges = new Map(
    [...forecasts.keys()].map((block) => [block, Number(loop.has(block.successors[0]))]),
  );
  const iterations = chainCopies(body, count, heartOf(loop));
  const clones = iterations
    .slice(1)
    .flatMap((copies) => body.blocks.map((block) => copies.of(block)));
  findLoopsAgain(forest, [...loop.blocks, ...clones], loop.parent);
  if (isFull) for (const phi of body.phis) replaceAndErase(phi, phi.valueFrom(body.preheader));

  for (const [block, exitEdge] of exitEdges) {
    iterations.forEach((copies, number) => {
      const leaves = forecasts.get(block)?.(number);
      // A sure exit in mid-iteration stays a test, so that no block or other exit is cut off.
      if (leaves === undefined || (leaves && block !== body.latch)) return;
      keepOnlyEdge(copies.of(block), leaves ? exitEdge : 1 - exitEdge);
    });
  }
  const latches = iterations.map((copies) => copies.of(body.latch));
  if (isFull && !forecasts.has(body.latch)) cutOffAt(latches[count - 1].terminator, true);
  mergeBelow(latches, forest);
}

/** The first of the iterations is the original. */
function chainCopies(body: Body, count: number, heart: Instruction | undefined): Copies[] {
  const { header, latch, phis } = body;
  const { next: before } = latch;
  const iterations = [new Copies()];
  for (let number = 1; number < count; number++) {
    const inputs = valuesAfter(body, iterations[number - 1]);
    if (heart) inputs.set(heart, heart);
    iterations.push(
      addIteration(body, { suffix: `.${number}`, label: `It${number}`, before, inputs }),
    );
  }
  const last = iterations[count - 1];
  for (const phi of count > 1 ? phis : []) {
    const value = last.of(phi.valueFrom(latch));
    removeIncoming(phi, phi.incomingBlocks.indexOf(latch));
    addIncoming(phi, value, last.of(latch));
  }
  iterations.forEach((copies, number) => {
    redirectEdges(copies.of(latch), copies.of(header), iterations[(number + 1) % count].of(header));
  });
  return iterations;
}

/** Where a latch has lost its test, what follows it becomes part of it. */
function mergeBelow(latches: readonly BasicBlock[], forest: LoopForest): void {
  const mergedInto = new Map<BasicBlock, BasicBlock>();
  for (const latch of latches) {
    const block = mergedInto.get(latch) ?? latch;
    const next = jumpTarget(block);
    if (!next || mergeablePredecessor(next) !== block) continue;
    forest.remove(next);
    mergeIntoPredecessor(next, block);
    mergedInto.set(next, block);
  }
}
