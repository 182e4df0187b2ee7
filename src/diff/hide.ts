/** Leaves the clutter out of a listing, for reading only: what remains may not be valid IR. */
import { ATTRIBUTES } from '../core/ir/attribute-table';
import type { Line, Lines } from './listing';

export type Clutter = 'debugInfo' | 'metadata' | 'attributes' | 'comments';

interface Pattern {
  /** Lines to drop. */
  readonly lines: RegExp;
  /** Parts of other lines to drop. */
  readonly parts: string;
}

const STRING = '"[^"]*"';
const NAMES = [...ATTRIBUTES.values()]
  .filter(({ places }) => /[pr]/.test(places))
  .map((a) => a.name);
const ARGUMENTS = String.raw`\((?:[^()]|\([^()]*\))*\)`;

const PATTERNS: Readonly<Record<Clutter, Pattern>> = {
  debugInfo: {
    lines: /^\s*#dbg_|^!\d+ = (distinct )?!(DI|GenericDI)|^!llvm\.dbg\./,
    parts: String.raw`,? !(?:dbg|DIAssignID) !\d+`,
  },
  metadata: { lines: /^!/, parts: String.raw`,? !(?!dbg |DIAssignID )[-\w.$\\]+ !\d+` },
  attributes: {
    lines: /^attributes #|^; Function Attrs:/,
    // The `, align 4` of a load is not an attribute.
    parts: String.raw` #\d+|(?<!,) align \d+| (?!align )(?:${NAMES.join('|')})(?:${ARGUMENTS})?(?=[ ,)])`,
  },
  comments: { lines: /^\s*;/, parts: ' +;.*' },
};

export function hideClutter(section: Lines, hidden: readonly Clutter[]): Lines {
  if (hidden.length === 0) return section;
  const patterns = hidden.map((kind) => PATTERNS[kind]);
  const parts = new RegExp(
    `(${STRING})|${patterns.map((pattern) => pattern.parts).join('|')}`,
    'g',
  );
  const lines = section.lines.flatMap((line): Line[] => {
    if (patterns.some((pattern) => pattern.lines.test(line.text))) return [];
    const text = line.text.replace(parts, '$1');
    return [{ ...line, text, meaning: line.meaning.replace(parts, '$1') }];
  });
  const { definitionOf } = section;
  return { lines: lines.some(({ text }) => text !== '') ? lines : [], definitionOf };
}
