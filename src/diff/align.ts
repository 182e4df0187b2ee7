/** Lines up two versions of a listing. */
import type { Line, Lines, Listing, Section } from './listing';
import { longestRisingRun, matchTexts, sharedItems, type Match } from './matches';
import { withoutRenumbering } from './renumbering';

/** What is on one side only was removed or added. */
export interface Pair<T> {
  readonly before?: T;
  readonly after?: T;
}

/** `identity` is for versions of one module. `text` is for listings that share no ids. */
export type Matching = 'identity' | 'text';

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
  if (!before || !after) return pairUp(old, now, []);
  const [oldLines, newLines] = withoutRenumbering(before, after);
  return pairUp(oldLines, newLines, matchMeanings(oldLines, newLines));
}

export interface ChangeCount {
  readonly added: number;
  readonly removed: number;
}

/** The number of lines added and removed. A changed line counts as both. */
export function countChanges(pair: Pair<Lines>, matching: Matching): ChangeCount {
  let [added, removed] = [0, 0];
  for (const line of alignLines(pair, matching)) {
    if (!isChange(line)) continue;
    if (line.after?.text) added++;
    if (line.before?.text) removed++;
  }
  return { added, removed };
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

/** What a line defines, or else the first word of what it does. */
const SUBJECT = /^\s*(?:(?:tail |musttail |notail )?call [^@]*@[^(]*|\S*)/;

/** Lines that mean the same. Between those, lines about the same thing, which have changed. */
function matchMeanings(before: readonly Line[], after: readonly Line[]): Match[] {
  const meanings = [before, after].map((lines) => lines.map(({ meaning }) => meaning));
  const matches: Match[] = [];
  let [left, right] = [0, 0];
  for (const end of [...matchTexts(meanings[0], meanings[1]), [before.length, after.length]]) {
    if (left < end[0] && right < end[1]) {
      const [old, now] = [left, right].map((start, side) =>
        meanings[side].slice(start, end[side]).map((text) => SUBJECT.exec(text)?.[0] ?? ''),
      );
      for (const [a, b] of matchTexts(old, now)) matches.push([left + a, right + b]);
    }
    if (end[0] < before.length) matches.push([end[0], end[1]]);
    [left, right] = [end[0] + 1, end[1] + 1];
  }
  return matches;
}
