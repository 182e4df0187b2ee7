import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import { recordText } from './debug-info';
import { functionComments, functionHeader } from './globals';
import { instructionText } from './instructions';
import type { Writer } from './writer';

/** What a printed line is, of the thing that it belongs to. */
export type LineRole = 'comment' | 'header' | 'blank' | 'label' | 'body' | 'close';

/**
 * Receives printed text piece by piece. A piece is one line, or all the lines of an instruction.
 */
export type LineSink = (text: string, ownerId: number, role: LineRole) => void;

const COMMENT_COLUMN = 50;

export function writeFunction(w: Writer, fn: IRFunction, emit: LineSink): void {
  for (const comment of functionComments(w, fn)) emit(comment, fn.id, 'comment');
  emit(functionHeader(w, fn), fn.id, 'header');
  if (fn.isDeclaration) return;
  for (let block = fn.firstBlock; block; block = block.next) {
    if (!block.isEntry) emit('', block.id, 'blank');
    writeBlock(w, block, emit);
  }
  emit('}', fn.id, 'close');
}

export function writeBlock(w: Writer, block: BasicBlock, emit: LineSink): void {
  if (!block.isEntry || block.name !== '') emit(labelText(w, block), block.id, 'label');
  for (let inst = block.first; inst; inst = inst.next) {
    for (const record of inst.debugRecords) {
      emit(`    ${recordText(w, record)}`, record.id, 'body');
    }
    emit(`  ${instructionText(w, inst)}`, inst.id, 'body');
  }
}

function labelText(w: Writer, block: BasicBlock): string {
  const label = `${w.value(block).slice(1)}:`;
  if (block.isEntry) return label;
  const predecessors = block.predecessors.map((predecessor) => w.value(predecessor));
  const comment =
    predecessors.length > 0 ? `preds = ${predecessors.join(', ')}` : 'No predecessors!';
  return labelWithComment(label, comment);
}

export function labelWithComment(label: string, comment: string): string {
  return `${label.padEnd(COMMENT_COLUMN - 1)} ; ${comment}`;
}
