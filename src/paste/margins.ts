/** What gets put in front of each line: quote marks, a diff's signs, line numbers. */
import { mended, type Mender } from './mender';
import { hasCode } from './recognize';

/** Behind one margin there may be others. */
function hasCodeInside(lines: readonly string[]): boolean {
  const margins = /^(?:[+>\d|│:.)\s]|&gt;){1,99}/;
  return hasCode(lines.map((line) => line.replace(margins, '')).join('\n'));
}

const QUOTE_MARKS = /^(?:[^\S\n]{0,4}(?:>|&gt;))+[^\S\n]?/gm;

export const quoting: Mender = (text) => {
  const quoted = text.split('\n').filter((line) => line.search(QUOTE_MARKS) === 0);
  if (!hasCodeInside(quoted)) return undefined;
  return mended(text.replace(QUOTE_MARKS, ''), "Removed the '>' that quoted each line");
};

const DIFF_HEADER =
  /^(diff -|index \w+\.\.|Index: |={20}|(new|deleted) file mode|\+\+\+ |@@ |\\ No)/;

export const diffSigns: Mender = (text) => {
  const lines = text.split('\n');
  const added = lines.filter((line) => line.startsWith('+'));
  if (!/^@@ -\d/m.test(text) && !hasCodeInside(added)) return undefined;
  const kept = lines.filter((line) => !DIFF_HEADER.test(line) && !line.startsWith('-'));
  const result = kept.map((line) => line.replace(/^[+ ]/, '')).join('\n');
  return mended(result, 'Took the new side of the diff, without its + signs');
};

const MIN_RUN_LENGTH = 3;

/** Numbers that rise by one from line to line. Only blank lines may go without. */
export const lineNumbers: Mender = (text) => {
  const lines = text.split('\n');
  let found = false;
  for (let start = 0; start < lines.length;) {
    const rests = numberedRun(lines, start);
    const stripped = rests.length < MIN_RUN_LENGTH ? [] : withoutSeparator(rests);
    if (hasCodeInside(stripped)) {
      stripped.forEach((line, at) => (lines[start + at] = line));
      found = true;
    }
    start += Math.max(rests.length, 1);
  }
  return found ? mended(lines.join('\n'), 'Removed the line numbers') : undefined;
};

/** What follows the number on each line of the run that begins at `start`. */
function numberedRun(lines: readonly string[], start: number): string[] {
  const first = /^\s*(\d{1,9})/.exec(lines[start]);
  if (!first) return [];
  const rests: string[] = [];
  let next = Number(first[1]);
  for (let at = start; at < lines.length; at++) {
    const line = lines[at].trimStart();
    if (line.startsWith(String(next))) rests.push(line.slice(String(next++).length));
    else if (line === '') rests.push('');
    else break;
  }
  return next - Number(first[1]) < MIN_RUN_LENGTH ? [] : rests;
}

function withoutSeparator(rests: readonly string[]): string[] {
  let lines = [...rests];
  for (const separator of [/^(\s*[|│]|[:.)])/, /^\s/]) {
    if (!lines.every((line) => line === '' || separator.test(line))) continue;
    lines = lines.map((line) => line.replace(separator, ''));
  }
  return lines;
}

/** A page that shows code in a table gives each number a line to itself. */
export const loneLineNumbers: Mender = (text) => {
  const isLone = (line: string): boolean => /^\d+$/.test(line.trim());
  const lines = text.split('\n');
  const numbers = lines.filter(isLone).map(Number);
  const rises = numbers.every((number, at) => number === numbers[0] + at);
  if (numbers.length < MIN_RUN_LENGTH || !rises) return undefined;
  return mended(lines.filter((line) => !isLone(line)).join('\n'), 'Removed the line numbers');
};
