import type { Value } from '../core/ir/values';

/** A list of values reads as "%a, %b and %c". */
export type Mention = Value | readonly Value[] | Reason | string | number | bigint;

/** A sentence about some values. It is put into words only if somebody is listening. */
export interface Reason {
  readonly words: readonly string[];
  readonly mentions: readonly Mention[];
  /** @internal For the text of a rule: its line, as it is written in the pass's source. */
  readonly source?: string;
  /** @internal The sums behind a decision, item by item. */
  readonly ledgers?: readonly Ledger[];
}

/** @internal */
export interface Ledger<Label = Reason> {
  readonly title: string;
  readonly lines: readonly { readonly label: Label; readonly amount: number }[];
  readonly total?: number;
}

/** why`${inst} is never used` */
export function why(words: TemplateStringsArray, ...mentions: Mention[]): Reason {
  return { words, mentions };
}
