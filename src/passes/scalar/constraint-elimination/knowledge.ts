/**
 * The comparisons known to hold at one place. There is a system of inequalities for each reading of
 * the bits, signed and unsigned, and a fact about values that are not negative goes into both.
 */
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { isCallLike } from '../../../core/ir/instruction';
import {
  mirrored,
  withOtherSignedness,
  type Comparison,
} from '../../../core/analysis/values/comparison';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { MAX_DEPTH, queryByDefinition } from '../../../core/analysis/values/query';
import { allOnesValue, isNullValue } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import { isEqualityPredicate, isSignedPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import type { Signedness } from '../../../core/numeric/range';
import type { Reason } from '../../reason';
import { isNotNegative, Linearizer, plus } from './linear';
import { combine, fits, LinearSystem, type Row } from './system';

export interface Fact extends Comparison {
  /** Where it comes from, in words. */
  readonly origin: Reason;
  /** It holds only if this can be proved. */
  readonly precondition?: Comparison | undefined;
}

export interface Verdict {
  readonly outcome: boolean;
  readonly facts: readonly Fact[];
}

/** The sizes of the two systems. */
export type Mark = readonly [unsigned: number, signed: number];

/** A comparison as `row`, which for an equality or an inequality stands for `left <= right`. */
interface Constraint {
  readonly kind: 'order' | 'eq' | 'ne';
  readonly reading: Signedness;
  readonly row: Row<Fact>;
  /** What its own operands promise. */
  readonly given: readonly Row<Fact>[];
  readonly preconditions: readonly Comparison[];
}

/** A precondition may have preconditions of its own. */
const MAX_NESTED_PROOFS = 8;

export class Knowledge {
  private readonly systems = {
    unsigned: new LinearSystem<Fact>(),
    signed: new LinearSystem<Fact>(),
  };
  /** The preconditions tried since the facts last changed. */
  private readonly proofs = new Map<string, readonly Fact[] | undefined>();

  constructor(
    private readonly fn: IRFunction,
    private readonly maxRows: number,
  ) {}

  get mark(): Mark {
    return [this.systems.unsigned.size, this.systems.signed.size];
  }

  forgetSince([unsigned, signed]: Mark): void {
    this.proofs.clear();
    this.systems.unsigned.shrinkTo(unsigned);
    this.systems.signed.shrinkTo(signed);
  }

  /** Adds the fact, and what follows from it in the other reading. */
  learn(fact: Fact): void {
    if (this.systems[readingOf(fact)].size > this.maxRows) return;
    if (fact.precondition && !this.proofOf(fact.precondition)) return;
    this.learnAlone(fact);
    if (isEqualityPredicate(fact.predicate)) return;
    if (fact.sameSign) this.add(reread(fact), fact);
    else if (fact.left.type.kind === 'integer') this.carryOver(fact);
  }

  learnAlone(fact: Fact): void {
    this.add(fact, fact);
    if (fact.predicate === 'eq') this.add(fact, fact, 'signed');
  }

  /** Whether the facts settle the comparison, and which do. */
  decide(comparison: Comparison): Verdict | undefined {
    const hasTwoReadings = comparison.sameSign && !isEqualityPredicate(comparison.predicate);
    const verdict = this.decideAsWritten(comparison);
    return verdict ?? (hasTwoReadings ? this.decideAsWritten(reread(comparison)) : undefined);
  }

  private decideAsWritten(comparison: Comparison): Verdict | undefined {
    const constraint = this.question(comparison);
    const needed = constraint && this.proofOfAll(constraint.preconditions, 0);
    if (!constraint || !needed) return undefined;
    const { row, kind, given, reading } = constraint;
    const prove = (claim: Row<Fact>): readonly Fact[] | undefined =>
      this.systems[reading].proofOf(claim, given);
    const verdict = (outcome: boolean, ...facts: readonly Fact[]): Verdict => ({
      outcome,
      facts: [...new Set([...facts, ...needed])],
    });
    const atMost = prove(row);
    if (atMost && kind === 'order') return verdict(true, ...atMost);
    const atLeast = atMost && prove(reversed(row));
    if (atMost && atLeast) return verdict(kind === 'eq', ...atMost, ...atLeast);
    const apart =
      prove(strict(reversed(row))) ?? (kind === 'order' ? undefined : prove(strict(row)));
    return apart && verdict(kind === 'ne', ...apart);
  }

  /** The facts that mention a variable of the comparison, if they mention all of its variables. */
  factsAbout(comparison: Comparison): Fact[] {
    const { row, reading } = this.question(comparison) ?? {};
    if (
      !row ||
      !reading ||
      [...row.terms.keys()].some((variable) => !this.systems[reading].mentions(variable))
    )
      return [];
    const isAbout = ({ terms }: Row<Fact>): boolean =>
      [...row.terms.keys()].some((variable) => terms.has(variable));
    return [
      ...new Set(
        this.systems[reading]
          .relatedRows([row])
          .filter(isAbout)
          .flatMap(({ sources }) => sources),
      ),
    ];
  }

  private carryOver(fact: Fact): void {
    const { predicate } = fact;
    const { left: smaller, right: larger } = predicate[1] === 'l' ? fact : mirrored(fact);
    if (!isSignedPredicate(predicate)) {
      if (!this.isNonNegative(larger)) return;
      this.add(isNotNegative(smaller), fact);
      return this.add(reread(fact), fact);
    }
    if (this.isNonNegative(smaller)) this.add(reread(fact), fact);
    const aboveMinusOne = {
      predicate: 'sge',
      left: smaller,
      right: allOnesValue(smaller.type),
    } as const;
    if (predicate === 'sgt' && this.proofOf(aboveMinusOne))
      this.add(reread(isNotNegative(larger)), fact);
  }

  private add(comparison: Comparison, source: Fact, reading = readingOf(comparison)): void {
    const constraint = this.constraint(comparison, reading);
    if (!constraint || constraint.kind === 'ne' || !this.proofOfAll(constraint.preconditions, 0))
      return;
    const system = this.systems[reading];
    const row = { ...constraint.row, sources: [source] };
    for (const variable of reading === 'unsigned' ? row.terms.keys() : []) {
      if (!system.mentions(variable)) system.push(atLeastZero(variable));
    }
    system.push(row);
    if (constraint.kind === 'eq') system.push(reversed(row));
    this.proofs.clear();
  }

  private isNonNegative(value: Value): boolean {
    return this.isPlainlyNonNegative(value) || this.proofOf(isNotNegative(value)) !== undefined;
  }

  /** By one look at its instruction. */
  private isPlainlyNonNegative(value: Value): boolean {
    const query = { ...queryByDefinition(this.fn.module.layout), depth: MAX_DEPTH - 1 };
    return isKnownNonNegative(value, query);
  }

  private proofOf(comparison: Comparison, depth = 0): readonly Fact[] | undefined {
    const key = `${comparison.left.id} ${comparison.predicate} ${comparison.right.id}`;
    if (this.proofs.has(key) || depth > MAX_NESTED_PROOFS) return this.proofs.get(key);
    const constraint = this.question(comparison);
    const needed = constraint && this.proofOfAll(constraint.preconditions, depth + 1);
    const facts =
      needed && this.systems[constraint.reading].proofOf(constraint.row, constraint.given);
    const proof = facts && [...facts, ...needed];
    this.proofs.set(key, proof);
    return proof;
  }

  private proofOfAll(comparisons: readonly Comparison[], depth: number): Fact[] | undefined {
    const facts = new Set<Fact>();
    for (const comparison of comparisons) {
      const proof = this.proofOf(comparison, depth);
      if (!proof) return undefined;
      for (const fact of proof) facts.add(fact);
    }
    return [...facts];
  }

  /** Nothing, if it has a variable that no fact mentions. Arguments always count as mentioned. */
  private question(comparison: Comparison): Constraint | undefined {
    const { predicate, left, right } = comparison;
    if ((predicate === 'uge' && isNullValue(right)) || (predicate === 'ule' && isNullValue(left))) {
      const row = { terms: new Map(), bound: 0n, sources: [] };
      return { kind: 'order', reading: 'unsigned', row, given: [], preconditions: [] };
    }
    const isEither =
      isSignedPredicate(predicate) &&
      [left, right].every((side) => this.isPlainlyNonNegative(side));
    const asked = isEither ? reread(comparison) : comparison;
    const constraint = this.constraint(asked, readingOf(asked));
    if (!constraint) return undefined;
    const { reading, row, given } = constraint;
    const unmentioned = [...row.terms.keys()].filter(
      (variable) => !this.systems[reading].mentions(variable),
    );
    if (unmentioned.some(({ kind }) => kind !== 'argument')) return undefined;
    return reading === 'signed'
      ? constraint
      : { ...constraint, given: [...given, ...unmentioned.map(atLeastZero)] };
  }

  private constraint(written: Comparison, reading: Signedness): Constraint | undefined {
    const { predicate, left, right } = ascending(written, reading);
    const linearizer = new Linearizer(this.fn.module.layout, reading);
    const { terms, constant } = plus(
      linearizer.of(plainName(left)),
      linearizer.of(plainName(right)),
      -1n,
    );
    const row = { terms, bound: -constant - (predicate.endsWith('t') ? 1n : 0n), sources: [] };
    if (!fits(row)) return undefined;
    const given = [...linearizer.nonNegative]
      .filter((variable) => terms.has(variable))
      .map(atLeastZero);
    const kind = isEqualityPredicate(predicate) ? predicate : 'order';
    return { kind, reading, row, given, preconditions: linearizer.preconditions };
  }
}

function readingOf({ predicate }: Comparison): Signedness {
  return isSignedPredicate(predicate) ? 'signed' : 'unsigned';
}

function plainName(value: Value): Value {
  const stripped = value.type.kind === 'pointer' ? stripPointerCasts(value) : value;
  return stripped.type === value.type && !isCallLike(value) ? stripped : value;
}

function reread(comparison: Comparison): Comparison {
  return { ...comparison, predicate: withOtherSignedness(comparison.predicate) };
}

/** With the lesser side on the left. Unsigned, `x == 0` is `x <= 0` and `x != 0` is `0 < x`. */
function ascending(comparison: Comparison, reading: Signedness): Comparison {
  const { predicate, left, right } = comparison;
  if (!isEqualityPredicate(predicate))
    return predicate[1] === 'g' ? mirrored(comparison) : comparison;
  if (reading === 'signed' || !isNullValue(right)) return comparison;
  return predicate === 'eq'
    ? { predicate: 'ule', left, right }
    : { predicate: 'ult', left: right, right: left };
}

function atLeastZero(variable: Value): Row<Fact> {
  return { terms: new Map([[variable, -1n]]), bound: 0n, sources: [] };
}

/** `>=` in place of `<=`. */
function reversed({ terms, bound, sources }: Row<Fact>): Row<Fact> {
  return { terms: combine(terms, -1n, terms, 0n), bound: -bound, sources };
}

/** `<` in place of `<=`. */
function strict(row: Row<Fact>): Row<Fact> {
  return { ...row, bound: row.bound - 1n };
}
