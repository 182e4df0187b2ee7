/**
 * An edge is critical if it leaves a block with several successors for one with several
 * predecessors. Code that must run on that edge alone needs a new block.
 */
import { BasicBlock } from '../ir/block';
import { createJump } from '../ir/create';
import {
  insert,
  insertBlock,
  setDebugLocation,
  setIncomingBlock,
  setMetadata,
  setUse,
} from '../ir/edit';
import { positionOfKey } from '../ir/key-positions';
import { present } from '../support/invariant';

export function isCriticalEdge(from: BasicBlock, to: BasicBlock): boolean {
  return !from.singleSuccessor && !to.singlePredecessor;
}

export function canSplitEdge(from: BasicBlock, to: BasicBlock): boolean {
  return !to.isPad && from.terminator.opcode !== 'indirectbr';
}

/** Puts a block on an edge from `from` to `to`: by default, the first. */
export function splitEdge(
  from: BasicBlock,
  to: BasicBlock,
  edge = from.terminator.successorUses.find((use) => use.value === to),
): BasicBlock {
  const { terminator: exit, fn } = from;
  const middle = new BasicBlock(`${from.name}.${to.name}_crit_edge`);
  insertBlock(middle, fn, from.next);
  const jump = insert(createJump(to), middle);
  setDebugLocation(jump, exit.debugLocation);
  setMetadata(jump, 'llvm.loop', exit.metadata('llvm.loop'));
  setUse(present(edge, 'the edge to split'), middle);
  for (const phi of to.phis) setIncomingBlock(phi, positionOfKey(phi.keys, from), middle);
  return middle;
}
