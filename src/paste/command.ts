/** The `opt` or `llc` command that a bug report gives in its prose. */

const BEFORE_VALUE = /(?:passes|p|run-pass|o|x|mtriple|mcpu) +(?!-\w)/.source;
const SHELL_WORD = /(?:'[^'\n]*'|"[^"\n]*"|[^\s`'"])+/.source;
const FLAG = new RegExp(`(?<=^|[\\s\`(])--?(?:${BEFORE_VALUE}|(?=\\w))${SHELL_WORD}`, 'g');
const TOOL = /(?<![-\w.])(opt|llc)(?:-\d+|\.exe)?(?![-\w./])/;
const NAMES_PASSES = /^--?(passes|p|run-pass)[= ]/;

/** The tool with its flags, and without the words in between: `opt -passes=gvn -S`. */
export function commandIn(text: string): string | undefined {
  const plain = text
    .replace(/[^\S\n]/g, ' ')
    .replace(/\\\n/g, ' ')
    .replace(/[‘’]/g, "'");
  let fallback: string | undefined;
  for (const line of plain.replace(/[“”]/g, '"').split('\n')) {
    // A RUN line stays in the text, and speaks for itself.
    if (line.length > 10_000 || line.includes('RUN:')) continue;
    const tool = TOOL.exec(line);
    const [rest] = line.slice(tool?.index ?? 0).split(/ \| | && /);
    const flags = Array.from(rest.matchAll(FLAG), ([flag]) => flag.replace(/[.,:;]$/, ''));
    const passes = flags.find((flag) => NAMES_PASSES.test(flag));
    if (passes && (tool || passes.includes('passes='))) {
      return [tool?.[1] ?? 'opt', ...flags].join(' ');
    }
    if (tool && flags.some((flag) => !/^-[So]\b/.test(flag))) {
      fallback ??= [tool[1], ...flags].join(' ');
    }
  }
  return fallback;
}
