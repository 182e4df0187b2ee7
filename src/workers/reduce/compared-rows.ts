/** Lines up a reduced module with its original. They share no ids, so names have to serve. */
import { alignLines, alignSections, kindOf } from '../../diff/align';
import { plainLines, type Listing } from '../../diff/listing';
import type { Cell, LineRow } from '../engine/protocol';

const DEFINITION = /^(define [^@\n]*@.*\n(?:.*\n)*?\}\n)/m;

/** What tells a line from the others: the name it defines, or else its words without numbers. */
function identityOf(line: string): string {
  const named = /^\s*([%@]?[A-Za-z_.$"][^ ]*)(?: =|:)/.exec(line) ?? /^(define) /.exec(line);
  return named?.[1] ?? line.replace(/\d+/g, '');
}

function listingOf(text: string): Listing {
  const nameOf = (part: string): string => /^define [^@]*(@[^(]*)/.exec(part)?.[1] ?? '';
  const parts = text.split(DEFINITION);
  return parts.map((part, index) => {
    // What lies between functions is named after the function below it.
    const name = index % 2 === 1 ? nameOf(part) : `above ${nameOf(parts[index + 1] ?? '')}`;
    const lines = plainLines(part.split('\n').slice(0, -1), identityOf);
    return { name, lines: lines.map((line) => ({ ...line, meaning: line.text })) };
  });
}

export function compareTexts(before: string, after: string): LineRow[] {
  const numbers = { before: 0, after: 0 };
  return alignSections(listingOf(before), listingOf(after))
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
