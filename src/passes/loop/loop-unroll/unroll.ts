/** Unrolling itself: chain copies of the body, drop the tests that cannot fail, and tidy up. */
import { isConditional, jumpTarget } from '../../../core/analysis/block-shape';
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../../core/analysis/loops';

import { smallTripCount, tripMultiple } from '../../../core/analysis/scalar-evolution/counts';
import type { BasicBlock } from '../../../core/ir/block';

import { addIncoming, removeIncoming } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';

import type { MDNode } from '../../../core/ir/metadata';
import { greatestCommonDivisor } from '../../../core/numeric/integer';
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
  type Probability,
} from './profile';
import { addRemainder, obstacleToRemainder, type Remainder } from './remainder';
import { tidyUnrolledLoop, tidyBlocks } from './tidy';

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
  const { header, properties } = loop;
  const shape = shapeFor(site, plan);
  if ('words' in shape) {
    cx.missed(why`The loop at ${header} was not unrolled: ${shape}`);
    return [];
  }
  const { count, isFull, hasRemainder } = shape;
  const forecasts = forecastsFor(site, shape);
  const outer = loop.parent;
  const before = { properties, trips: estimatedTripCount(loop), odds: backEdgeProbability(loop) };
  se.forgetValuesOf(loop);
  let remainder = hasRemainder ? addRemainder(site, count, !!plan.unrollsRemainder) : undefined;
  if (remainder?.loop && plan.unrollsRemainder) {
    remainder = { ...remainder, loop: unrollRemainder(remainder.loop, count - 1, site) };
    se.forgetValuesOf(loop);
  }

  const how = isFull ? 'in full' : `${count} times`;
  cx.rewrite(why`Unrolled the loop at ${header} ${how}: ${plan.because}`, () => {
    writeOut(site, shape, forecasts);
    if (!isFull) updateMetadata(loop, { ...plan, count }, before, remainder);
  });
  se.forgetControlFlow();
  const successors = finish(site, shape);
  const inner = isFull ? successors : [...loop.children];
  for (const root of outer ? [outer] : inner) simplifyNest(root, forest, cx, true);
  se.forgetControlFlow();
  return successors;
}

/** Until here the forest has kept a fully unrolled loop, as the list of the blocks to tidy. */
function finish(site: Site, { count, isFull }: Shape): Loop[] {
  const { loop, forest, cx } = site;
  const blocks = [...loop.blocks];
  if (isFull || count === 1) tidyBlocks(blocks, forest, cx);
  else tidyUnrolledLoop(site);
  if (!isFull) return [];
  const successors = findLoopsAgain(forest, blocks, loop.parent);
  closeAround(blocks, loop.parent, forest, cx);
  return successors;
}

/** What the metadata of the loop said before it was unrolled. */
interface Metadata {
  readonly properties: MDNode | undefined;
  readonly trips: number | undefined;
  readonly odds: Probability | undefined;
}

function updateMetadata(
  loop: Loop,
  { count, isRequested }: Unrolling,
  { properties, trips, odds }: Metadata,
  remainder: Remainder | undefined,
): void {
  const { terminator: test } = loop.latches[0];
  if (remainder?.isEpilogue && odds !== undefined) {
    setProbability(test, test.successors.indexOf(loop.header), repeated(odds, count));
  }
  if (trips !== undefined) {
    setEstimatedTripCount(loop, remainder ? Math.floor(trips / count) : Math.ceil(trips / count));
  }
  if (remainder?.loop) applyFollowUp(remainder.loop, properties, 'remainder');
  if (!applyFollowUp(loop, properties, 'unrolled') && isRequested) forbidUnrolling(loop);
}

/** Gives the loop, if it is still one. */
function unrollRemainder(loop: Loop, count: number, site: Site): Loop | undefined {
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
