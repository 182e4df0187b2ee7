/** The answer to "does the target refine the source?", as plain data. */
import type { Scenario } from '../interpreter/scenario';

export type Verdict =
  /** It holds for all inputs. */
  | { readonly kind: 'proved'; readonly detail: string }
  /** It holds for every run in which no loop makes more than `turns` turns, or for some `vscale`. */
  | ({ readonly kind: 'bounded'; readonly detail: string; readonly turns?: number } & Unsettled)
  /** No difference on `inputs` inputs, on each of which the source is defined. */
  | ({ readonly kind: 'tested'; readonly detail: string; readonly inputs: number } & Shortfall)
  | { readonly kind: 'counterexample'; readonly detail: string; readonly example: Counterexample }
  | ({ readonly kind: 'unknown'; readonly detail: string } & Shortfall & Unsettled);

interface Unsettled {
  /** Runs that differ, in a way that may or may not be allowed. */
  readonly example?: Counterexample;
}

/** Whether no higher limit could change it. */
export function isSettled(verdict: Verdict): boolean {
  return !('turns' in verdict) && !('ranOut' in verdict && verdict.ranOut);
}

/** The two runs that a verdict shows, if it shows any. */
export function exampleIn(verdict: Verdict): Counterexample | undefined {
  return 'example' in verdict ? verdict.example : undefined;
}

/** What an attempt at a proof came to, where it did not succeed. The detail says so too. */
interface Shortfall {
  /** The proof stopped at one of its limits, so higher ones may help. */
  readonly ranOut?: boolean;
  /** It was proved with the widest integers narrowed to this many bits, and that is all. */
  readonly narrowedTo?: number;
}

/** A line of a counterexample: `%x` and `7`. */
export interface Fact {
  readonly name: string;
  readonly text: string;
}

export interface Side {
  /** The function's name, with its `@`. */
  readonly name: string;
  /** The text of the module that was run, if it is not the one that was given. */
  readonly module?: string;
  /** Runs this side again, exactly. */
  readonly scenario: Scenario;
  /** A line for each outside call, one for how it ends, and one for where any poison came from. */
  readonly story: readonly string[];
}

/** A byte that is part of a pointer is not shown as a number. */
export type ByteView = number | 'undef' | 'poison' | 'pointer';

/** A stretch of one object, as it is at some moments of the two runs. */
export interface ObjectPicture {
  readonly name: string;
  readonly size: number;
  /** The offset of the first byte shown. */
  readonly offset: number;
  /** The arguments that point into it, with their offsets. */
  readonly pointers: readonly { readonly name: string; readonly offset: number }[];
  /** A row without bytes is that of an object that has been freed. */
  readonly rows: readonly { readonly moment: Moment; readonly bytes: readonly ByteView[] }[];
}

export type Moment = 'start' | 'source' | 'target';

export interface Counterexample {
  readonly args: readonly Fact[];
  /** What memory held at the start, where either side reads it. */
  readonly memory: readonly Fact[];
  readonly objects: readonly ObjectPicture[];
  readonly source: Side;
  readonly target: Side;
}

/** The rewrite that a counterexample is due to. */
export interface Blame {
  /** Among all the rewrites of its step, from 1. */
  readonly number: number;
  readonly total: number;
  readonly sentence: string;
  /** The sentence with `*` for its values and numbers: the same wherever this rule applies. */
  readonly pattern: string;
}

/** The verdict on one function, or on what one step of a pipeline did to it. */
export interface Finding {
  /** With its `@`. */
  readonly name: string;
  readonly verdict: Verdict;
  readonly step?: { readonly number: number; readonly text: string; readonly invocation: number };
  readonly blame?: Blame;
}

/** From the best news to the worst. */
export const RANKS: Readonly<Record<Verdict['kind'], number>> = {
  proved: 0,
  bounded: 1,
  tested: 2,
  unknown: 3,
  counterexample: 4,
};

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => RANKS[b.verdict.kind] - RANKS[a.verdict.kind]);
}
