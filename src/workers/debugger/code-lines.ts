/** A function's text, with what a run knows of each line. */
import type { IRFunction } from '../../core/ir/function';
import { ModulePrinter } from '../../core/syntax/print-module';
import { writeFunction } from '../../core/syntax/print/function';
import { instructionCounts, type FrameView } from '../../interpreter/inspect';
import type { Machine } from '../../interpreter/machine';
import type { CodeLine } from './protocol';
import { sourceLineOf } from '../../core/ir/source-places';

export function codeLines(machine: Machine, fn: IRFunction, frame: FrameView): CodeLine[] {
  const indexes = new Map(fn.instructions.map(({ id }, index) => [id, index]));
  const sourceLines = new Map(fn.instructions.map((inst) => [inst.id, sourceLineOf(inst)]));
  const values = new Map(frame.values.map((value) => [value.valueId, value]));
  const counts = new Map(instructionCounts(machine).map(({ valueId, count }) => [valueId, count]));
  const args = fn.args.flatMap(({ id }) => values.get(id) ?? []);

  const lines: CodeLine[] = [];
  writeFunction(new ModulePrinter(machine.module).writer, fn, (piece, id, role) => {
    if (role === 'comment' || piece.trimStart().startsWith('#dbg_')) return;
    const [text, ...rest] = piece.split('\n');
    const shownArguments = args.map((arg) => `${arg.name} = ${arg.text}`).join(', ');
    lines.push({
      text,
      index: indexes.get(id),
      value: role === 'header' ? shownArguments : values.get(id)?.text,
      poison: values.get(id)?.poison,
      count: counts.get(id),
      sourceLine: sourceLines.get(id),
      isCurrent: id === frame.at.valueId,
    });
    for (const more of rest) lines.push({ text: more, isCurrent: false });
  });
  return lines;
}
