/** The log that `opt -print-after-all` and its relatives write. */

/** A line between `***`, and the text under it. */
export interface Banner {
  /** Its place among all the banners of the log, counted from 1. */
  readonly number: number;
  /** `start` is the input, which `-print-changed` shows first. */
  readonly when: 'start' | 'before' | 'after';
  /** What it says besides. `invalidated` means that the pass has deleted its unit. */
  readonly remark?: 'no change' | 'filtered out' | 'invalidated';
  /** As the log has it: `EarlyCSEPass`. */
  readonly pass: string;
  /** What the pass ran on, such as `main` or `[module]`. Older releases do not say. */
  readonly unit: string;
  /** Whether it is written as a comment, which `-print-changed` never does. */
  readonly isComment: boolean;
  readonly text: string;
}

/** For a last dump that we add. LLVM deletes an inlined function between passes, so no dump of its own need show the module as it ends. */
export const LAST_BANNER = '*** IR Dump After EndOfPipeline on [module] ***';

const BANNER = /^\uFEFF?([;#] |\/\/ )?\*\*\* IR ((?:Dump|Pass|Deleted) .*) \*\*\*.*\n?/m;
const TITLE = /^(?:Dump At Start|(Dump Before|Dump After|Deleted After|Pass) (.+?)(?: on (.+))?)$/;
const REMARK = / (?:(?:omitted because )?(no change)|(filtered out)|\(?(invalidated)\)?)$/;
// oxlint-disable-next-line no-control-regex -- `-print-changed=cdiff` colours its lines
const COLOUR = /\u001B\[[\d;]*m/g;

/** Without those of the adaptors and pass managers, which only say that they were ignored. */
function bannersIn(log: string): Banner[] {
  if (!log.includes('***')) return [];
  const pieces = log.replaceAll('\r\n', '\n').replace(COLOUR, '').split(BANNER);
  const banners: Banner[] = [];
  for (let at = 1; at < pieces.length; at += 3) {
    const [sign, words, text] = pieces.slice(at, at + 3);
    const [ending = '', ...remarks] = REMARK.exec(words) ?? [];
    const title = TITLE.exec(words.slice(0, words.length - ending.length));
    if (!title) continue;
    const [, verb, pass = '', unit = ''] = title;
    if ((verb === 'Pass' && !ending) || /^PassManager<|Adaptor$|RepeatedPass$/.test(pass)) continue;
    const remark = verb === 'Deleted After' ? 'invalidated' : remarks.find(Boolean);
    banners.push({
      number: (at + 2) / 3,
      when: verb ? (verb === 'Dump Before' ? 'before' : 'after') : 'start',
      remark: remark as Banner['remark'],
      pass,
      unit,
      isComment: Boolean(sign),
      text,
    });
  }
  return banners;
}

/** Whether it has IR under it, and does not only say why there is none. */
export function isDump({ remark, text }: Banner): boolean {
  return remark === undefined && /\S/.test(text);
}

/** Whether its text is that of `-print-changed=diff`. */
export function isDiff({ text }: Banner): boolean {
  return (
    /^\n*(?:\*\*\* IR for function |[-+]| (?!\((?:loop|function|scc)))/.test(text) &&
    /^[-+]/m.test(text)
  );
}

export function dumpsIn(log: string): Banner[] {
  return bannersIn(log)
    .filter(isDump)
    .map((dump) => ({ ...dump, text: `${dump.text.trim()}\n` }));
}

export function titleOf({ when, pass, unit }: Banner): string {
  return when === 'start' ? 'at the start' : `${when} ${pass}${unit && ` on ${unit}`}`;
}

/** The banners, if the text is a log of several dumps, and not a bug report that quotes some. */
export function logIn(text: string): Banner[] | undefined {
  const banners = bannersIn(text);
  const dumps = banners.filter(isDump);
  return (dumps.length > 1 || dumps.some(isDiff)) && !/^```/m.test(text) ? banners : undefined;
}
