import type { Instruction } from '../core/ir/instruction';
import type { Module } from '../core/ir/module';
import type { SourceText } from '../core/support/diagnostic';
import type { LineRange } from './protocol';
import { sourceLineOf } from '../core/ir/source-places';

/** A line that goes on with a `switch`, an `invoke`, a `callbr` or a `landingpad`. */
const CONTINUATION = /^\s*(i\d+ [^,]+, label |\]|to label |cleanup\s*(;|,|$)|catch |filter )/;

function linesOfInstruction(inst: Instruction, source: SourceText): LineRange {
  const first = source.lineOf(inst.sourceOffset);
  const end = source.lineOf(source.text.length);
  let last = first;
  while (last < end && CONTINUATION.test(source.lineText(last + 1))) last++;
  return { first, last };
}

/** Where each function, argument, block and instruction of a parsed module is, by its id. */
export function sourceLines(module: Module, source: SourceText): Map<number, LineRange> {
  const ranges = new Map<number, LineRange>();
  for (const fn of module.functions) {
    if (fn.sourceOffset < 0) continue;
    const header = source.lineOf(fn.sourceOffset);
    let last = header;
    for (const argument of fn.args) ranges.set(argument.id, { first: header, last: header });
    for (const block of fn.blocks) {
      for (const inst of block.instructions.filter(({ sourceOffset }) => sourceOffset >= 0)) {
        const range = linesOfInstruction(inst, source);
        ranges.set(inst.id, range);
        last = range.last;
      }
      ranges.set(block.id, { first: source.lineOf(block.sourceOffset), last });
    }
    ranges.set(fn.id, { first: header, last });
  }
  return ranges;
}

/** The same for a module that was compiled: the lines of the C, as its locations have them. */
export function compiledLines(modules: readonly Module[]): Map<number, LineRange> {
  const ranges = new Map<number, LineRange>();
  for (const inst of modules
    .flatMap(({ definitions }) => definitions)
    .flatMap((fn) => fn.instructions)) {
    const line = sourceLineOf(inst);
    if (!line) continue;
    ranges.set(inst.id, { first: line, last: line });
    for (const id of [inst.parent?.id ?? 0, inst.parent?.parent?.id ?? 0]) {
      const { first = line, last = line } = ranges.get(id) ?? {};
      ranges.set(id, { first: Math.min(first, line), last: Math.max(last, line) });
    }
  }
  return ranges;
}
