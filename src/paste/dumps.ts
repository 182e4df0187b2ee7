/** The log that `opt -print-after-all` and its relatives write. */

export interface Dump {
  /** `start` is the input, which `-print-changed` shows first. */
  readonly when: 'start' | 'before' | 'after';
  readonly pass: string;
  /** What the pass ran on, such as `main` or `[module]`. Older releases do not say. */
  readonly unit: string;
  readonly text: string;
}

const BANNER = /^(?:[;#] |\/\/ )?\*\*\* IR ((?:Dump|Pass|Deleted) .*) \*\*\*.*\n?/m;
const TITLE = /^Dump (?:At Start|(Before|After) (.+?)(?: on (.+))?)$/;

/** The dumps in order, without the banners that only say that nothing was printed. */
export function dumpsIn(log: string): Dump[] {
  if (!log.includes('*** IR ')) return [];
  const pieces = log.replaceAll('\r\n', '\n').split(BANNER);
  const dumps: Dump[] = [];
  for (let at = 1; at < pieces.length; at += 2) {
    const title = TITLE.exec(pieces[at]);
    const text = pieces[at + 1].trim();
    if (!title || text === '' || / (no change|filtered out|\(invalidated\))$/.test(title[0])) {
      continue;
    }
    const [, when = 'start', pass = '', unit = ''] = title;
    dumps.push({ when: when.toLowerCase() as Dump['when'], pass, unit, text: `${text}\n` });
  }
  return dumps;
}

export function titleOf({ when, pass, unit }: Dump): string {
  return when === 'start' ? 'at the start' : `${when} ${pass}${unit && ` on ${unit}`}`;
}

/** The dumps, if the text is a log of several, and not a bug report that quotes some. */
export function logIn(text: string): Dump[] | undefined {
  const dumps = dumpsIn(text);
  return dumps.length > 1 && !/^```/m.test(text) ? dumps : undefined;
}
