/** Whether control can get from one place to another. The search is short, and in doubt says yes. */
import { comesBefore, type BasicBlock } from '../ir/block';
import type { Instruction } from '../ir/instruction';
import { dominatorTree } from './dominators';
import { cachedAnalysis } from './manager';

/** LLVM's limit, so that the same questions get an answer. */
const MAX_BLOCKS = 32;

function search(starts: readonly BasicBlock[], goal: BasicBlock): boolean {
  const tree = dominatorTree(goal.fn);
  const isLive = tree.isReachable(goal);
  const seen = new Set<BasicBlock>();
  const pending = [...starts];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (seen.has(block)) continue;
    if (block === goal || (isLive && tree.dominates(block, goal))) return true;
    if (seen.add(block).size === MAX_BLOCKS) return true;
    for (const successor of block.successors) pending.push(successor);
  }
  return false;
}

const knownCycles = cachedAnalysis('cfg', () => new Map<BasicBlock, boolean>());

/** Whether the block may run more than once in one call of its function. */
export function mayBeInCycle(block: BasicBlock): boolean {
  if (block.isEntry) return false;
  const known = knownCycles(block.fn);
  const answer = known.get(block) ?? search(block.successors, block);
  known.set(block, answer);
  return answer;
}

/** Whether `to` may run after `from` has. */
export function mayReach(from: Instruction, to: Instruction): boolean {
  if (from.block === to.block) return comesBefore(from, to) || mayBeInCycle(from.block);
  const tree = dominatorTree(from.fn);
  if (to.block.isEntry || (tree.isReachable(from.block) && !tree.isReachable(to.block))) {
    return false;
  }
  return search([from.block], to.block);
}
