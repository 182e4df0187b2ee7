import type { MachineFunction } from '../mir/function';
import { functionLines, type PrintSettings } from '../mir/syntax/print';
import type { Section } from './listing';

/** Instructions count from zero in each function. Added to this, their ids differ across a file. */
export function idBase(functionIndex: number): number {
  return (functionIndex + 1) * 2 ** 32;
}

export function machineSection(
  fn: MachineFunction,
  functionIndex: number,
  settings: PrintSettings,
): Section {
  const base = idBase(functionIndex);
  // Every function gets this mark, which would make all of them look changed.
  const shown = functionLines(fn, settings).filter(({ text }) => !text.startsWith('legalized:'));
  const lines = shown.map(({ key, text, id }) => {
    const isLabel = text.startsWith('  bb.');
    return { key, text, meaning: text, ownerId: id === undefined ? 0 : base + id, isLabel };
  });
  const valueIds = new Map<string, number>();
  for (const { id, results } of fn.instructions) {
    for (const { name } of results) valueIds.set(`%${name}`, base + id);
  }
  return { name: fn.name, lines, valueIds };
}
