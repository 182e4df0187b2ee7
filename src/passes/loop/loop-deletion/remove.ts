/** Takes a loop, or just its back edge, out of the function and out of the forest. */
import { isConditional } from '../../../core/analysis/block-shape';
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { createJump, createUnreachable } from '../../../core/ir/create';
import {
  addDebugRecords,
  eraseBlock,
  removeIncoming,
  setIncomingBlock,
} from '../../../core/ir/edit';
import { splitEdge } from '../../../core/transform/critical-edges';
import { cutOffAt, eraseUnreached } from '../../../core/transform/dead-blocks';
import { variableKey } from '../../../core/transform/debug-info';
import { renamedRecord } from '../../../core/transform/debug-info/retarget';
import { replaceTerminator } from '../../../core/transform/edges';
import { removePredecessor } from '../../../core/transform/phis';
import { instructionsOf } from '../shared/body';

/** The phis of its exit must not depend on it. Without an exit, its preheader is never left. */
export function eraseLoop(loop: Loop, preheader: BasicBlock, forest: LoopForest): void {
  const exit = loop.exits.at(0);
  const blocks = [...loop.blocks];
  const instructions = instructionsOf(loop);
  replaceTerminator(preheader, exit ? createJump(exit) : createUnreachable());
  for (const phi of exit?.phis ?? []) {
    setIncomingBlock(phi, 0, preheader);
    while (phi.operandCount > 1) removeIncoming(phi, phi.operandCount - 1);
  }
  // A debugger must not go on showing the value that a variable had before the loop.
  const records = instructions
    .flatMap(({ debugRecords }) => debugRecords)
    .filter(({ kind }) => kind !== 'label');
  const firsts = [
    ...new Map(records.toReversed().map((record) => [variableKey(record), record])).values(),
  ];
  const top = exit?.firstInsertionPoint;
  if (top && firsts.length > 0) {
    const kept = records.filter((record) => firsts.includes(record));
    addDebugRecords(
      top,
      kept.map((record) => renamedRecord(record, (value) => value)),
      'first',
    );
  }
  eraseUnreached(instructions);
  for (const block of blocks) eraseBlock(block);
  findLoopsAgain(forest, blocks, loop.parent);
}

export function breakBackEdge(loop: Loop, latch: BasicBlock, forest: LoopForest): void {
  const { header, parent } = loop;
  const { terminator } = latch;
  const blocks = [...loop.blocks];
  if (latch.singleSuccessor) cutOffAt(terminator, true);
  else if (isConditional(terminator) && loop.isExiting(latch)) {
    removePredecessor(header, latch, true);
    replaceTerminator(
      latch,
      createJump(terminator.successors.filter((next) => next !== header)[0]),
    );
  } else {
    const stub = splitEdge(latch, header);
    blocks.push(stub);
    cutOffAt(stub.terminator, true);
  }
  findLoopsAgain(forest, blocks, parent);
}
