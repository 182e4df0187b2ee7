/** What it costs to copy a loop for one of its tests: the code that would be there twice. */
import { everyPredecessor } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Loop } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { is, type Instruction } from '../../../core/ir/instruction';
import { costFor, costKindFor } from '../../shared/costs';
import { blocksInOrder, ephemeralValues, instructionsOf } from '../shared/body';
import type { Candidate } from './candidates';
import type { Context } from './options';

/** Whether `next` can be reached only through its edge from `block`. */
export function ownsSuccessor(block: BasicBlock, next: BasicBlock): boolean {
  const tree = dominatorTree(block.fn);
  return everyPredecessor(next, (source) => source === block || tree.dominates(next, source));
}

export function costsOf(candidates: readonly Candidate[], loop: Loop, cx: Context): number[] {
  const below = dominatedCosts(loop, cx);
  const whole = below.get(loop.header) ?? 0;
  const factor = growthFactor(candidates, loop, cx);
  return candidates.map(({ test, kind, settledEdge }) => {
    if (is(test, 'select')) return whole * factor;
    const { block, successors } = test;
    const ways = [...new Set(successors)];
    // What only one answer leads to goes into only one of the loops.
    const unshared = ways
      .filter((next) => kind === 'whole' || next !== successors[settledEdge])
      .reduce((sum, next) => sum + (ownsSuccessor(block, next) ? (below.get(next) ?? 0) : 0), 0);
    const cost = (whole - unshared) * (ways.length - 1);
    return loopsMadeBy(test, loop) > 1 ? cost * factor : cost;
  });
}

/** For each block, its cost with that of all that it dominates in the loop. */
function dominatedCosts(loop: Loop, cx: Context): Map<BasicBlock, number> {
  const { fn } = loop.header;
  const tree = dominatorTree(fn);
  const free = ephemeralValues(instructionsOf(loop));
  const costs = new Map<BasicBlock, number>();
  const charge = (block: BasicBlock, cost: number): unknown =>
    costs.set(block, (costs.get(block) ?? 0) + cost);
  for (const block of blocksInOrder(loop).toReversed()) {
    for (const inst of block.instructions) {
      if (!free.has(inst)) charge(block, costFor(inst, cx, costKindFor(fn)));
    }
    const parent = tree.parent(block);
    if (parent && loop.has(parent)) charge(parent, costs.get(block) ?? 0);
  }
  return costs;
}

/** A copy in which every iteration takes an exit is no longer a loop. */
function loopsMadeBy(test: Instruction, loop: Loop): number {
  if (is(test, 'select')) return 2;
  const isAlwaysRun = loop.latches.every((b) => dominatorTree(test.fn).dominates(test.block, b));
  return test.successors.filter((next) => !isAlwaysRun || loop.has(next)).length;
}

/** Raises the price where many loops, or many tests in one, could make the code explode. */
function growthFactor(candidates: readonly Candidate[], loop: Loop, cx: Context): number {
  const { threshold, limitsGrowth, freeDoublings, siblingsDivisor, parentDivisor } = cx.options;
  if (!limitsGrowth) return 1;
  const { parent } = loop;
  if (Math.floor((parent?.blocks.size ?? 0) / parentDivisor) > threshold) return threshold;
  const doublings = candidates.reduce(
    (sum, { test }) => sum + Math.floor(Math.log2(loopsMadeBy(test, loop))),
    0,
  );
  const siblings =
    parent?.children.length ?? Math.max(Math.floor(cx.forest.roots.length / siblingsDivisor), 1);
  return Math.min(siblings * 2 ** Math.max(doublings - freeDoublings, 0), threshold);
}
