import type { FoldRow } from '../protocol';

/** A fold that hid fewer lines than this would not be worth its own. */
const SMALLEST_FOLD = 5;
/** A listing with no change at all is there to be read, so this much of it is shown. */
const OPENING = 2000;

/**
 * Replaces each long run of unchanged rows by one fold, unless it is open or hides `wanted`.
 * `context` rows are kept on each side of a change.
 */
export function foldUnchanged<Own extends { readonly kind: string; readonly section?: string }>(
  rows: readonly Own[],
  unfolded: readonly string[],
  wanted: number,
  context: number,
): (Own | FoldRow)[] {
  const result: (Own | FoldRow)[] = [];
  const keep = (from: number, to: number): void => {
    for (let at = from; at < to; at++) result.push(rows[at]);
  };
  for (let start = 0; start < rows.length;) {
    let end = start;
    while (rows[end]?.kind === 'same') end++;
    const isEverything = start === 0 && end === rows.length;
    const lead = isEverything ? OPENING : context;
    const isFirst = start === 0 || rows[start - 1].kind === 'title';
    const isLast = end === rows.length || rows[end].kind === 'title';
    const from = isFirst && !isEverything ? start : start + lead;
    const to = isLast ? end : end - context;
    const key = `${from}-${to}`;
    if (
      to - from < Math.min(SMALLEST_FOLD, context + 1) ||
      unfolded.includes(key) ||
      (wanted >= from && wanted < to)
    ) {
      keep(start, end);
    } else {
      const cutsSection = rows[to]?.section === rows[to - 1].section;
      keep(start, from);
      result.push({
        kind: 'fold',
        key,
        lineCount: to - from,
        inside: cutsSection ? rows[to].section : undefined,
      });
      keep(to, end);
    }
    keep(end, Math.min(end + 1, rows.length));
    start = end + 1;
  }
  return result;
}
