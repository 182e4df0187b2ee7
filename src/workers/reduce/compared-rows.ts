/** Lines up a reduced module with its original. They share no ids, so names have to serve. */
import { alignLines, alignSections, kindOf } from '../../diff/align';
import { plainLines, type Listing } from '../../diff/listing';
import type { Cell, LineRow } from '../engine/protocol';

const DEFINITION = /^(define [^@\n]*@.*\n(?:.*\n)*?\}\n)/m;

/** Each is compared with every function of the original. */
const MAX_RENAMED = 20;

type Parts = ReadonlyMap<string, readonly string[]>;

/** What tells a line from the others: the name it defines, or else its words without numbers. */
function identityOf(line: string): string {
  const named = /^\s*([%@]?[A-Za-z_.$"][^ ]*)(?: =|:)/.exec(line) ?? /^(define) /.exec(line);
  return named?.[1] ?? line.replace(/\d+/g, '');
}

/** What is left of a line without its names and constants: `%q = sdiv i32 %a, 3` is `sdiv i32`. */
function shapeOf(line: string): string {
  return /^\s*(?:%\S+ = )?(define|[a-z][^%@,(]*?(?= [-\d%@]|[,(]|$)|\S*)/.exec(line)?.[1] ?? '';
}

/** The functions by their names, and what lies between them. */
function partsOf(text: string): Parts {
  const nameOf = (part: string): string => /^define [^@]*(@[^(]*)/.exec(part)?.[1] ?? '';
  const parts = text.split(DEFINITION);
  return new Map(
    parts.map((part, index) => {
      const gap = index === 0 ? 'top' : `above ${nameOf(parts[index + 1] ?? '')}`;
      return [index % 2 === 1 ? nameOf(part) : gap, part.split('\n').slice(0, -1)];
    }),
  );
}

/** Tidying renames functions. Each is taken to come from the one that has its rarest shapes. */
function originalNames(before: Parts, after: Parts): Map<string, string> {
  const onlyIn = (own: Parts, other: Parts): [string, Set<string>][] =>
    [...own]
      .filter(([name]) => name.startsWith('@') && !other.has(name))
      .map(([name, lines]) => [name, new Set(lines.map(shapeOf))]);
  const names = new Map<string, string>();
  const renamed = onlyIn(after, before);
  const gone = new Map(renamed.length > 0 ? onlyIn(before, after) : []);
  for (const [name, shapes] of renamed.slice(0, MAX_RENAMED)) {
    const holders = (shape: string): number =>
      [...gone.values()].filter((own) => own.has(shape)).length;
    const weights = Array.from(shapes, (shape) => ({ shape, weight: 1 / holders(shape) }));
    let best = { original: '', shared: 0 };
    for (const [original, others] of gone) {
      const shared = weights.reduce(
        (sum, { shape, weight }) => sum + (others.has(shape) ? weight : 0),
        0,
      );
      if (shared > best.shared) best = { original, shared };
    }
    if (gone.delete(best.original)) names.set(name, best.original);
  }
  return names;
}

function listingsOf(beforeText: string, afterText: string): [Listing, Listing] {
  const [before, after] = [beforeText, afterText].map(partsOf);
  const originals = originalNames(before, after);
  const isRenamed = new Set(originals.values());
  const listingOf = (parts: Parts): Listing =>
    Array.from(parts, ([own, texts]) => {
      const name = originals.get(own) ?? own;
      const lines = plainLines(texts, isRenamed.has(name) ? shapeOf : identityOf);
      return { name, lines: lines.map((line) => ({ ...line, meaning: line.text })) };
    });
  return [listingOf(before), listingOf(after)];
}

export function compareTexts(before: string, after: string): LineRow[] {
  const numbers = { before: 0, after: 0 };
  return alignSections(...listingsOf(before, after))
    .flatMap((sections) => alignLines(sections, 'identity'))
    .map((pair) => {
      const cell = (side: 'before' | 'after'): Cell | undefined => {
        const line = pair[side];
        return line && { number: ++numbers[side], text: line.text, ids: [] };
      };
      const kind = kindOf(pair);
      return { kind, section: '', before: cell('before'), after: cell('after'), causes: [] };
    });
}
