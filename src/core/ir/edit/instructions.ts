/** Placing, moving and erasing instructions. */
import { invariant } from '../../support/invariant';
import { ORDER_STEP, type BasicBlock } from '../block';
import { poison } from '../constants';
import { NONE, type Instruction } from '../instruction';
import { reportDroppedOperand, reportEdge, reportEdges, reportEdit } from '../listeners';
import { joinRuns } from '../record-run';
import { isLinked, unlinkUse } from '../use';
import { writable } from '../writable';
import { addDebugRecords, setRun, takeDebugRecords } from './debug-records';
import { enterName, releaseName } from './names';

/**
 * Where an instruction goes: before another, or at the end of a block. The debug records above
 * that place stay above the newcomer, unless it is a phi or the place is given as `{ above }`.
 */
export type Position = Instruction | BasicBlock | { readonly above: Instruction };

export function blockOfPosition(position: Position): BasicBlock {
  if ('above' in position) return position.above.block;
  return position.kind === 'block' ? position : position.block;
}

export function insert<I extends Instruction>(inst: I, position: Position): I {
  invariant(!inst.parent, 'an instruction is in one block at most');
  link(inst, position);
  enterName(inst);
  reportEdges(inst, 1);
  reportEdit('inserted', inst);
  return inst;
}

/** The debug records above the instruction stay behind. */
export function move(inst: Instruction, position: Position): void {
  if (inst === ('above' in position ? position.above : position)) return;
  const changesFunction = inst.block.parent !== blockOfPosition(position).parent;
  if (changesFunction) {
    releaseName(inst);
    reportEdit('moved', inst);
  }
  reportEdges(inst, -1);
  unlink(inst);
  link(inst, position);
  reportEdges(inst, 1);
  if (changesFunction) enterName(inst);
  reportEdit('moved', inst);
}

/** Moves a run of instructions, each with the debug records above it. */
export function moveWithRecords(instructions: readonly Instruction[], position: Position): void {
  for (const inst of instructions) {
    const records = takeDebugRecords(inst);
    move(inst, position);
    addDebugRecords(inst, records);
  }
}

/** Deletes an unused instruction, in a block or not. Debug records that name it become poison. */
export function erase(inst: Instruction): void {
  dropOperands(inst);
  invariant(!inst.hasUses, 'an erased instruction has no uses');
  reportEdit('erased', inst);
  for (const mention of inst.metadataUses?.slice() ?? NONE) mention.retarget(poison(inst.type));
  if (!inst.parent) return;
  releaseName(inst);
  unlink(inst);
}

/** Ends its uses of its operands. Instructions that use each other need this before `erase`. */
export function dropOperands(inst: Instruction): void {
  for (const use of inst.operandUses) {
    if (!isLinked(use)) continue;
    reportEdge(use, -1);
    unlinkUse(use);
    reportDroppedOperand(inst, use.value);
  }
}

function link(inst: Instruction, position: Position): void {
  const block = blockOfPosition(position);
  const isAbove = 'above' in position;
  const next = isAbove ? position.above : position.kind === 'block' ? undefined : position;
  const previous = next ? next.previous : block.last;
  writable(inst).parent = block;
  writable(inst).previous = previous;
  writable(inst).next = next;
  if (previous) writable(previous).next = inst;
  else writable(block).first = inst;
  if (next) writable(next).previous = inst;
  else writable(block).last = inst;

  // The top of a block and the place above its terminator get many newcomers, and never fill up.
  const low = previous?.order ?? (next?.order ?? 0) - 2 * ORDER_STEP;
  if (next && !next.next) writable(next).order = low + 2 * ORDER_STEP;
  const high = next?.order ?? low + 2 * ORDER_STEP;
  if (high - low < 2) writable(block).isNumbered = false;
  writable(inst).order = Math.floor((low + high) / 2);

  if (inst.opcode === 'phi') return;
  if (next?.opcode === 'phi') writable(block).latePhi = undefined;
  const waiting = next ? next.recordRun : block.trailingRun;
  if (!waiting || isAbove) return;
  setRun(next ?? block, undefined);
  setRun(inst, joinRuns(waiting, inst.recordRun));
}

function unlink(inst: Instruction): void {
  const { block, previous, next, recordRun } = inst;
  if (block.latePhi === inst) writable(block).latePhi = previous;
  if (previous) writable(previous).next = next;
  else writable(block).first = next;
  if (next) writable(next).previous = previous;
  else writable(block).last = previous;
  writable(inst).parent = undefined;
  writable(inst).previous = undefined;
  writable(inst).next = undefined;

  if (!recordRun) return;
  setRun(inst, undefined);
  setRun(next ?? block, joinRuns(recordRun, next ? next.recordRun : block.trailingRun));
}
