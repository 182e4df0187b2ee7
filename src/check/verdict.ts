/** The answer to "does the target refine the source?", as plain data. */
import type { OutcomeView } from '../interpreter/inspect';
import type { Scenario } from '../interpreter/scenario';

export type Verdict =
  /** It holds for all inputs. */
  | { readonly kind: 'proved'; readonly detail: string }
  /** No difference on `inputs` inputs, on each of which the source is defined. */
  | { readonly kind: 'tested'; readonly detail: string; readonly inputs: number }
  | { readonly kind: 'counterexample'; readonly detail: string; readonly example: Counterexample }
  | { readonly kind: 'unknown'; readonly detail: string };

/** A line of a counterexample: `%x` and `7`. */
export interface Fact {
  readonly name: string;
  readonly text: string;
}

export interface Side {
  /** Runs this side again, exactly. */
  readonly scenario: Scenario;
  readonly outcome: OutcomeView;
  /** Its outside calls and volatile accesses, with what each gave. */
  readonly events: readonly string[];
}

export interface Counterexample {
  readonly args: readonly Fact[];
  /** What memory held at the start, where either side reads it. */
  readonly memory: readonly Fact[];
  readonly source: Side;
  readonly target: Side;
}

/** From the best news to the worst. */
const ORDER: readonly Verdict['kind'][] = ['proved', 'tested', 'unknown', 'counterexample'];

/** The first of those with the worst verdict. It stands for all: a chain is its weakest link. */
export function weakest<T extends { readonly verdict: Verdict }>(all: readonly T[]): T | undefined {
  const rank = ({ verdict }: T): number => ORDER.indexOf(verdict.kind);
  return all.toSorted((a, b) => rank(b) - rank(a))[0];
}
