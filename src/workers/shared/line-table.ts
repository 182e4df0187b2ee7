/**
 * IR that irlab has compiled from C ends in a comment, which has the line of each instruction. So
 * the text is free of debug info for whoever reads it, and each worker can still tie it to the C.
 */

const MARK = '; irlab: lines';

/** With no lines it only says that the text is not what the editor holds. */
export function withLineTable(ir: string, lines: readonly number[]): string {
  return `${ir}${[MARK, ...lines].join(' ')}`;
}

/** Nothing for a text that the user wrote. */
export function lineTableOf(text: string): number[] | undefined {
  const start = text.lastIndexOf('\n') + 1;
  if (!text.startsWith(MARK, start)) return undefined;
  return text
    .slice(start + MARK.length)
    .split(' ')
    .slice(1)
    .map(Number);
}
