/** A version of a loop: a copy in which one block always goes to the same successor. */
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { createJump, createPhi } from '../../../core/ir/create';
import {
  addIncoming,
  insert,
  replaceAllUses,
  setDebugLocation,
  setName,
  takeName,
} from '../../../core/ir/edit';
import { present } from '../../../core/support/invariant';
import { cloneBlock, Copies, remapBlocks } from '../../../core/transform/clone-blocks';
import { splitInLoop } from '../../../core/transform/loop-edges';
import { removePredecessor } from '../../../core/transform/phis';
import { swapTerminator } from '../../../core/transform/terminators';

export interface Original {
  readonly loop: Loop;
  readonly preheader: BasicBlock;
  readonly exits: readonly BasicBlock[];
  /** The block that ends in the test. */
  readonly from: BasicBlock;
  /** For a block that only one successor of the test leads to, that successor. */
  readonly owners: ReadonlyMap<BasicBlock, BasicBlock>;
}

/** Gives the new blocks, the version's preheader first. Nothing leads there yet. */
export function addVersion(
  original: Original,
  target: BasicBlock,
  forest: LoopForest,
): BasicBlock[] {
  const { loop, preheader, exits, from, owners } = original;
  const isNeeded = (block: BasicBlock): boolean => (owners.get(block) ?? target) === target;
  const copies = new Copies();
  const clone = (block: BasicBlock): BasicBlock => cloneBlock(block, '.us', preheader, copies);
  const clones = [preheader, ...[...loop.blocks].filter(isNeeded)].map(clone);
  for (const exit of exits.filter(isNeeded)) {
    const meeting = splitInLoop(present(exit.firstInsertionPoint, 'a place in an exit'), forest);
    takeName(meeting, exit);
    setName(exit, `${meeting.name}.split`);
    clones.push(clone(exit));
    joinResults(exit, meeting, copies);
  }
  remapBlocks(clones, copies);

  const dropEdge = (source: BasicBlock, next: BasicBlock): void => {
    if (copies.has(next)) removePredecessor(copies.of(next), source, true);
  };
  for (const block of loop.blocks) {
    if (!isNeeded(block)) for (const next of block.successors) dropEdge(block, next);
  }
  const lost = from.successors;
  lost.splice(lost.indexOf(target), 1);
  for (const next of lost) dropEdge(copies.of(from), next);
  swapTerminator(copies.of(from), createJump(copies.of(target)));
  return clones;
}

/** What leaves the loop through this exit now comes from either version. */
function joinResults(exit: BasicBlock, meeting: BasicBlock, copies: Copies): void {
  const top = meeting.firstNonPhi;
  for (const inst of exit.instructions.slice(0, -1)) {
    const phi = insert(createPhi(inst.type), top);
    setName(phi, '.us-phi');
    setDebugLocation(phi, top.debugLocation);
    replaceAllUses(inst, phi);
    addIncoming(phi, inst, exit);
    addIncoming(phi, copies.of(inst), copies.of(exit));
  }
}
