import type { Value } from '../core/ir/values';

/** A list of values reads as "%a, %b and %c". */
export type Mention = Value | readonly Value[] | Reason | string | number | bigint;

/** A sentence about some values. It is put into words only if somebody is listening. */
export interface Reason {
  readonly words: readonly string[];
  readonly mentions: readonly Mention[];
}

/** why`${inst} is never used` */
export function why(words: TemplateStringsArray, ...mentions: Mention[]): Reason {
  return { words, mentions };
}
