/** Fixes for names that are defined twice, out of order, or not at all. */
import { findIntrinsic, INTRINSICS, isTargetIntrinsicName } from '../../core/ir/intrinsics';
import { LABEL } from '../../core/ir/types';
import { nearestNames } from '../../core/support/nearest-names';
import { declarationOf } from '../../paste/declarations';
import type { Fix } from '../answers';
import { spell, type Name } from '../names';
import type { Document, FunctionReading } from '../read/document';
import { isBlock, type Key, type Local } from '../read/locals';
import type { Section } from '../read/sections';
import { labelText, renameLocal, renumber } from '../rename';
import { insertion, lineAround, replacement } from '../spans';

export function nameFixes(doc: Document, section: Section, names: readonly Name[]): Fix[] {
  const reading = doc.functionOf(section);
  return names.flatMap((name) => {
    const { space, key, local } = name;
    if (space === 'global' || space === 'type') {
      if (doc.entities(space).has(key)) return [];
      return space === 'global' ? forGlobal(doc, section, name) : forType(doc, name);
    }
    if (space !== 'local' || !reading || name.section !== section) return [];
    if (!local) return forLocal(doc, reading, name);
    const isClash = name.isDefinition && reading.scope.clashes.has(local);
    return isClash ? [forClash(doc, section, reading, local)] : [];
  });
}

function respellings(name: Name, known: Iterable<Key>): Fix[] {
  const spelled = Array.from(known, (key) => spell(name.space, key));
  return nearestNames(spell(name.space, name.key), spelled).map((text) => {
    return { title: `Change to ${text}`, edits: [replacement(name, text)] };
  });
}

function forClash(doc: Document, section: Section, { scope }: FunctionReading, local: Local): Fix {
  if (typeof local.key === 'number') {
    return { title: 'Renumber the values of this function', edits: renumber(doc, section) };
  }
  let suffix = 1;
  while (scope.has(`${local.key}.${suffix}`)) suffix++;
  const key = `${local.key}.${suffix}`;
  const title = `Call it ${spell('local', key)} from here on`;
  return { title, edits: renameLocal(doc, section, local, key) };
}

function forLocal(doc: Document, { scope, close }: FunctionReading, name: Name): Fix[] {
  const wanted = scope.wanted.get(name.start);
  const fits = (local: Local): boolean => {
    const isOwnResult = local.start < name.start && name.start < (scope.ends.get(local) ?? 0);
    if (isOwnResult) return false;
    return wanted && local.value
      ? local.value.type === wanted
      : isBlock(local) === (wanted === LABEL);
  };
  const candidates = scope.locals.filter(fits).map(({ key }) => key);
  const fixes = respellings(name, candidates);
  if (wanted === LABEL && close !== undefined && typeof name.key === 'string') {
    const edits = [insertion(close, `\n${labelText(name.key)}\n  unreachable\n`)];
    fixes.push({ title: `Add the block ${spell('local', name.key)}`, edits });
  }
  if (wanted?.kind === 'pointer' && doc.entities('global').has(name.key)) {
    const text = spell('global', name.key);
    fixes.unshift({ title: `Change to ${text}`, edits: [replacement(name, text)] });
  }
  return fixes;
}

function forGlobal(doc: Document, section: Section, name: Name): Fix[] {
  const written = String(name.key);
  if (findIntrinsic(written) || isTargetIntrinsicName(written)) return [];
  if (written.startsWith('llvm.')) {
    const suffix = /(?:\.(?:[ifp]|(?:nx)?v\d+[ifp])\d+)*$/.exec(written)?.[0] ?? '';
    const overloads = Array.from(INTRINSICS.values(), (intrinsic) =>
      intrinsic.isOverloaded ? intrinsic.name + suffix : intrinsic.name,
    );
    return respellings(name, overloads);
  }
  const fixes = respellings(name, doc.entities('global').keys());
  const pending = doc.parser.globals.pending.get(name.key);
  if (!pending) return fixes;
  const declaration = declarationOf(pending);
  // A number must come before higher ones. Otherwise, below keeps comments by their function.
  const edit =
    typeof name.key === 'number'
      ? insertion(section.start, `${declaration}\n`)
      : insertion(endOfEntity(doc, section), `\n\n${declaration}`);
  return [...fixes, { title: `Add '${declaration}'`, edits: [edit] }];
}

function endOfEntity(doc: Document, section: Section): number {
  const end = section.start + doc.codeIn(section).length;
  return Math.min(lineAround(doc.text, end).end, section.end);
}

function forType(doc: Document, name: Name): Fix[] {
  // Where a type is missing before a value, that value is read as the type.
  if (doc.functionOf(name.section)?.scope.has(name.key)) return [];
  const definition = `${spell('type', name.key)} = type {}`;
  const first = doc.sections.find(({ kind }) => kind !== 'header') ?? name.section;
  const edits = [insertion(first.start, `${definition}\n\n`)];
  const fixes = respellings(name, doc.entities('type').keys());
  return [...fixes, { title: `Add '${definition}'`, edits }];
}
