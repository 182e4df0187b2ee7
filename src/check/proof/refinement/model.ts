/** The values that the solver found, and what any term comes to with them. */

import { rewrite } from '../terms/rewrite';
import { nameOf } from '../terms/smt-lib';
import { constant, isConstant, subterms, TRUE, truth, type Term } from '../terms/term';
import { functionOf } from '../terms/congruence';
import { Random } from '../../../core/support/random';
import { sampleNumber } from '../../../interpreter/samples';
import { floatType, integerType } from '../../../core/ir/types';

export interface Entry {
  readonly args: readonly bigint[];
  readonly value: bigint;
}

const VALUE = /\((t\d+) (?:#(x[\da-f]+|b[01]+)|(true|false))\)/g;

const MAX_TRIES = 40;
const MAX_EVALUATED = 20_000;

export class Model {
  /** For each unknown function, its values where the formula applies it. */
  private readonly tables = new Map<string, Map<string, Entry>>();
  private readonly choices = new Map<bigint, bigint>();
  /** Applications that have equal arguments and different values. With any, it is no real model. */
  readonly clashes: [Term, Term][] = [];

  /** `output` is the answer to `get-value` for the leaves, which come after their own arguments. */
  constructor(leaves: readonly Term[], output: string) {
    const values = new Map(
      [...output.matchAll(VALUE)].map(([, name, digits, word]) => [
        name,
        digits ? BigInt(`0${digits}`) : BigInt(word === 'true'),
      ]),
    );
    const given = new Map(leaves.map((leaf) => [leaf, values.get(nameOf(leaf)) ?? 0n]));
    const firsts = new Map<string, Term>();
    rewrite(leaves, (term, args) => {
      const value = given.get(term);
      if (value === undefined) return undefined;
      if (term.op === 'choice') this.choices.set(term.value, value);
      else {
        const numbers = args.map((arg) => arg.value);
        const key = `${functionOf(term)} ${numbers.join()}`;
        const first = firsts.get(key) ?? term;
        firsts.set(key, first);
        if (given.get(first) !== value) this.clashes.push([first, term]);
        if (term.op === 'unknown') this.enter(term.name, numbers, value);
      }
      return literal(value, term.width);
    });
  }

  entriesOf(name: string): Entry[] {
    return [...(this.tables.get(name)?.values() ?? [])];
  }

  lookUp(name: string, args: readonly bigint[]): bigint | undefined {
    return this.tables.get(name)?.get(args.join())?.value;
  }

  /** What the model leaves open is zero. */
  numbersOf(terms: readonly Term[]): bigint[] {
    const results = rewrite(terms, (term, args) => {
      if (term.op === 'unknown')
        return literal(
          this.lookUp(
            term.name,
            args.map(({ value }) => value),
          ) ?? 0n,
          term.width,
        );
      if (term.op !== 'choice') return undefined;
      const value = this.choices.get(term.value);
      const plain =
        args.length > 0
          ? this.lookUp(
              args[0].name,
              args[0].args.map((arg) => arg.value),
            )
          : undefined;
      return constant(value ?? plain ?? 0n, term.width);
    });
    return results.map((result) => (isConstant(result) ? result.value : 0n));
  }

  numberOf(term: Term): bigint {
    return this.numbersOf([term])[0];
  }

  /**
   * Looks for a model of the formula near this one, by trying numbers at random. Where a formula
   * has multipliers and is far from impossible, that is much quicker than the solver.
   */
  searchNear(formula: Term): Model | undefined {
    const random = new Random(formula.shape);
    const tries = Math.min(MAX_TRIES, MAX_EVALUATED / subterms([formula]).length);
    for (let count = 0; count < tries; count++) {
      const model = new Model([], '');
      const pick = (old: bigint | undefined, { width }: Term): bigint =>
        width > 0 && random.chance((count % 4) / 3) ? sampleOf(random, width) : (old ?? 0n);
      const [result] = rewrite([formula], (term, args) => {
        const { op, name, value, width } = term;
        if (op === 'choice') {
          if (!model.choices.has(value))
            model.choices.set(value, pick(this.choices.get(value), term));
          return literal(model.choices.get(value) ?? 0n, width);
        }
        if (op !== 'unknown') return undefined;
        const numbers = args.map((arg) => arg.value);
        const known = model.lookUp(name, numbers) ?? pick(this.lookUp(name, numbers), term);
        model.enter(name, numbers, known);
        return literal(known, width);
      });
      if (result === TRUE) return model;
    }
    return undefined;
  }

  private enter(name: string, args: readonly bigint[], value: bigint): void {
    const table = this.tables.get(name) ?? new Map<string, Entry>();
    this.tables.set(name, table.set(args.join(), { args, value }));
  }

  holds(term: Term): boolean {
    return term === TRUE || this.numberOf(term) === 1n;
  }
}

function literal(value: bigint, width: number): Term {
  return width === 0 ? truth(value === 1n) : constant(value, width);
}

function sampleOf(random: Random, width: number): bigint {
  const isFloat = (width === 32 || width === 64) && random.chance(0.3);
  return sampleNumber(
    random,
    isFloat ? floatType(width === 32 ? 'float' : 'double') : integerType(width),
  );
}
