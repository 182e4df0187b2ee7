/** Lines up two versions of a listing. */
import { diffArrays } from 'diff';
import { countLeading } from '../core/support/bisect';
import type { Line, Lines, Listing, Section } from './listing';

/** What is on one side only was removed or added. */
export interface Pair<T> {
  readonly before?: T;
  readonly after?: T;
}

/** `identity` is for versions of one module. `text` is for listings that share no ids. */
export type Matching = 'identity' | 'text';

type Match = readonly [before: number, after: number];

export function isChange({ before, after }: Pair<Line>): boolean {
  return before?.meaning !== after?.meaning;
}

export function kindOf(line: Pair<Line>): 'same' | 'changed' | 'removed' | 'added' {
  if (!line.before) return 'added';
  if (!line.after) return 'removed';
  return isChange(line) ? 'changed' : 'same';
}

export function alignSections(before: Listing, after: Listing): Pair<Section>[] {
  return pairUp(before, after, longestRisingRun(sharedItems(before, after, ({ name }) => name)));
}

export function alignLines({ before, after }: Pair<Lines>, matching: Matching): Pair<Line>[] {
  const [old, now] = [before?.lines ?? [], after?.lines ?? []];
  if (before === after) return old.map((line) => ({ before: line, after: line }));
  if (matching === 'identity') return pairUp(old, now, matchIdentities(old, now));
  const [oldText, newText] = [old, now].map((lines) =>
    lines.map((l) => ({ ...l, meaning: l.text })),
  );
  return pairUp(oldText, newText, matchText(old, now));
}

export interface ChangeCount {
  readonly added: number;
  readonly removed: number;
}

const NO_CHANGE: ChangeCount = { added: 0, removed: 0 };
/** Every view counts the changes of every function, for the list of functions. */
const counts = new WeakMap<Lines, WeakMap<Lines, ChangeCount>>();

/** The number of lines added and removed. A changed line counts as both. */
export function countChanges(pair: Pair<Section>, matching: Matching): ChangeCount {
  if (pair.before === pair.after) return NO_CHANGE;
  const cheapest = (side: Section | undefined): Lines | undefined =>
    (matching === 'identity' && side?.stable) || side;
  const [before, after] = [cheapest(pair.before), cheapest(pair.after)];
  if (before === after) return NO_CHANGE;
  const known = before && after && counts.get(after)?.get(before);
  if (known) return known;
  const changes = alignLines({ before, after }, matching).filter(isChange);
  const count = {
    added: changes.filter((line) => line.after?.text).length,
    removed: changes.filter((line) => line.before?.text).length,
  };
  if (before && after) counts.set(after, (counts.get(after) ?? new WeakMap()).set(before, count));
  return count;
}

function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  matches: readonly Match[],
): Pair<T>[] {
  const pairs: Pair<T>[] = [];
  let [left, right] = [0, 0];
  for (const [nextLeft, nextRight] of [...matches, [before.length, after.length]]) {
    while (left < nextLeft) pairs.push({ before: before[left++] });
    while (right < nextRight) pairs.push({ after: after[right++] });
    if (left < before.length) pairs.push({ before: before[left++], after: after[right++] });
  }
  return pairs;
}

function sharedItems<T>(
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

/** Of the lines that both sides have, the most that are in the same order. The others moved. */
function matchIdentities(before: readonly Line[], after: readonly Line[]): Match[] {
  const shared = sharedItems(before, after, ({ key }) => key);
  const labels = longestRisingRun(shared.filter(([index]) => before[index].isLabel));
  let next = 0;
  const underSameLabel = shared.filter(([index, position]) => {
    if (labels[next]?.[0] === index) next++;
    return position >= (labels[next - 1]?.[1] ?? 0) && position < (labels[next]?.[1] ?? Infinity);
  });
  return longestRisingRun(underSameLabel);
}

/** Patience sorting: `ends[n]` is the match that ends the best run of n + 1 found so far. */
function longestRisingRun(matches: Match[]): Match[] {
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

function matchText(before: readonly Line[], after: readonly Line[]): Match[] {
  const [old, now] = [before, after].map((lines) => lines.map(({ text }) => text));
  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!changes) return longestRisingRun(sharedItems(old, now, (text) => text));
  const matches: Match[] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) for (let n = 0; n < count; n++) matches.push([left + n, right + n]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return matches;
}
