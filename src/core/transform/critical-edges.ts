/**
 * An edge is critical if it leaves a block with several successors for one with several
 * predecessors. Code that must run on that edge alone needs a new block.
 */
import { BasicBlock } from '../ir/block';
import { createJump } from '../ir/create';
import { insert, insertBlock, setDebugLocation, setIncomingBlock, setUse } from '../ir/edit';
import { present } from '../support/invariant';

export function isCriticalEdge(from: BasicBlock, to: BasicBlock): boolean {
  return !from.singleSuccessor && !to.singlePredecessor;
}

export function canSplitEdge(from: BasicBlock, to: BasicBlock): boolean {
  return !to.isPad && from.terminator.opcode !== 'indirectbr';
}

/** Puts a block on the first edge from `from` to `to`. */
export function splitEdge(from: BasicBlock, to: BasicBlock): BasicBlock {
  const exit = from.terminator;
  const middle = new BasicBlock(`${from.name}.${to.name}_crit_edge`);
  insertBlock(middle, from.fn, from.next);
  setDebugLocation(insert(createJump(to), middle), exit.debugLocation);
  const edge = exit.successorUses.find((use) => use.value === to);
  setUse(present(edge, 'the edge to split'), middle);
  for (const phi of to.phis) setIncomingBlock(phi, phi.incomingBlocks.indexOf(from), middle);
  return middle;
}
