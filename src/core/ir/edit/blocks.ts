/** Placing, moving and erasing blocks. */
import { invariant } from '../../support/invariant';
import type { BasicBlock } from '../block';
import { castExpression } from '../constant-expression';
import { constantInt } from '../constants';
import type { IRFunction } from '../function';
import { reportEdges, reportEdit } from '../listeners';
import { I32 } from '../types';
import { writable } from '../writable';
import { eraseDebugRecords } from './debug-records';
import { dropOperands, erase } from './instructions';
import { enterName, releaseName } from './names';
import { replaceConstants } from './replace';

/** Puts a block into a function: before another block, or at the end. */
export function insertBlock(block: BasicBlock, fn: IRFunction, before?: BasicBlock): BasicBlock {
  invariant(!block.parent, 'a block is in one function at most');
  linkBlock(block, fn, before);
  enterName(block);
  for (const inst of block.instructions) {
    enterName(inst);
    reportEdges(inst, 1);
  }
  reportEdit('inserted', block);
  return block;
}

export function moveBlock(block: BasicBlock, before: BasicBlock | undefined): void {
  if (block === before) return;
  const { fn } = block;
  unlinkBlock(block);
  linkBlock(block, fn, before);
  reportEdit('moved', block);
}

/** Deletes a block with all that is in it. Nothing outside may use it or its instructions. */
export function eraseBlock(block: BasicBlock): void {
  const { instructions } = block;
  for (const inst of instructions) dropOperands(inst);
  for (const inst of instructions) {
    eraseDebugRecords(inst);
    erase(inst);
  }
  for (const record of block.trailingRecords) record.release();
  retireAddress(block);
  invariant(!block.hasUses, 'an erased block has no uses');
  reportEdit('erased', block);
  if (!block.parent) return;
  releaseName(block);
  unlinkBlock(block);
}

function linkBlock(block: BasicBlock, fn: IRFunction, next: BasicBlock | undefined): void {
  const previous = next ? next.previous : fn.lastBlock;
  writable(block).parent = fn;
  writable(block).previous = previous;
  writable(block).next = next;
  if (previous) writable(previous).next = block;
  else writable(fn).firstBlock = block;
  if (next) writable(next).previous = block;
  else writable(fn).lastBlock = block;
}

function unlinkBlock(block: BasicBlock): void {
  const { fn, previous, next } = block;
  if (previous) writable(previous).next = next;
  else writable(fn).firstBlock = next;
  if (next) writable(next).previous = previous;
  else writable(fn).lastBlock = previous;
  writable(block).parent = undefined;
  writable(block).previous = undefined;
  writable(block).next = undefined;
}

/** The address of an erased block becomes a pointer that is not null and leads nowhere. */
function retireAddress({ address }: BasicBlock): void {
  if (!address) return;
  const nowhere = castExpression('inttoptr', constantInt(I32, 1), address.type);
  replaceConstants(new Map([[address, nowhere]]));
}
