/** Renames a value, a block, a global, a type or a comdat, wherever it is mentioned. */
import { MAX_LOCAL_NAME_LENGTH } from '../core/ir/edit';
import { bytesOfText, unescapeBytes } from '../core/support/bytes';
import { NAME } from '../paste/recognize';
import type { Edit, Refusal, Span } from './answers';
import { localNamesOf, mentionsOf, nameAt, spell, type Name } from './names';
import type { Document } from './read/document';
import { isBlock, type Key, type Local } from './read/locals';
import { isSymbol } from './read/reader';
import type { Section } from './read/sections';
import { insertion, lineAround, replacement } from './spans';

const isIntrinsicName = (key: Key): boolean => String(key).startsWith('llvm.');

function renamableAt(doc: Document, offset: number): Name | Refusal {
  const name = nameAt(doc, offset);
  if (!name || name.space === 'node' || name.space === 'group') {
    return { refusal: 'Only a value, a block, a global, a type or a comdat can be renamed.' };
  }
  if (name.space === 'global' && isIntrinsicName(name.key)) {
    return { refusal: 'LLVM knows this global by its name, so it cannot have another.' };
  }
  return name;
}

/** The name that would be renamed, and the text to start from, which has no sigil. */
export function prepareRename(doc: Document, offset: number): Edit | Refusal {
  const name = renamableAt(doc, offset);
  return 'refusal' in name ? name : replacement(name, spell(name.space, name.key).slice(1));
}

/** `typed` may have a sigil and quotes, or neither: they are added where they are needed. */
export function rename(doc: Document, offset: number, typed: string): Edit[] | Refusal {
  const name = renamableAt(doc, offset);
  if ('refusal' in name) return name;
  const bare = typed.trim().replace(name.space === 'comdat' ? /^\$/ : /^[%@]/, '');
  if (typeof name.key === 'number' && bare === String(name.key)) return [];
  const key = /^"[^"]*"$/.test(bare) ? unescapeBytes(bare.slice(1, -1)) : bytesOfText(bare);
  if (key === name.key) return [];
  const refusal = /^\d+$/.test(bare)
    ? 'Numbers go by position: choose a name that is not a number.'
    : objection(doc, name, key);
  if (refusal) return { refusal };

  if (name.local) return renameLocal(doc, name.section, name.local, key);
  const edits = mentionsOf(doc, name).map((other) => replacement(other, spell(name.space, key)));
  return [...edits, ...spelledOutComdat(doc, name, key)];
}

function objection(doc: Document, { space, section }: Name, key: string): string | undefined {
  if (key === '') return 'A name cannot be empty.';
  if (key.includes('\0')) return 'A name cannot contain a zero byte.';
  if (space === 'global' && isIntrinsicName(key)) {
    return "Names that start with 'llvm.' are LLVM's.";
  }
  if (space === 'local' && key.length > MAX_LOCAL_NAME_LENGTH) {
    return `A local name can be at most ${MAX_LOCAL_NAME_LENGTH} bytes long.`;
  }
  const taken = space === 'local' ? doc.functionOf(section)?.scope : doc.entities(space);
  const place = space === 'local' ? 'function' : 'module';
  return taken?.has(key) ? `This ${place} already has a ${spell(space, key)}.` : undefined;
}

/** A bare `comdat` means the one named like its global, which stops being so if either changes. */
function spelledOutComdat(doc: Document, { space, key }: Name, newKey: Key): Edit[] {
  const owner = space === 'global' || space === 'comdat' ? doc.entities('global').get(key) : null;
  const tokens = owner ? doc.tokensIn(owner.section) : [];
  const comdat = spell('comdat', space === 'comdat' ? newKey : key);
  return tokens
    .filter((token, index) => isSymbol(token, 'comdat') && !isSymbol(tokens[index + 1], '('))
    .map((token) => insertion(token.end, `(${comdat})`));
}

export function renameLocal(doc: Document, section: Section, local: Local, key: Key): Edit[] {
  return rekey(doc, section, (other) => {
    if (other === local) return key;
    // Taking a number out of the count moves those that are not written.
    return other.isWritten ? other.key : undefined;
  });
}

/** Numbers the unnamed locals from 0, as LLVM would print them. */
export function renumber(doc: Document, section: Section): Edit[] {
  return rekey(doc, section, ({ key }) => (typeof key === 'string' ? key : undefined));
}

/** Gives each local the key that `choose` picks, or if it picks none, the next number. */
function rekey(doc: Document, section: Section, choose: (local: Local) => Key | undefined): Edit[] {
  const scope = doc.functionOf(section)?.scope;
  const changed = new Map<Local | undefined, Key>();
  const edits: Edit[] = [];
  let count = 0;
  for (const local of scope?.locals ?? []) {
    const key = choose(local) ?? count;
    if (typeof key === 'number') count = Math.max(count, key + 1);
    if (key !== local.key) changed.set(local, key);
    if (!local.isWritten && typeof key === 'string') edits.push(writeName(doc, local, key));
  }
  for (const name of localNamesOf(doc, section)) {
    const key = changed.get(name.local);
    if (key === undefined) continue;
    const isLabel = doc.code[name.end - 1] === ':';
    edits.push(replacement(name, isLabel ? labelText(key) : spell('local', key)));
  }
  const blocks = new Map<string, string>();
  for (const [local, key] of changed) {
    if (local && isBlock(local)) blocks.set(spell('local', local.key), spell('local', key));
  }
  return [...edits, ...inPredecessorComments(doc, section, blocks)];
}

export function labelText(key: Key): string {
  return `${spell('local', key).slice(1)}:`;
}

/** Writes a name at a definition that had none. */
function writeName(doc: Document, local: Local, key: Key): Edit {
  if (local.value?.kind === 'argument') return insertion(local.start, ` ${spell('local', key)}`);
  if (!isBlock(local)) return insertion(local.start, `${spell('local', key)} = `);
  const { start } = lineAround(doc.text, local.start);
  const startsLine = doc.codeIn({ start, end: local.start }) === '';
  return insertion(startsLine ? start : local.start, `${labelText(key)}\n`);
}

/** LLVM lists a block's predecessors in a comment on its label, which should stay true. */
function inPredecessorComments(doc: Document, span: Span, blocks: Map<string, string>): Edit[] {
  const edits: Edit[] = [];
  for (const comment of doc.text.slice(span.start, span.end).matchAll(/; preds = .*/g)) {
    const from = span.start + comment.index;
    if (doc.code[from] !== ' ') continue;
    for (const { 0: old, index } of comment[0].matchAll(new RegExp(`%${NAME}`, 'g'))) {
      const text = blocks.get(old);
      if (text) edits.push({ start: from + index, end: from + index + old.length, text });
    }
  }
  return edits;
}
