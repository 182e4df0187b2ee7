/** What passes said, as plain data. */
import type { EditKind } from '../core/ir/listeners';
import type { Value } from '../core/ir/values';
import type { ValueLabels } from '../core/syntax/value-labels';
import type { Ledger, Mention, Reason } from '../passes/reason';

/** A piece of a sentence. One that names a value has its id, which leads to its line. */
export interface Phrase {
  readonly text: string;
  readonly valueId?: number;
  /** For a rule: its line, as it is written in the pass's source. */
  readonly source?: string;
}

export interface RecordedEdit {
  readonly kind: Exclude<EditKind, 'described'> | 'copied';
  readonly valueId: number;
  /** What took over its uses, or what stands for it in the function that it was copied to. */
  readonly replacementId?: number;
}

export interface Remark {
  readonly kind: 'rewrite' | 'missed' | 'note' | 'output';
  /** 0 for a remark about the module as a whole. */
  readonly functionId: number;
  /** The other functions that a rewrite edited. */
  readonly otherFunctionIds?: readonly number[];
  readonly phrases: readonly Phrase[];
  readonly ledgers?: readonly Ledger<string>[];
  /** What a rewrite did, in order. */
  readonly edits: readonly RecordedEdit[];
}

const MAX_LIST_LENGTH = 6;

export function phrasesOf({ words, mentions, source }: Reason, labels: ValueLabels): Phrase[] {
  if (source !== undefined) return [{ text: words[0], source }];
  const phrases = words.flatMap((written, index) => {
    // A long sentence is wrapped in the source.
    const text = written.replaceAll(/\n\s*/g, ' ');
    return index < mentions.length
      ? [{ text }, ...mentionPhrases(mentions[index], labels)]
      : { text };
  });
  return phrases.filter(({ text }) => text !== '');
}

function mentionPhrases(mention: Mention, labels: ValueLabels): Phrase[] {
  if (typeof mention !== 'object') return [{ text: String(mention) }];
  if ('words' in mention) return phrasesOf(mention, labels);
  const values: readonly Value[] = 'kind' in mention ? [mention] : mention;
  const items: Phrase[] = values
    .slice(0, MAX_LIST_LENGTH)
    .map((value) => ({ text: labels.of(value), valueId: value.id }));
  if (values.length > MAX_LIST_LENGTH)
    items.push({ text: `${values.length - MAX_LIST_LENGTH} more` });
  return items.flatMap((item, index) => {
    if (index === 0) return item;
    return [{ text: index === items.length - 1 ? ' and ' : ', ' }, item];
  });
}

export function ledgersOf({ ledgers }: Reason, labels: ValueLabels): Remark['ledgers'] {
  return ledgers?.map((ledger) => {
    const lines = ledger.lines.map(({ label, amount }) => {
      return { label: sentenceOf(phrasesOf(label, labels)), amount };
    });
    return { ...ledger, lines };
  });
}

export function sentenceOf(phrases: readonly Phrase[]): string {
  return phrases.map(({ text }) => text).join('');
}

/** The ids of the values that it is about: those that it names, and then those that it edited. */
export function subjectsOf({ phrases, edits }: Remark): number[] {
  return [...phrases, ...edits].flatMap(({ valueId }) => valueId ?? []);
}
