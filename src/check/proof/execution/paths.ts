/** Where control flow joins: when the join is reached, and how to tell which way was taken. */
import { allOf, and, conjuncts, ite, not, or } from '../terms/logic';
import type { Term } from '../terms/term';

/** A tree of decisions whose leaves are the numbers of the ways. */
type Decision = number | { readonly tests: readonly Test[]; readonly otherwise: number };

interface Test {
  readonly condition: Term;
  readonly decision: Decision;
}

interface Way {
  readonly number: number;
  readonly literals: Set<Term>;
}

export class Join {
  readonly reached: Term;
  private readonly decision: Decision;

  /** No two of the conditions hold together. */
  constructor(conditions: readonly Term[]) {
    const ways = conditions.map((condition, number) => ({
      number,
      literals: new Set(conjuncts(condition)),
    }));
    [this.decision, this.reached] = decide(ways);
  }

  /** The value that came along the way that was taken. */
  merge<T>(values: readonly T[], choose: (condition: Term, a: T, b: T) => T): T {
    const valueOf = (decision: Decision): T => {
      if (typeof decision === 'number') return values[decision];
      return decision.tests.reduceRight(
        (rest, test) => choose(test.condition, valueOf(test.decision), rest),
        values[decision.otherwise],
      );
    };
    return valueOf(this.decision);
  }
}

/**
 * Splits the ways by the branch that parted them, so that `p ∧ c` and `p ∧ ¬c` join as `p`, and a
 * phi becomes the same term as a `select` on `c`. It recurses only into the smaller half.
 */
function decide(all: readonly Way[]): [Decision, Term] {
  const tests: Test[] = [];
  const wrappers: ((rest: Term) => Term)[] = [];
  let ways = all;
  while (ways.length > 1) {
    const shared = allOf(takeShared(ways));
    const [first, ...others] = ways;
    const fork = [...first.literals].find((literal) => {
      const opposite = not(literal);
      return others.every(({ literals }) => literals.has(literal) || implied(literals, opposite));
    });
    if (!fork) {
      const condition = allOf([...first.literals]);
      tests.push({ condition, decision: first.number });
      wrappers.push((rest) => and(shared, or(condition, rest)));
      ways = others;
      continue;
    }
    const [yes, no] = [true, false].map((side) =>
      ways.filter(({ literals }) => literals.has(fork) === side),
    );
    for (const { literals } of yes) literals.delete(fork);
    for (const { literals } of no) for (const part of conjuncts(not(fork))) literals.delete(part);
    const [condition, smaller, larger] =
      yes.length <= no.length ? [fork, yes, no] : [not(fork), no, yes];
    const [decision, reached] = decide(smaller);
    tests.push({ condition, decision });
    wrappers.push((rest) => and(shared, ite(condition, reached, rest)));
    ways = larger;
  }
  const [{ number, literals }] = ways;
  const reached = wrappers.reduceRight((rest, wrap) => wrap(rest), allOf([...literals]));
  return [tests.length === 0 ? number : { tests, otherwise: number }, reached];
}

function implied(literals: ReadonlySet<Term>, condition: Term): boolean {
  return conjuncts(condition).every((part) => literals.has(part));
}

function takeShared(ways: readonly Way[]): Term[] {
  const shared = [...ways[0].literals].filter((one) =>
    ways.every(({ literals }) => literals.has(one)),
  );
  for (const { literals } of ways) for (const one of shared) literals.delete(one);
  return shared;
}
