/** Finds the directives in a check file: `CHECK:`, `CHECK-NEXT:`, `CHECK-COUNT-3{LITERAL}:`... */
import { Malformed } from './malformed';

const SUFFIXES = ['NEXT', 'SAME', 'NOT', 'DAG', 'LABEL', 'EMPTY'] as const;

export type DirectiveKind = 'PLAIN' | (typeof SUFFIXES)[number];

export interface Directive {
  readonly prefix: string;
  /** As it was written, without the colon. */
  readonly name: string;
  readonly kind: DirectiveKind;
  readonly count: number;
  readonly isLiteral: boolean;
  readonly start: number;
  /** The rest of the line after the colon, and where that begins. */
  readonly body: string;
  readonly bodyStart: number;
}

const MODIFIERS = String.raw`\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\}`;
const ENDING = new RegExp(`(?:-(${SUFFIXES.join('|')}|COUNT-\\d+))?(${MODIFIERS})?:`, 'y');
const NOT_WITH_ANOTHER = /^-((DAG|NEXT|SAME|EMPTY)-NOT|NOT-(DAG|NEXT|SAME|EMPTY)):/;
const UNDERSCORE_FOR_DASH = new RegExp(`^_(${SUFFIXES.join('|')}|COUNT-\\d+)(${MODIFIERS})?:`);
const MAX_COUNT = 2 ** 31 - 1;

export function isPrefix(text: string): boolean {
  return /^[\w-]+$/.test(text);
}

/** Each prefix must satisfy {@link isPrefix}. Throws {@link Malformed}. */
export function* directivesIn(
  text: string,
  prefixes: readonly string[],
  commentPrefixes: readonly string[],
): Generator<Directive> {
  const longestFirst = [...prefixes, ...commentPrefixes].sort((a, b) => b.length - a.length);
  const opener = new RegExp(`(?<![\\w-])(?:${longestFirst.join('|')})`, 'g');
  const restOfLine = /[^\r\n]*/y;

  for (let found = opener.exec(text); found; found = opener.exec(text)) {
    const [prefix] = found;
    const isComment = commentPrefixes.includes(prefix);
    ENDING.lastIndex = opener.lastIndex;
    const [ending, suffix, modifiers] = ENDING.exec(text) ?? [];
    if (ending === undefined || (isComment && ending !== ':')) {
      if (!isComment) refuseNearMiss(text, prefix, found.index);
      continue;
    }
    const bodyStart = opener.lastIndex + ending.length;
    restOfLine.lastIndex = bodyStart;
    const [body = ''] = restOfLine.exec(text) ?? [];
    opener.lastIndex = bodyStart + body.length;
    if (isComment) continue;

    const count = suffix?.startsWith('COUNT') ? Number(suffix.slice('COUNT-'.length)) : 1;
    if (count < 1 || count > MAX_COUNT) refuseCount(prefix, bodyStart - 1);
    yield {
      prefix,
      name: prefix + ending.slice(0, -1),
      kind: SUFFIXES.find((kind) => kind === suffix) ?? 'PLAIN',
      count,
      isLiteral: modifiers !== undefined,
      start: found.index,
      body,
      bodyStart,
    };
  }
}

/** A slip such as `CHECK_NEXT:` would otherwise check nothing, and nobody would notice. */
function refuseNearMiss(text: string, prefix: string, start: number): void {
  const end = start + prefix.length;
  const following = text.slice(end);
  if (UNDERSCORE_FOR_DASH.test(following)) {
    throw new Malformed(`write '${prefix}-' here, with a dash and not an underscore`, start);
  }
  if (NOT_WITH_ANOTHER.test(following)) {
    throw new Malformed(`${prefix}-NOT cannot be combined with another suffix`, end + 1);
  }
  const [counted] = /^-COUNT-(?!\d+\{)\d*/.exec(following) ?? [];
  if (counted) refuseCount(prefix, end + counted.length);
}

function refuseCount(prefix: string, offset: number): never {
  throw new Malformed(`${prefix}-COUNT needs a positive count: '${prefix}-COUNT-3:'`, offset);
}
