import type { LineRow, Row } from './protocol';

/** Unchanged lines kept on each side of a change. */
const CONTEXT = 6;
/** A fold that hid fewer lines than this would not be worth its own. */
const SMALLEST_FOLD = 5;
/** A listing with no change at all is there to be read, so this much of it is shown. */
const OPENING = 2000;

/** Replaces each long run of unchanged rows by one fold, unless it is open or hides `wanted`. */
export function foldUnchanged(
  rows: readonly LineRow[],
  unfolded: readonly string[],
  wanted: number,
): Row[] {
  const result: Row[] = [];
  const keep = (from: number, to: number): void => {
    for (let at = from; at < to; at++) result.push(rows[at]);
  };
  for (let start = 0; start < rows.length;) {
    let end = start;
    while (rows[end]?.kind === 'same') end++;
    const isEverything = start === 0 && end === rows.length;
    const lead = isEverything ? OPENING : CONTEXT;
    const from = start === 0 && !isEverything ? 0 : start + lead;
    const to = end === rows.length ? end : end - CONTEXT;
    const key = `${from}-${to}`;
    if (to - from < SMALLEST_FOLD || unfolded.includes(key) || (wanted >= from && wanted < to)) {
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
