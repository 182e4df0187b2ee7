/**
 * A stack of linear inequalities over the integers, and Fourier-Motzkin elimination to tell whether
 * they contradict each other. To eliminate `y`, add each upper bound of it to each lower bound:
 *
 *   x - y <= -1  and  y - z <= 0    give    x - z <= -1
 *
 * When no variable is left, a row such as `0 <= -1` shows that there is no solution.
 */
import type { Value } from '../../../core/ir/values';
import { fitsSigned } from '../../../core/numeric/integer';
import { spendFuel } from '../../../core/support/fuel';
import { addTo } from '../../../core/support/lists';

/** The factor of each variable. None is 0. */
export type Terms = ReadonlyMap<Value, bigint>;

/** The sum of the terms is at most `bound`. */
export interface Row<Source> {
  readonly terms: Terms;
  readonly bound: bigint;
  /** The facts that it was derived from. */
  readonly sources: readonly Source[];
}

/** Each elimination can square the number of rows. */
const MAX_DERIVED_ROWS = 500;
/** LLVM computes in 64 bits, and gives up where a number does not fit. */
export const NUMBER_WIDTH = 64;

/** `a * m + b * n` */
export function combine(a: Terms, m: bigint, b: Terms, n: bigint): Terms {
  const sum = new Map<Value, bigint>();
  for (const [variable, factor] of a) sum.set(variable, factor * m);
  for (const [variable, factor] of b) sum.set(variable, (sum.get(variable) ?? 0n) + factor * n);
  for (const [variable, factor] of sum) if (factor === 0n) sum.delete(variable);
  return sum;
}

export function fits({ terms, bound }: Pick<Row<unknown>, 'terms' | 'bound'>): boolean {
  return [bound, ...terms.values()].every((number) => fitsSigned(number, NUMBER_WIDTH));
}

export class LinearSystem<Source> {
  private readonly rows: Row<Source>[] = [];
  private readonly rowsWith = new Map<Value, Row<Source>[]>();
  /** Greater for a variable that came later. */
  private readonly ranks = new Map<Value, number>();
  /** With how many rows there first was no solution, and why. Code under such facts never runs. */
  private absurdity: { readonly size: number; readonly sources: readonly Source[] } | undefined;

  get size(): number {
    return this.rows.length;
  }

  mentions(variable: Value): boolean {
    return this.ranks.has(variable);
  }

  push(row: Row<Source>): void {
    if (row.terms.size === 0) return;
    // Whatever the others are, a new variable can be chosen to satisfy its one row.
    const isFree = [...row.terms.keys()].some((variable) => !this.mentions(variable));
    const sources = isFree || this.absurdity ? undefined : this.contradiction([row]);
    this.rows.push(row);
    if (sources) this.absurdity = { size: this.size, sources };
    for (const variable of row.terms.keys()) {
      if (!this.mentions(variable)) this.ranks.set(variable, this.ranks.size);
      addTo(this.rowsWith, variable, row);
    }
  }

  /** Forgets the latest rows. */
  shrinkTo(size: number): void {
    if (size < (this.absurdity?.size ?? 0)) this.absurdity = undefined;
    for (const variable of this.rows.splice(size).flatMap(({ terms }) => [...terms.keys()])) {
      const rows = this.rowsWith.get(variable);
      rows?.pop();
      if (rows?.length === 0) this.ranks.delete(variable);
    }
  }

  /** The facts that prove the row, if some do: with its opposite, they have no solution. */
  proofOf(
    { terms, bound }: Row<Source>,
    given: readonly Row<Source>[],
  ): readonly Source[] | undefined {
    if (terms.size === 0) return bound >= 0n ? [] : undefined;
    const opposite = { terms: combine(terms, -1n, terms, 0n), bound: -bound - 1n, sources: [] };
    if (!fits(opposite)) return undefined;
    return this.absurdity?.sources ?? this.contradiction([opposite, ...given]);
  }

  /** These rows, and all that are linked to them by shared variables. */
  relatedRows(first: readonly Row<Source>[]): Row<Source>[] {
    const rows = new Set(first);
    const variables = new Set<Value>();
    for (const { terms } of rows) {
      for (const variable of terms.keys()) {
        if (variables.has(variable)) continue;
        variables.add(variable);
        for (const row of this.rowsWith.get(variable) ?? []) rows.add(row);
      }
    }
    return [...rows];
  }

  private contradiction(added: readonly Row<Source>[]): readonly Source[] | undefined {
    // A row waits with its latest variable, since those are eliminated first.
    const waiting = new Map<Value | undefined, Row<Source>[]>();
    const rank = (variable: Value): number => this.ranks.get(variable) ?? Infinity;
    const enqueue = (row: Row<Source>): void => {
      let latest: Value | undefined;
      for (const variable of row.terms.keys()) {
        if (!latest || rank(variable) > rank(latest)) latest = variable;
      }
      addTo(waiting, latest, row);
    };
    const related = this.relatedRows(added);
    related.forEach(enqueue);
    let count = related.length;
    const variables = new Set(related.flatMap(({ terms }) => [...terms.keys()]));
    for (const variable of [...variables].sort((a, b) => rank(b) - rank(a))) {
      const rows = waiting.get(variable) ?? [];
      count -= rows.length;
      const derived = eliminate(variable, rows, MAX_DERIVED_ROWS - count);
      if (!derived) return undefined;
      derived.forEach(enqueue);
      count += derived.length;
    }
    const absurd = waiting.get(undefined)?.filter(({ bound }) => bound < 0n) ?? [];
    return absurd.sort((a, b) => a.sources.length - b.sources.length).at(0)?.sources;
  }
}

/** What the rows say of the other variables. Nothing, if that takes more than `room` rows. */
function eliminate<Source>(
  variable: Value,
  rows: readonly Row<Source>[],
  room: number,
): Row<Source>[] | undefined {
  const factorIn = ({ terms }: Row<Source>): bigint => terms.get(variable) ?? 0n;
  const uppers = rows.filter((row) => factorIn(row) > 0n);
  const lowers = rows.filter((row) => factorIn(row) < 0n);
  const derived: Row<Source>[] = [];
  spendFuel();
  for (const upper of uppers) {
    for (const lower of lowers) {
      const [m, n] = [-factorIn(lower), factorIn(upper)];
      const row = {
        terms: combine(upper.terms, m, lower.terms, n),
        bound: upper.bound * m + lower.bound * n,
        sources: [...new Set([...upper.sources, ...lower.sources])],
      };
      if (!fits(row) || derived.push(row) > room) return undefined;
    }
  }
  return derived;
}
