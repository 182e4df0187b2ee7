/**
 * Suggestions for the word at the cursor. To learn what may stand there, the text is read with a
 * `%` in that place: the parser then asks for a type, a block, or a value of some type.
 */
import { dominatorTree } from '../core/analysis/dominators';
import { ATTRIBUTES } from '../core/ir/attribute-table';
import { FLAG_KEYWORDS } from '../core/ir/flags';
import { INTRINSICS } from '../core/ir/intrinsics';
import { OPCODES } from '../core/ir/opcodes';
import { I1, LABEL, type Type } from '../core/ir/types';
import { typeText } from '../core/syntax/print/types';
import type { Completion, ItemKind, Span, Suggestion } from './answers';
import { explainIntrinsic, GLOSSARY, type Glossary } from './glossary';
import { intrinsicSignature } from './intrinsics';
import { spell } from './names';
import { Document, type FunctionReading } from './read/document';
import { isBlock, type Local } from './read/locals';
import { isLabelToken, isLocalToken, isSymbol, type Token } from './read/reader';
import { applyEdits, lastFrom, lineAround, replacement } from './spans';

const WORD_BEFORE = /(?:[%@]"[^"]*|[%@!#$]?[-\w$.]*)$/;
const MAX_WORD_LENGTH = 300;
const INTEGER_TYPES = ['i1', 'i8', 'i16', 'i32', 'i64', 'i128'];

function words(kind: ItemKind, glossary: Glossary, names = Object.keys(glossary)): Suggestion[] {
  return names.map((text) => ({ kind, text, note: glossary[text] }));
}

const keywords = (...names: string[]): Suggestion[] => words('keyword', GLOSSARY.keywords, names);

export function complete(text: string, offset: number): Completion | undefined {
  const line = lineAround(text, offset);
  const before = text.slice(Math.max(line.start, offset - MAX_WORD_LENGTH), offset);
  const word = WORD_BEFORE.exec(before)?.[0] ?? '';
  if (/^[-\d!#$]/.test(word)) return undefined;
  const span = { start: offset - word.length, end: offset };
  const tail = /^[-\w$.]*/.exec(text.slice(offset, line.end))?.[0] ?? '';
  const whole = { start: span.start, end: offset + tail.length };
  const doc = new Document(applyEdits(text, [replacement(whole, '%')]));
  const lead = doc.tokensIn({ start: line.start, end: span.start + 1 });
  // Otherwise the cursor is in a comment or a string.
  if (lead.pop()?.start !== span.start || lead.some((token) => isSymbol(token, '?'))) {
    return undefined;
  }
  const all = word.startsWith('@') ? globals(doc) : suggestionsAt(doc, span, lead);
  // A value or a block is offered before its sigil is typed, but a keyword is not after.
  const suggestions = word.startsWith('%') ? all.filter((item) => item.text[0] === '%') : all;
  return { ...span, suggestions };
}

function globals(doc: Document): Suggestion[] {
  const defined = doc.entities('global');
  const own = Array.from(defined, ([key, { name }]): Suggestion => {
    const global = doc.parser.globals.find({ ...name, key });
    const kind = global?.kind === 'function' ? 'function' : 'global';
    return { kind, text: spell('global', key), detail: global && typeText(global.valueType) };
  });
  const intrinsics = [...INTRINSICS.values()]
    .filter(({ name }) => !defined.has(name))
    .map((intrinsic): Suggestion => {
      const detail = intrinsicSignature(intrinsic).replace(`@${intrinsic.name}`, '');
      const note = `${explainIntrinsic(intrinsic.name)} It needs no declaration.`;
      return { kind: 'function', text: `@${intrinsic.name}`, detail, note };
    });
  return [...own, ...intrinsics];
}

function types(doc: Document): Suggestion[] {
  const named = Array.from(doc.entities('type').keys(), (key) => spell('type', key));
  const all = [...INTEGER_TYPES, ...Object.keys(GLOSSARY.types), ...named];
  return words('type', GLOSSARY.types, all);
}

function attributes(places: string): Suggestion[] {
  const fitting = [...ATTRIBUTES.values()].filter((info) => info.places.includes(places));
  const names = fitting.map(({ name }) => name);
  return words('keyword', GLOSSARY.attributes, names);
}

/** `lead` is the tokens on the line before the word. */
function suggestionsAt(doc: Document, { start }: Span, lead: readonly Token[]): Suggestion[] {
  const section = doc.sectionAt(start);
  const reading = section && doc.functionOf(section);
  const statement = reading && lastFrom(reading.statements, start);
  if (!reading || !statement || start > (reading.close ?? Infinity)) return outsideBody(doc, lead);

  const wanted = reading.scope.wanted.get(start);
  const previous = lead.at(-1);
  const startsLine = !previous || isLabelToken(previous);
  if (isSymbol(previous, '=') || (startsLine && statement.start === start)) {
    return [...words('opcode', GLOSSARY.opcodes), ...keywords('tail')];
  }
  const isPhi = lead.some((token) => isSymbol(token, 'phi'));
  const isInCall = lead.some((token) => isSymbol(token, 'call', 'invoke'));
  if (wanted === LABEL || isSymbol(previous, 'label')) return blocks(reading, isPhi);
  if (wanted) {
    const locals = values(reading, start, isPhi).filter((local) => hasType(local, wanted));
    const rest = isInCall ? attributes('p') : [];
    return [...locals.map(suggestValue), ...constants(wanted), ...rest];
  }
  const modifiers = modifiersAfter(lead);
  if (doc.parser.types.offsets.has(start)) return [...modifiers, ...types(doc)];
  if (modifiers.length > 0) return modifiers;
  // An error earlier in the line kept the parser from getting here.
  const rest = keywords('label', 'to', 'align');
  return [...values(reading, start, isPhi).map(suggestValue), ...rest, ...types(doc)];
}

function outsideBody(doc: Document, lead: readonly Token[]): Suggestion[] {
  if (lead.length === 0) return keywords('define', 'declare', 'attributes', 'target');
  if (isSymbol(lead[0], 'attributes')) return attributes('f');
  if (isLocalToken(lead[0])) return lead.length < 3 ? keywords('type') : types(doc);
  const linkages = words('keyword', GLOSSARY.linkages);
  if (!isSymbol(lead[0], 'define', 'declare')) {
    return [...keywords('global', 'constant', 'zeroinitializer'), ...types(doc), ...linkages];
  }
  const count = (symbol: string): number => lead.filter((token) => isSymbol(token, symbol)).length;
  if (!lead.some(({ kind }) => kind.startsWith('global'))) {
    return [...types(doc), ...linkages, ...attributes('r')];
  }
  if (count('(') === count(')')) return attributes('f');
  return isSymbol(lead.at(-1), '(', ',') ? types(doc) : attributes('p');
}

/** The flags and predicates that may come next, if only flags have followed the opcode. */
function modifiersAfter(lead: readonly Token[]): Suggestion[] {
  const opcode = lead.findLast(({ text }) => !FLAG_KEYWORDS.has(text));
  const info = opcode?.kind === 'symbol' ? OPCODES.get(opcode.text) : undefined;
  if (!info) return [];
  const flags = [...FLAG_KEYWORDS]
    .filter(([name, bits]) => (bits & info.flags) === bits && !lead.some((t) => t.text === name))
    .map(([name]) => name);
  const own = GLOSSARY.after[info.opcode] ?? {};
  return [...words('keyword', own), ...words('keyword', GLOSSARY.flags, flags)];
}

function blocks({ scope }: FunctionReading, mayBeEntry: boolean): Suggestion[] {
  return scope.locals
    .filter((local) => isBlock(local) && (mayBeEntry || !local.block?.isEntry))
    .map(({ key }) => ({ kind: 'block', text: spell('local', key), detail: 'label' }));
}

/** The values whose definitions dominate `offset`, nearest first. A phi may name any value. */
function values(reading: FunctionReading, offset: number, isPhi: boolean): Local[] {
  const { scope, statements } = reading;
  const statement = lastFrom(statements, offset);
  if (!statement) return [];
  const tree = dominatorTree(scope.fn);
  const isAvailable = ({ block, start }: Local): boolean => {
    if (isPhi || !block) return true;
    // Nothing may lead here yet, and then the order of the text is the best guide.
    const isByOrder = block === statement.block || !tree.isReachable(statement.block);
    if (isByOrder) return start < statement.start;
    return tree.isReachable(block) && tree.dominates(block, statement.block);
  };
  return scope.locals.filter((local) => !isBlock(local) && isAvailable(local)).reverse();
}

function hasType({ value }: Local, type: Type): boolean {
  return !value || value.type === type;
}

function suggestValue({ key, value }: Local): Suggestion {
  return { kind: 'value', text: spell('local', key), detail: value && typeText(value.type) };
}

function constants(type: Type): Suggestion[] {
  if (type === I1) return keywords('true', 'false', 'poison');
  if (type.kind === 'pointer') return keywords('null', 'poison');
  const isScalar = type.kind === 'integer' || type.kind === 'float';
  return isScalar ? keywords('poison', 'undef') : keywords('zeroinitializer', 'poison', 'undef');
}
