/**
 * Fixes for a statement that cannot be read. Each rule guesses at a usual slip, and the parser is
 * the judge: a guess is offered only if the statement can be read with it.
 */
import { nearestNames } from '../../core/support/nearest-names';
import { typeText } from '../../core/syntax/print/types';
import type { Edit, Fix } from '../answers';
import { ALL_WORDS } from '../glossary';
import { spell } from '../names';
import type { Failure } from '../read/body';
import { Document, keyOf } from '../read/document';
import type { WatchedScope } from '../read/locals';
import { isLocalToken, isSymbol, type Token } from '../read/reader';
import type { Section } from '../read/sections';
import { applyEdits, insertion, replacement } from '../spans';

interface Scene {
  readonly doc: Document;
  readonly scope: WatchedScope | undefined;
  readonly tokens: readonly Token[];
  /** The index of the token at which the parser gave up. It may be one past the last. */
  readonly at: number;
}

type Rule = (scene: Scene) => Fix[];

const fix = (title: string, ...edits: Edit[]): Fix => ({ title, edits });
const isWord = (token?: Token): boolean => token?.kind === 'symbol' && /^\w/.test(token.text);
const isPlainType = (token?: Token): boolean =>
  token?.kind === 'symbol' && /^(?:i\d+|ptr|half|float|double)$/.test(token.text);

const FROM_C: Readonly<Record<string, readonly string[]>> = {
  int: ['i32'],
  long: ['i64'],
  char: ['i8'],
  bool: ['i1'],
  return: ['ret'],
  div: ['sdiv', 'udiv'],
  mod: ['srem', 'urem'],
  rem: ['srem', 'urem'],
  shr: ['lshr', 'ashr'],
  cmp: ['icmp', 'fcmp'],
  gep: ['getelementptr'],
  ...Object.fromEntries(['lt', 'le', 'gt', 'ge'].map((p) => [p, [`s${p}`, `u${p}`, `o${p}`]])),
};

const misspeltWord: Rule = ({ tokens, at }) => {
  const token = tokens.at(at);
  if (!token || !isWord(token)) return [];
  const meant = Object.hasOwn(FROM_C, token.text) ? FROM_C[token.text] : undefined;
  const guesses = meant ?? (ALL_WORDS.has(token.text) ? [] : nearestNames(token.text, ALL_WORDS));
  return guesses.map((word) => fix(`Change to '${word}'`, replacement(token, word)));
};

/** `add` on floats, or `fadd` on integers. */
const wrongFamily: Rule = ({ tokens }) => {
  const opcode = tokens.find((token) => isWord(token));
  const [, prefix, stem] = /^([fsu]?)(add|sub|mul|div|rem)$/.exec(opcode?.text ?? '') ?? [];
  if (!opcode || !stem) return [];
  const others = prefix === 'f' ? (FROM_C[stem] ?? [stem]) : [`f${stem}`];
  return others.map((word) => fix(`Change to '${word}'`, replacement(opcode, word)));
};

const missingSigil: Rule = ({ doc, scope, tokens, at }) => {
  const token = tokens.at(at);
  if (!token || !isWord(token)) return [];
  const isFunctionName = isSymbol(tokens[at + 1], '(') || doc.entities('global').has(token.text);
  const isLocal = scope?.has(token.text) === true || isSymbol(tokens[at + 1], '=');
  if (!isLocal && !isFunctionName) return [];
  const text = spell(isLocal ? 'local' : 'global', token.text);
  return [fix(`Change to ${text}`, replacement(token, text))];
};

const commas: Rule = ({ tokens, at }) => {
  const previous = at > 0 ? tokens[at - 1] : undefined;
  const last = tokens[tokens.length - 1];
  return [
    ...(previous ? [fix("Add the missing ','", insertion(previous.end, ','))] : []),
    ...(isSymbol(last, ',') ? [fix("Remove the last ','", replacement(last, ''))] : []),
  ];
};

/** `ret %x`, `br %exit`, `store i32 0, %p` */
const missingType: Rule = ({ doc, scope, tokens, at }) => {
  const edits = tokens.flatMap((token, index) => {
    const isAfterType = isPlainType(tokens[index - 1]) || isSymbol(tokens[index - 1], 'label');
    const isOperand = index > 0 && index >= at - 1 && isLocalToken(token) && !isAfterType;
    const type = isOperand ? scope?.resolve(keyOf(token), token.start)?.value?.type : undefined;
    return type ? [insertion(token.start, `${typeText(type)} `)] : [];
  });
  if (edits.length === 0) return [];
  const [first] = edits;
  const name = doc.codeIn(tokens.find(({ start }) => start === first.start) ?? first);
  const one = fix(`Write '${first.text.trim()}' before ${name}`, first);
  return edits.length > 1 ? [one, { title: 'Write the type of each operand', edits }] : [one];
};

/** `add i32 %a, i32 %b` */
const repeatedType: Rule = ({ tokens, at }) => {
  if (!isPlainType(tokens[at]) || !tokens[at + 1]) return [];
  const span = { start: tokens[at].start, end: tokens[at + 1].start };
  return [fix(`Remove the second '${tokens[at].text}'`, replacement(span, ''))];
};

/** `add i32 %wide, 1` */
const wrongType: Rule = ({ scope, tokens, at }) => {
  const token = tokens.at(at);
  const written = tokens.slice(0, at).findLast(isPlainType);
  if (!token || !written || !isLocalToken(token)) return [];
  const type = scope?.resolve(keyOf(token), token.start)?.value?.type;
  if (!type) return [];
  const title = `Change '${written.text}' to '${typeText(type)}'`;
  return [fix(title, replacement(written, typeText(type)))];
};

/** `double 1`, `ptr 0` */
const wrongLiteral: Rule = ({ tokens, at }) => {
  const token = tokens.at(at);
  if (token?.kind !== 'integer') return [];
  const literals = [`${token.text}.0`, ...(token.text === '0' ? ['null', 'zeroinitializer'] : [])];
  return literals.map((text) => fix(`Change to '${text}'`, replacement(token, text)));
};

const starAfterPointer: Rule = ({ tokens, at }) =>
  isSymbol(tokens[at], '*') ? [fix("Remove the '*'", replacement(tokens[at], ''))] : [];

/** `%x = store ...` */
const namedVoid: Rule = ({ tokens, at }) => {
  if (at > 0 || !isSymbol(tokens[1], '=') || !tokens[2]) return [];
  return [
    fix('Remove the name', replacement({ start: tokens[0].start, end: tokens[2].start }, '')),
  ];
};

/** `load i32* %p`, from before LLVM 3.7. */
const oldAccess: Rule = ({ doc, tokens }) => {
  const opcode = tokens.findIndex((token) => isSymbol(token, 'load', 'getelementptr'));
  const first = tokens.slice(opcode + 1).find((token) => !isSymbol(token, 'inbounds', 'volatile'));
  const star = tokens.find((token, at) => isSymbol(token, '*') && !isSymbol(tokens[at + 1], '*'));
  if (opcode < 0 || !first || !star) return [];
  const type = doc.codeIn({ start: first.start, end: star.start });
  return [fix(`Write it as '${type}, ptr'`, replacement(star, ', ptr'))];
};

/** `[5 x i8] c"hello\00"` */
const wrongLength: Rule = ({ tokens, at }) => {
  const length = tokens[at - 4];
  if (!isSymbol(tokens[at], 'c') || length?.kind !== 'integer' || !tokens[at + 1]) return [];
  const bytes = String(tokens[at + 1].text.length);
  return [fix(`Change the length to ${bytes}`, replacement(length, bytes))];
};

const RULES: readonly Rule[] = [
  missingSigil,
  misspeltWord,
  wrongFamily,
  missingType,
  repeatedType,
  wrongType,
  wrongLiteral,
  starAfterPointer,
  namedVoid,
  oldAccess,
  wrongLength,
  commas,
];

export function statementFixes(doc: Document, section: Section, failure: Failure): Fix[] {
  const tokens = doc.tokensIn(failure);
  if (tokens.length === 0) return [];
  const at = tokens.filter(({ end }) => end <= failure.at).length;
  const scene = { doc, scope: doc.functionOf(section)?.scope, tokens, at };
  // Other functions have no bearing on whether this one can be read.
  const context = doc.sections
    .filter((other) => other !== section && (other.kind === 'header' || other.kind === 'type'))
    .map((other) => `${doc.codeIn(other)}\n`)
    .join('');
  const isReadable = ({ edits }: Fix): boolean => {
    const edited = applyEdits(doc.code.slice(0, section.end), edits).slice(section.start);
    const trial = new Document(context + edited);
    const start = failure.start - section.start + context.length;
    const own = trial.sectionAt(start);
    return own !== undefined && !trial.failuresIn(own).some((other) => other.start === start);
  };
  return RULES.flatMap((rule) => rule(scene)).filter(isReadable);
}
