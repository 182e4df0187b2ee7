/** The difference between two long texts that are nearly the same. */

/** `text` takes the place of what lies from `start` up to `end`. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** It compares halves, since the JavaScript engine does that far faster than a loop could. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let [same, limit] = [0, most];
  while (same < limit) {
    const middle = Math.ceil((same + limit) / 2);
    if (isSame(same, middle)) same = middle;
    else limit = middle - 1;
  }
  return same;
}

export function commonPrefixLength(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  return sharedLength(most, (from, to) => a.slice(from, to) === b.slice(from, to));
}

/** The one edit that leads from one text to the other. */
export function editBetween(before: string, after: string): TextEdit {
  const start = commonPrefixLength(before, after);
  const fromEnd = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  const kept = sharedLength(
    Math.min(before.length, after.length) - start,
    (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to),
  );
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

export function afterEdit(old: string, { start, end, text }: TextEdit): string {
  return old.slice(0, start) + text + old.slice(end);
}
