/** Finds the items that two lists share. */
import { diffArrays } from 'diff';
import { countLeading } from '../core/support/bisect';

export type Match = readonly [before: number, after: number];

export function sharedItems<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string | number,
): Match[] {
  const positions = new Map<string | number, number>();
  after.forEach((item, index) => positions.set(keyOf(item), index));
  const matches: Match[] = [];
  before.forEach((item, index) => {
    const position = positions.get(keyOf(item));
    if (position !== undefined) matches.push([index, position]);
  });
  return matches;
}

/** Patience sorting: `ends[n]` is the match that ends the best run of n + 1 found so far. */
export function longestRisingRun(matches: Match[]): Match[] {
  if (matches.every((match, at) => at === 0 || matches[at - 1][1] < match[1])) return matches;
  const ends: number[] = [];
  const previous = matches.map(([, position], index) => {
    const length = countLeading(ends, (end) => matches[end][1] < position);
    ends[length] = index;
    return ends[length - 1] ?? -1;
  });
  const run: Match[] = [];
  for (let at = ends.at(-1) ?? -1; at >= 0; at = previous[at]) run.push(matches[at]);
  return run.reverse();
}

/** An exact diff takes time in proportion to the square of this. Past it, a quicker one is used. */
const MAX_EDITS = 1500;

/** The most equal texts that are in the same order. */
export function matchTexts(before: string[], after: string[]): Match[] {
  // What only one side has cannot match, and would only make the search long.
  const [oldPlaces, newPlaces] = [placesShared(before, after), placesShared(after, before)];
  const [old, now] = [oldPlaces.map((at) => before[at]), newPlaces.map((at) => after[at])];
  return matchShared(old, now).map(([a, b]) => [oldPlaces[a], newPlaces[b]]);
}

function placesShared(own: readonly string[], other: readonly string[]): number[] {
  const known = new Set(other);
  return [...own.keys()].filter((at) => known.has(own[at]));
}

function matchShared(before: string[], after: string[]): Match[] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!changes)
    return longestRisingRun(sharedItems(withOrdinals(before), withOrdinals(after), String));
  const matches: Match[] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) for (let n = 0; n < count; n++) matches.push([left + n, right + n]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return matches;
}

/** Each text after the number of times that it has come so far, which makes them all differ. */
export function withOrdinals(texts: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return texts.map((text) => {
    const count = (seen.get(text) ?? 0) + 1;
    seen.set(text, count);
    return `${count} ${text}`;
  });
}
