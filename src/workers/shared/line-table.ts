/**
 * IR that irlab has compiled from C ends in a comment, which has the line of each instruction. So
 * the text is free of debug info for whoever reads it, and each worker can still tie it to the C.
 */

const MARK = '; irlab: lines';

/** With no lines it only says that the text is not what the editor holds. */
export function withLineTable(ir: string, lines: readonly number[]): string {
  return `${ir}${[MARK, ...lines].join(' ')}`;
}

export function splitLineTable(text: string): { ir: string; lines?: number[] } {
  const start = text.lastIndexOf('\n') + 1;
  if (!text.startsWith(MARK, start)) return { ir: text };
  return { ir: text.slice(0, start), lines: text.slice(start + MARK.length).split(' ').slice(1).map(Number) };
}
