/**
 * Text whose line breaks were lost. A comment then runs to the end of the text, and `opt` reads an
 * empty module. If the lines had numbers, those ran into the text and show where the breaks were:
 *
 *   1define i8 @f(i8 %x) {2  %y = add i8 %x, 33  ret i8 %y4}
 */
import { addTo } from '../core/support/lists';
import { mended, type Mender } from './mender';
import { INSTRUCTION, NAME } from './recognize';

/** The line that holds most of the text, if a whole function seems to be on it. */
function runOnLine(text: string): string | undefined {
  const middle = text.length >> 1;
  const end = text.indexOf('\n', middle);
  const line = text.slice(text.lastIndexOf('\n', middle) + 1, end < 0 ? undefined : end);
  return line.length * 2 > text.length &&
    line.includes('define') &&
    line.includes('{') &&
    line.includes('}')
    ? line
    : undefined;
}

/** Whether a comment has swallowed a function that was meant to be on the lines below it. */
export function hasSwallowedCode(text: string): boolean {
  const line = runOnLine(text) ?? '';
  const comment = /^[^;]*;+\s*(.*)/s.exec(line.replace(/"[^"]*"/g, '""'))?.[1] ?? '';
  // Right after the `;` or a `CHECK:`, it was put there on purpose.
  return (
    /[^:\s]\s*define\s[^@]{1,200}@/.test(comment.replace(/\s+/g, ' ')) && comment.includes('}')
  );
}

const LABEL = String.raw`(?:"[^"\n]{1,200}"|[a-zA-Z_.$][-\w$.]{0,200}|\d{1,9}):`;
const KEYWORD = 'define|declare|attributes|target|source_filename';
const DEFINITION = String.raw`(?:${KEYWORD}) |[@!$]${NAME} = `;
const CONTINUATION = String.raw`[}\]]|to label|catch|cleanup|i\d+ -?\d+, label`;
const LINE_START = new RegExp(String.raw`^\s*(?:$|${DEFINITION}|${INSTRUCTION}|${CONTINUATION})`);
const LABEL_LINE = new RegExp(String.raw`^${LABEL}\s*`);
const UNFINISHED = /(?:[ (]i\d{0,2}|[%@!#,=(-]|[,=] |[ (](?:align|i\d+) )$/;

/** How much it looks as if one line ended at `start`, and the next began after its number. */
function plausibility(line: string, start: number, number: number): number {
  const end = start + String(number).length;
  const ahead = line.slice(end, end + 300);
  const afterLabel = ahead.replace(LABEL_LINE, '').trimStart();
  const isBlankOrLabel = afterLabel.startsWith(String(number + 1)) || afterLabel.startsWith(';');
  const startsWell = LINE_START.test(ahead) || isBlankOrLabel;
  // `i8` ends a cast, so only a cut inside a type counts against it.
  const behind = line.slice(Math.max(0, start - 8), start);
  const endsBadly = UNFINISHED.test(behind) && !/\bi(1|8|16|32|64)$/.test(behind);
  return (startsWell ? 2 : -1) - (endsBadly ? 2 : 0);
}

/** One guess at where a line's number stands, with the best guesses for the lines above it. */
interface Cut {
  readonly start: number;
  readonly end: number;
  readonly score: number;
  readonly previous?: Cut;
}

/** Where each number up to `most` is written, also as a part of a longer run of digits. */
function placesOfNumbers(line: string, most: number): Map<number, number[]> {
  const places = new Map<number, number[]>();
  for (const { index } of line.matchAll(/[1-9]/g)) {
    let number = 0;
    for (let at = index; line[at] >= '0' && line[at] <= '9'; at++) {
      number = number * 10 + Number(line[at]);
      if (number > most) break;
      addTo(places, number, index);
    }
  }
  return places;
}

/** `32` may be a line's number or a part of `i32`, so this finds the best run as a whole. */
function bestCuts(line: string, first: number): Cut[] {
  const places = placesOfNumbers(line, first + line.length / 2);
  const firstCode = line.search(/[;=@]|define/);
  let best: Cut | undefined;
  let above: Cut[] = [];
  for (let number = first; number === first || above.length > 0; number++) {
    const cuts: Cut[] = [];
    let previous: Cut | undefined;
    let considered = 0;
    for (const start of places.get(number) ?? []) {
      for (; considered < above.length && above[considered].end <= start; considered++) {
        if (!previous || above[considered].score > previous.score) previous = above[considered];
      }
      if (!previous && (number > first || start > firstCode)) continue;
      const score = (previous?.score ?? 0) + plausibility(line, start, number);
      const cut = { start, end: start + String(number).length, score, previous };
      cuts.push(cut);
      if (!best || score > best.score) best = cut;
    }
    above = cuts;
  }
  const run: Cut[] = [];
  for (let cut = best; cut; cut = cut.previous) run.push(cut);
  return run.toReversed();
}

export const runInNumbers: Mender = (text) => {
  const line = runOnLine(text);
  if (line === undefined) return undefined;
  const spaced = line.replaceAll('\u00a0', ' ');
  const cuts = bestCuts(spaced, Number(/^\s*(\d{1,7})(?!\d* lines)/.exec(line)?.[1] ?? 1));
  const last = cuts.at(-1);
  // A true run has a good cut nearly every time, and goes on to the end.
  const reachesEnd = last && !line.slice(last.end).includes('define');
  if (cuts.length < 3 || !reachesEnd || last.score < cuts.length * 1.3) return undefined;
  const lines = cuts.map(({ end }, at) => line.slice(end, cuts[at + 1]?.start).trimEnd());
  const restored = [line.slice(0, cuts[0].start), ...lines].join('\n').trimStart();
  const repair = 'Restored the line breaks from the line numbers, and removed those';
  return mended(
    text.replace(line, () => `${restored}\n`),
    repair,
  );
};

/** The comments whose ends can be told: those that LLVM prints, and RUN lines. */
const KNOWN_COMMENT = [
  String.raw`; ModuleID = '[^']*'`,
  String.raw`; preds = %${NAME}(?:, %${NAME})*`,
  String.raw`; (?:Function Attrs|RUN):[^;]{0,2000}?(?= *(?:;|${DEFINITION}))`,
].join('|');
const AT_MARGIN = String.raw`${DEFINITION}|%${NAME} = type |(?<![(,] ?)${LABEL}`;
const INDENTED = String.raw`%${NAME} = (?:\w*tail )?\w+|${INSTRUCTION}`;
const PIECE = new RegExp(
  [
    String.raw`(${KNOWN_COMMENT})|(;)`,
    String.raw`(?<![-\w$.%@!])(?:(${AT_MARGIN})|(${INDENTED}))`,
    String.raw`"[^"]*"|\}(?= *(?:;|$|${DEFINITION}))`,
  ].join('|'),
  'g',
);

/** Without numbers, the breaks can be put back only if it is clear where each comment ends. */
export const runOnText: Mender = (text) => {
  const line = runOnLine(text);
  if (line === undefined || !line.includes(';')) return undefined;
  let isClear = true;
  const broken = line.replace(PIECE, (found, comment, unknown, outer, instruction) => {
    if (unknown) isClear = false;
    if (comment) return found.startsWith('; preds') ? `${found}\n` : `\n${found}\n`;
    if (instruction) return `\n  ${found}`;
    return outer || found === '}' ? `\n${found}` : found;
  });
  if (!isClear) return undefined;
  const lines = broken.split('\n').map((each) => each.trimEnd());
  const restored = lines.filter((each) => each !== '').join('\n');
  return mended(
    text.replace(line, () => `${restored}\n`),
    'Restored the lost line breaks',
  );
};
