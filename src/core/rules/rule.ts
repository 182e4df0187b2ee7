/** A rule once it has been read. `index.ts` describes the notation. */
import type { Query } from '../analysis/values/query';
import type { Builder } from '../ir/builder';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import type { Compound, Pattern } from '../pattern/pattern';

/** A phrase of a condition, about a subject `v` and perhaps an object `w` that follows it. */
export interface Phrase {
  /**
   * What it says, as a formula. Constants are tested by this, and a proof assumes it. Without one,
   * the phrase only says where a rewrite pays, and the rule must be right whether it holds or not.
   */
  readonly meaning?: string;
  /** How to tell for a value that is no constant, if known bits and `meaning` will not do. */
  readonly test?: (subject: Value, query: Query, object: Value) => boolean;
  /** For a phrase that is about the subject's type alone. */
  readonly ofType?: (type: Type, query: Query) => boolean;
  readonly rulesOut?: 'undef' | 'poison';
  readonly hasObject?: boolean;
}

/** A function of `v` and `w`, such as `log2(C)`. */
export interface RuleFunction {
  /** The formula that it stands for. */
  readonly meaning: string;
  /** A cheaper way to get the same from one value that is no constant. */
  readonly make?: (value: Value, builder: Builder) => Value;
}

export interface Vocabulary {
  /** By their words: `is a power of two`. */
  readonly phrases?: Readonly<Record<string, Phrase>>;
  readonly functions?: Readonly<Record<string, RuleFunction>>;
}

export type Condition =
  | { readonly kind: 'comparison'; readonly formula: Pattern }
  | { readonly kind: 'one use'; readonly subject: Pattern }
  | { readonly kind: 'has flag'; readonly part: Compound; readonly flag: number }
  | { readonly kind: 'implies flag'; readonly operation: Compound; readonly flag: number }
  | PhraseCondition
  | { readonly kind: 'either'; readonly options: readonly Condition[] }
  | { readonly kind: 'unless'; readonly condition: Condition };

export interface PhraseCondition {
  readonly kind: 'phrase';
  readonly phrase: Phrase;
  readonly subject: Pattern;
  readonly object: Pattern | undefined;
  readonly isNegated: boolean;
  /** The phrase's formula, about this subject and object. */
  readonly meaning: Pattern | undefined;
}

/** A flag that a new instruction has only sometimes. */
export interface OptionalFlag {
  readonly flag: number;
  /** Those bits of `flag` that all these matched operations have. */
  readonly carriers?: readonly Compound[];
  readonly conditions?: readonly Condition[];
}

/** What is written about an operation on the right side, beyond its formula. */
export interface Marks {
  optionalFlags: OptionalFlag[];
  /** Whether it takes the fast-math flags of `it`. */
  takesFastMath: boolean;
  isInPlace: boolean;
  /** The type of a cast's result, or a pattern that has that type. */
  to?: Type | Pattern;
  /** For a function of the vocabulary that has its own way to be made. */
  make?: RuleFunction['make'];
  /** The operand that `make` is given. */
  argument?: Pattern;
}

export interface Rule {
  /** As the user reads it: on one line, with any placeholders filled in. */
  readonly text: string;
  /** Its first line as it is written, by which it is found in its file. */
  readonly source: string;
  readonly left: Compound;
  readonly right: Pattern;
  /** Those of `where`, in order. */
  readonly definitions: ReadonlyMap<string, Pattern>;
  readonly conditions: readonly Condition[];
  /** By the index of the operation. */
  readonly marks: ReadonlyMap<number, Marks>;
  /** The parts of the left side that each name stands for. */
  readonly names: ReadonlyMap<string, readonly Pattern[]>;
  /** Each later part that has a name, with the first of that name. */
  readonly repeats: readonly (readonly [Pattern, Pattern])[];
}
