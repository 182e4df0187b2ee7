import { countLeading } from '../core/support/bisect';
import type { Edit, Span } from './answers';

/** The last of these, which are in order, to start at or before `offset`. */
export function lastFrom<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  return spans[countLeading(spans, ({ start }) => start <= offset) - 1];
}

/** The one that a cursor at `offset` is in, or else just after. */
export function spanAt<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  const span = lastFrom(spans, offset);
  return span && offset <= span.end ? span : undefined;
}

/** The line that holds `offset`, without its line break. */
export function lineAround(text: string, offset: number): Span {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const next = text.indexOf('\n', offset);
  if (next < 0) return { start, end: text.length };
  return { start, end: next > start && text[next - 1] === '\r' ? next - 1 : next };
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function insertion(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

/** The edits must not overlap, and all count from the text as it is now. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}
