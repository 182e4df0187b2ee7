/** Cuts a text where its top-level entities start, so that an error in one stays in that one. */
import { NAME } from '../../paste/recognize';
import type { Span } from '../answers';

const STARTS = {
  define: String.raw`define(?![-\w$.:])`,
  declare: String.raw`declare(?![-\w$.:])`,
  global: String.raw`@${NAME}\s*=`,
  type: String.raw`%${NAME}\s*=\s*type\b`,
  comdat: String.raw`\$${NAME}\s*=\s*comdat\b`,
  metadata: String.raw`![-\w$.\\]+\s*=`,
  attributes: String.raw`attributes\s+#`,
  header: String.raw`source_filename\s*=|target\s+(?:triple|datalayout)\b`,
  other: String.raw`module\s+asm\b|uselistorder_bb\b|\^\d+\s*=`,
} as const;

export type SectionKind = keyof typeof STARTS;

/** An entity, and whatever lies between it and the next. */
export interface Section extends Span {
  readonly kind: SectionKind;
}

const KINDS = Object.keys(STARTS) as SectionKind[];
const ANY_START = KINDS.map((kind) => `(${STARTS[kind]})`).join('|');
const START_OR_STRING = new RegExp(String.raw`"[^"]*"|(?<![-\w$.%@!#])(?:${ANY_START})`, 'g');

/** `code` comes from {@link codeOf}. */
export function sectionsOf(code: string): Section[] {
  const sections: { kind: SectionKind; start: number; end: number }[] = [];
  for (const match of code.matchAll(START_OR_STRING)) {
    if (match[0][0] === '"') continue;
    const kind = KINDS[match.indexOf(match[0], 1) - 1];
    const previous = sections.at(-1);
    // `target triple` and `target datalayout` decide the layout together.
    if (kind === 'header' && previous?.kind === 'header') continue;
    if (previous) previous.end = match.index;
    sections.push({ kind, start: match.index, end: code.length });
  }
  return sections;
}

/**
 * A string may run over lines, but far more often its closing quote is yet to be typed. It is taken
 * to run on only if it stays within its function, and ends where a string could end.
 */
const LONG_STRING = String.raw`"(?:[^"\n]|\n(?!\}|define )){0,10000}"(?![^\s,)])`;
const STRING_OR_COMMENT = new RegExp(
  String.raw`"[^"\n]*"|${LONG_STRING}|"|;[^\r\n]*|/\*[^]*?(?:\*/|$)`,
  'g',
);

/** The text with blanks for comments, no string open at the end of a line, and the same offsets. */
export function codeOf(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found) => {
    if (found[0] === ';') return ' '.repeat(found.length);
    if (found[0] === '/') return found.replace(/[^\r\n]/g, ' ');
    return found === '"' ? '?' : found.replaceAll('\n', ' ');
  });
}
