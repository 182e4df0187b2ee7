/** The shape of a module, for the outline and for folding. Neither needs a body to be parsed. */
import { NAME } from '../paste/recognize';
import type { ItemKind, OutlineItem, Span } from './answers';
import { spell } from './names';
import type { Document } from './read/document';
import type { Section } from './read/sections';

/** In a module with more blocks than this, the outline and the folds stop at functions. */
const MAX_BLOCKS = 4000;

const LABEL = new RegExp(String.raw`^([ \t]*)(${NAME}):`, 'gm');

/** A span without the blanks and comments at its end. */
function trimmed(doc: Document, span: Span): Span {
  return { start: span.start, end: span.start + doc.codeIn(span).length };
}

function blocksOf(doc: Document, section: Section): OutlineItem[] {
  if (section.kind !== 'define') return [];
  const code = doc.codeIn(section).replace(/\}$/, '');
  const labels = Array.from(code.matchAll(LABEL), ({ 1: indent, 2: name, index }) => {
    const start = section.start + index + indent.length;
    return { name, nameSpan: { start, end: start + name.length } };
  });
  return labels.map(({ name, nameSpan }, index) => {
    const end = labels.at(index + 1)?.nameSpan.start ?? section.start + code.length;
    const span = trimmed(doc, { start: nameSpan.start, end });
    return { ...span, kind: 'block', name: `%${name}`, nameSpan, children: [] };
  });
}

export function outline(doc: Document): OutlineItem[] {
  const items = (['type', 'global'] as const).flatMap((space) =>
    Array.from(doc.entities(space), ([key, { section, name }]): OutlineItem => {
      const isFunction = section.kind === 'define' || section.kind === 'declare';
      const kind: ItemKind = isFunction ? 'function' : space;
      const nameSpan = { start: name.start, end: name.end };
      const children = blocksOf(doc, section);
      return { ...trimmed(doc, section), kind, name: spell(space, key), nameSpan, children };
    }),
  );
  items.sort((a, b) => a.start - b.start);
  const blockCount = items.reduce((count, { children }) => count + children.length, 0);
  return blockCount > MAX_BLOCKS ? items.map((item) => ({ ...item, children: [] })) : items;
}

/** Functions, blocks, runs of metadata or attribute groups, and runs of comment lines. */
export function folds(doc: Document): Span[] {
  const runs: Span[] = [];
  doc.sections.forEach((section, index) => {
    if (section.kind !== 'metadata' && section.kind !== 'attributes') return;
    const earlier = doc.sections[index - 1]?.kind === section.kind ? runs.pop() : undefined;
    runs.push({ start: (earlier ?? section).start, end: section.end });
  });
  const items = outline(doc).flatMap((item) => [item, ...item.children]);
  const comments = Array.from(
    doc.text.matchAll(/^[ \t]*;.*(?:\r?\n[ \t]*;.*){2,2000}/gm),
    (run) => {
      return { start: run.index, end: run.index + run[0].length };
    },
  );
  return [...items, ...runs.map((run) => trimmed(doc, run)), ...comments.slice(0, MAX_BLOCKS)]
    .filter(({ start, end }) => doc.text.slice(start, end).includes('\n'))
    .map(({ start, end }) => ({ start, end }));
}
