/** What each name in the text stands for: its definition, and its other mentions. */
import { textOfBytes } from '../core/support/bytes';
import { referenceText } from '../core/syntax/parse/reference';
import type { Mention, Span } from './answers';
import { keyOf, type Document, type Space } from './read/document';
import type { Key, Local } from './read/locals';
import { isLabelToken, isLocalToken, isSymbol, type Token } from './read/reader';
import type { Section } from './read/sections';
import { lastFrom, spanAt } from './spans';

export interface Name extends Mention {
  readonly space: Space | 'local';
  readonly key: Key;
  /** For a local, its function. Inside a `blockaddress` that is not where the name stands. */
  readonly section: Section;
  readonly local?: Local;
}

const SIGILS = { local: '%', type: '%', global: '@', comdat: '$', node: '!', group: '#' } as const;

/** `%x`, `@"a b"`, `!7` */
export function spell(space: Name['space'], key: Key): string {
  return referenceText(SIGILS[space], { key, start: 0, end: 0 });
}

const SPACES: Partial<Record<Token['kind'], Space>> = {
  global: 'global',
  globalNumber: 'global',
  comdat: 'comdat',
  node: 'node',
  group: 'group',
};

/** The function that is named just before the block in `blockaddress(@f, %block)`. */
function ownerOfBlock(doc: Document, tokens: readonly Token[], index: number): Section | undefined {
  const isOfOther =
    isSymbol(tokens[index - 4], 'blockaddress') || isSymbol(tokens[index - 3], 'uselistorder_bb');
  if (!isOfOther || !isSymbol(tokens[index - 1], ',')) return undefined;
  return doc.entities('global').get(keyOf(tokens[index - 2]))?.section;
}

function entityName(doc: Document, section: Section, token: Token, space: Space): Name {
  const [key, { start, end }] = [keyOf(token), token];
  const isDefinition = doc.entities(space).get(key)?.name.start === start;
  return { space, key, start, end, section, isDefinition };
}

/** `%x` is a type or a local, and `x:` a label or the name of a field. */
function localOrType(doc: Document, section: Section, token: Token): Name | undefined {
  const [key, { start, end }] = [keyOf(token), token];
  const scope = doc.functionOf(section)?.scope;
  const defined = scope && lastFrom(scope.locals, start);
  if (defined?.start === start && defined.isWritten) {
    return { space: 'local', key, start, end, section, local: defined, isDefinition: true };
  }
  if (isLabelToken(token)) return undefined;
  if (!scope || doc.parser.types.offsets.has(start)) return entityName(doc, section, token, 'type');
  const local = scope.resolve(key, start);
  // In the rest of a line with an error, the parser has not said which it is.
  const isType = !local && !scope.wanted.has(start) && doc.entities('type').has(key);
  if (isType) return entityName(doc, section, token, 'type');
  return { space: 'local', key, start, end, section, local, isDefinition: false };
}

/** The names that stand in a section, or only those with this key. */
export function namesIn(doc: Document, section: Section, only?: Key): Name[] {
  const tokens = doc.tokensIn(section);
  return tokens.flatMap((token, index): Name | Name[] => {
    if (token.text === '' || (only !== undefined && keyOf(token) !== only)) return [];
    const space = SPACES[token.kind];
    if (space) return entityName(doc, section, token, space);
    if (!isLocalToken(token) && !isLabelToken(token)) return [];
    const owner = ownerOfBlock(doc, tokens, index);
    if (!owner) return localOrType(doc, section, token) ?? [];
    const [key, { start, end }] = [keyOf(token), token];
    const local = doc.functionOf(owner)?.scope.resolve(key, start);
    return { space: 'local', key, start, end, section: owner, local, isDefinition: false };
  });
}

export function nameAt(doc: Document, offset: number): Name | undefined {
  const section = doc.sectionAt(offset);
  return section && spanAt(namesIn(doc, section), offset);
}

export function definitionOf(doc: Document, { space, key, local }: Name): Span | undefined {
  const found = space === 'local' ? local : doc.entities(space).get(key)?.name;
  return found && { start: found.start, end: found.end };
}

/** Every name that may stand for a local of this function. */
export function localNamesOf(doc: Document, section: Section): Name[] {
  const mayNameBlocks = (other: Section): boolean =>
    other === section || /blockaddress|uselistorder_bb/.test(doc.codeIn(other));
  return doc.sections
    .filter(mayNameBlocks)
    .flatMap((other) => namesIn(doc, other))
    .filter((name) => name.space === 'local' && name.section === section);
}

/** The mentions of what this name stands for, its definition among them, in these sections. */
export function mentionsOf(doc: Document, name: Name, sections = doc.sections): Name[] {
  const { space, key, local, section } = name;
  if (space === 'local') {
    return localNamesOf(doc, section).filter((other) => other.key === key && other.local === local);
  }
  // Most sections need no lexing. With a backslash, though, any name can be spelled.
  const plain = textOfBytes(String(key));
  const mayMention = (code: string): boolean => code.includes(plain) || code.includes('\\');
  return sections
    .filter((other) => mayMention(doc.codeIn(other)))
    .flatMap((other) => namesIn(doc, other, key))
    .filter((other) => other.space === space);
}
