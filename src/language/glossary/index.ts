/** Explains a keyword. Some mean different things in different places, such as `ult` and `weak`. */
import { OPCODES } from '../../core/ir/opcodes';
import { counted } from '../../core/support/words';
import { isSymbol, type Token } from '../read/reader';
import { ATTRIBUTE_NOTES, CAPTURE_NOTES, FLOAT_CLASS_NOTES, MEMORY_NOTES } from './attributes';
import { CONVENTION_NOTES } from './calling-conventions';
import * as instructions from './instructions';
import { INTRINSIC_NOTES } from './intrinsics';
import { KEYWORD_NOTES, LINKAGE_NOTES, TYPE_NOTES } from './keywords';

export type Glossary = Readonly<Record<string, string>>;

/** The words that an opcode takes before its operands. */
const AFTER: Readonly<Partial<Record<string, Glossary>>> = {
  icmp: instructions.INTEGER_PREDICATE_NOTES,
  fcmp: instructions.FLOAT_PREDICATE_NOTES,
  atomicrmw: instructions.ATOMIC_OPERATION_NOTES,
};

/** The words in the parentheses of an attribute. */
const INSIDE = new Map([
  ['memory', MEMORY_NOTES],
  ['captures', CAPTURE_NOTES],
  ['nofpclass', FLOAT_CLASS_NOTES],
]);

export const GLOSSARY = {
  opcodes: instructions.OPCODE_NOTES,
  flags: instructions.FLAG_NOTES,
  attributes: ATTRIBUTE_NOTES,
  types: TYPE_NOTES,
  linkages: LINKAGE_NOTES,
  keywords: KEYWORD_NOTES,
  after: AFTER,
};

const ANYWHERE: readonly Glossary[] = [
  instructions.OPCODE_NOTES,
  ATTRIBUTE_NOTES,
  TYPE_NOTES,
  LINKAGE_NOTES,
  KEYWORD_NOTES,
  CONVENTION_NOTES,
  instructions.ORDERING_NOTES,
  instructions.FLAG_NOTES,
];

export const ALL_WORDS: ReadonlySet<string> = new Set(
  [...ANYWHERE, ...Object.values(AFTER)].flatMap((glossary) => Object.keys(glossary ?? {})),
);

/** Markdown about an intrinsic, which is named without the types of an overload. */
export function explainIntrinsic(name: string): string {
  const note = INTRINSIC_NOTES[name.slice('llvm.'.length)];
  return note ?? 'An intrinsic: LLVM itself defines what a call of it does.';
}

/** The glossaries that the tokens before `index` call for. */
function inContext(tokens: readonly Token[], index: number): (Glossary | undefined)[] {
  const before = tokens.slice(0, index);
  const bracket = before.findLastIndex((token) => isSymbol(token, '(', ')'));
  const inside = isSymbol(before[bracket], '(') && INSIDE.get(before[bracket - 1]?.text);
  if (inside) return [inside];
  const head = before.findLast(({ text }) => !Object.hasOwn(GLOSSARY.flags, text));
  return head?.kind === 'symbol' && OPCODES.has(head.text)
    ? [AFTER[head.text], GLOSSARY.flags]
    : [];
}

/** Markdown about the token at `index`. */
export function explain(tokens: readonly Token[], index: number): string | undefined {
  const { kind, text } = tokens[index];
  // To the lexer, the `argmem:` of `memory(argmem: read)` is a label.
  if (kind !== 'symbol' && kind !== 'label') return undefined;
  if (/^i[1-9]\d{0,6}$/.test(text)) {
    const bits = counted(Number(text.slice(1)), 'bit');
    const sign = 'It has no sign: each operation says how to read it.';
    return `**${text}**: An integer of ${bits}. ${sign}`;
  }
  const glossaries = [...inContext(tokens, index), ...(kind === 'symbol' ? ANYWHERE : [])];
  const note = glossaries.find((glossary) => glossary && Object.hasOwn(glossary, text))?.[text];
  return note && `**${text}**: ${note}`;
}
