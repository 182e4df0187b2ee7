/** Breakpoints stay on their instructions while the text around them changes. */
import { diffArrays } from 'diff';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import type { SourceText } from '../../core/support/diagnostic';
import type { Machine } from '../../interpreter/machine';
import type { Breakpoint } from './protocol';

/** A function with more changed lines than this has become another one. */
const MAX_CHANGES = 1000;

/** Each instruction as the user wrote it, which unlike its printed form is never renumbered. */
export function listingOf(fn: IRFunction, { text }: SourceText): string[] {
  return fn.instructions.map(({ sourceOffset, opcode, name }) => {
    if (sourceOffset < 0) return `${name} = ${opcode}`;
    return text.slice(sourceOffset, sourceOffset + 200).split('\n', 1)[0];
  });
}

/** Where an entry of one listing is in another. Lines that were edited in place count as the same. */
function indexAfterEdits({ listing, index }: Breakpoint, now: string[]): number | undefined {
  const changes = diffArrays([...listing], now, { maxEditLength: MAX_CHANGES }) ?? [];
  let [before, after] = [0, 0];
  for (const [at, { added, removed, count }] of changes.entries()) {
    if (!added && index < before + count) {
      const next = changes.at(at + 1);
      const isKept = !removed || (next?.added && next.count === count);
      return isKept ? after + index - before : undefined;
    }
    if (!added) before += count;
    if (!removed) after += count;
  }
  return undefined;
}

/** Nothing, if the instruction is not there at present. */
export function locate(
  breakpoint: Breakpoint,
  machine: Machine,
  source: SourceText,
): { index: number; instruction: Instruction } | undefined {
  const fn = machine.module.definitions.find((f) => machine.labels.of(f) === breakpoint.function);
  const index = fn && indexAfterEdits(breakpoint, listingOf(fn, source));
  if (!fn || index === undefined) return undefined;
  return { index, instruction: fn.instructions[index] };
}
