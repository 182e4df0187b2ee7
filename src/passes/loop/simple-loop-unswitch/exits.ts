/** Trivial unswitching moves an edge that leaves the loop, so that it starts in the preheader. */
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { createPhi } from '../../../core/ir/create';
import {
  addIncoming,
  insert,
  removeIncoming,
  renamePredecessor,
  replaceAllUses,
  setName,
} from '../../../core/ir/edit';
import type { Phi } from '../../../core/ir/instruction';
import { positionsOfKey } from '../../../core/ir/key-positions';
import { splitInLoop } from '../../../core/transform/loop-edges';
import { moveOutward, restoreShape } from '../shared/reshape';
import type { Context } from './options';

/** A phi that takes on this edge a value which does not exist yet in the preheader. */
export function variantPhi(from: BasicBlock, exit: BasicBlock, loop: Loop): Phi | undefined {
  return exit.phis.find((phi) => !loop.isInvariant(phi.valueFrom(from)));
}

export interface MovedEdges {
  readonly from: BasicBlock;
  readonly preheader: BasicBlock;
  /** Whether `from` goes on leading to the exit as well. */
  readonly areKept: boolean;
}

/**
 * Gives the block that the preheader is to lead to in place of `exit`, with its phis ready. While
 * the loop still leads to the exit, that must stay its own, and the two paths meet below it.
 */
export function shareExit(
  exit: BasicBlock,
  { from, preheader, areKept }: MovedEdges,
  forest: LoopForest,
): BasicBlock {
  if (!areKept && exit.uniquePredecessor === from) {
    renamePredecessor(exit, from, preheader);
    return exit;
  }
  const meeting = splitInLoop(exit.firstNonPhi, forest);
  const top = meeting.firstNonPhi;
  for (const phi of exit.phis) {
    const joined = insert(createPhi(phi.type), top);
    setName(joined, `${phi.name}.split`);
    for (const index of positionsOfKey(phi.keys, from).toSorted((a, b) => b - a)) {
      addIncoming(joined, phi.operand(index), preheader);
      if (!areKept) removeIncoming(phi, index);
    }
    replaceAllUses(phi, joined);
    addIncoming(joined, phi, exit);
  }
  return meeting;
}

/** For a loop that has lost an exit. */
export function settle(loop: Loop, preheader: BasicBlock, cx: Context): void {
  for (const outer of moveOutward(loop, preheader, cx.forest)) restoreShape(outer, cx.forest, cx);
}
