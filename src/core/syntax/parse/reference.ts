import { textOfBytes } from '../../support/bytes';
import { nameText } from '../names';
import { SyntaxFailure } from './lexer';
import type { Tokens } from './tokens';

/** A name or number as written at one place: `%x`, `@7`. */
export interface Reference {
  /** A string for a name, and a number for a number: `%"7"` is not `%7`. */
  readonly key: string | number;
  readonly start: number;
  readonly end: number;
}

export function readReference(tokens: Tokens): Reference {
  const { kind, start, end } = tokens;
  const isNumber = kind === 'localNumber' || kind === 'globalNumber' || kind === 'labelNumber';
  let key: string | number = tokens.text;
  if (isNumber) key = tokens.shortNumber < 0 ? Number(key) : tokens.shortNumber;
  if (typeof key === 'number' && key >= 2 ** 32) tokens.fail('this number is too large for a name');
  tokens.advance();
  return { key, start, end };
}

export function referenceText(sigil: string, { key }: Reference): string {
  return sigil + (typeof key === 'number' ? key : textOfBytes(nameText(key)));
}

export function failAt({ start, end }: Reference, message: string): never {
  throw new SyntaxFailure(message, start, end);
}

/** The one that comes first in the text. */
export function earliest<T extends { readonly at: Reference }>(all: Iterable<T>): T | undefined {
  let first: T | undefined;
  for (const item of all) if (!first || item.at.start < first.at.start) first = item;
  return first;
}
