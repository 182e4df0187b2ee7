/** Tells what each check of a test is about, so that only those that are written anew are deleted. */
import { OPCODES } from '../../core/ir/opcodes';
import { unescapeBytes } from '../../core/support/bytes';
import { definedName, withoutComment } from './functions';

type Subject =
  | { readonly kind: 'function'; readonly name: string | undefined }
  /** `other` is anything else outside the functions, such as a declaration or a type. */
  | { readonly kind: 'variable' | 'attributes' | 'metadata' | 'function attributes' | 'other' }
  /** The `{{.*}}` that stands in for the checks of a prefix that has none. */
  | { readonly kind: 'placeholder' };

export interface OldCheck {
  readonly subject: Subject;
  /** Whether it stands between two lines of `;.`, as generated checks of globals do. */
  readonly isInSection: boolean;
}

/** Patterns are looked at with each `[[...]]` and `{{...}}` as one `_`. */
const OUTSIDE_FUNCTIONS: readonly [Exclude<Subject['kind'], 'function'>, RegExp][] = [
  ['function attributes', /Function Attrs/],
  ['attributes', /^_?attributes |^#\S+ =/],
  ['metadata', /^_?!\S* =|^(\S+ = )?_?(distinct )?!(\{|[A-Z]\w+\()/],
  [
    'variable',
    /^_?@("[^"]*"|[^\s(]+) ?=|^([^\s%]+ = )?([a-z_]+ )*_?(global|constant|alias|ifunc)\b/,
  ],
  ['other', /^_?(declare\b|target |source_filename|module asm|; ModuleID|\$\S+ =|%\S+ = type\b)/],
];

const MENTION = /@(?:"([^"]*)"|([-\w$.]+))/;

function looksLikeCode(pattern: string): boolean {
  const words = pattern.split(/[^a-z]+/);
  return /^[%_]\S* = |^\S+:$/.test(pattern) || words.slice(0, 3).some((word) => OPCODES.has(word));
}

/** The checks among the lines, by index. One that follows code on its line counts too. */
export function oldChecks(
  lines: readonly string[],
  prefixes: readonly string[],
): Map<number, OldCheck> {
  const directive = `(?<![\\w-])(?:${prefixes.join('|')})(-[A-Z]+|-COUNT-\\d+)?(?:\\{\\w+\\})?:`;
  const check = new RegExp(`^\\s*;(?:(?!RUN:|COM:).)*?${directive}(.*)`);
  const functionAt = functionsNear(lines);
  const found = new Map<number, OldCheck>();
  let [isInBody, isInSection] = [false, false];
  /** What the last check was about, if no code has come since. */
  let previous: Subject | undefined;
  for (const [index, line] of lines.entries()) {
    const code = withoutComment(line);
    if (line.trim() === ';.') isInSection = !isInSection;
    if (code !== '') [previous, isInSection] = [undefined, false];
    if (definedName(line) !== undefined) isInBody = true;
    const [isCheck, suffix = '', written] = check.exec(line.slice(code.length)) ?? [];
    if (isCheck) {
      const pattern = written.replace(/\[\[.*?\]\]+|\{\{.*?\}\}/g, '_').trim();
      const around: Surroundings = { isInBody, nearest: functionAt[index], previous };
      previous =
        written.trim() === '{{.*}}' ? { kind: 'placeholder' } : subjectOf(suffix, pattern, around);
      found.set(index, { subject: previous, isInSection });
    }
    if (code.endsWith('}') && (code.trim() === '}' || definedName(line) !== undefined)) {
      isInBody = false;
    }
  }
  return found;
}

interface Surroundings {
  readonly isInBody: boolean;
  /** The function that the line is in, or that is defined by the next line of code. */
  readonly nearest: string | undefined;
  readonly previous: Subject | undefined;
}

function subjectOf(suffix: string, pattern: string, around: Surroundings): Subject {
  const { isInBody, nearest, previous } = around;
  if (suffix === '-SAME' && previous) return previous;
  const outside = OUTSIDE_FUNCTIONS.find(([, sign]) => sign.test(pattern));
  if (outside) return { kind: outside[0] };
  const [, quoted, plain] = MENTION.exec(pattern) ?? [];
  const mentioned = quoted === undefined ? plain : unescapeBytes(quoted);
  const isHeader = /^_?define\b/.test(pattern) || (suffix === '-LABEL' && mentioned !== undefined);
  if (isHeader || pattern.startsWith('@')) {
    if (suffix === '-NOT' && (isHeader || !isInBody)) return { kind: 'other' };
    if (isHeader || !isInBody) return { kind: 'function', name: mentioned ?? nearest };
  }
  if (previous?.kind === 'function') return previous;
  if (isInBody || looksLikeCode(pattern)) return { kind: 'function', name: nearest };
  if (previous && /NEXT|EMPTY/.test(suffix)) return previous;
  return nearest === undefined || suffix === '-NOT'
    ? { kind: 'other' }
    : { kind: 'function', name: nearest };
}

function functionsNear(lines: readonly string[]): (string | undefined)[] {
  let open: string | undefined;
  const inside = lines.map((line) => {
    const name = (open = definedName(line) ?? open);
    if (withoutComment(line).trim() === '}') open = undefined;
    return name;
  });
  for (let at = lines.length - 2; at >= 0; at--) {
    if (withoutComment(lines[at]) === '') inside[at] ??= inside[at + 1];
  }
  return inside;
}
