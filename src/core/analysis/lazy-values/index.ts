/**
 * Lazy value info: what a value can be at one point of a function, given the branches that lead
 * there. It is lazy because it starts from a question and walks backwards, where `sccp` starts from
 * the entry and works out everything.
 *
 *   entry: %c = icmp ult i8 %x, 10
 *          br i1 %c, label %small, label %large
 *   small: %y = add i8 %x, 5                      here %x is from 0 to 9, and %y from 5 to 14
 *
 * Where a loop or the limit on steps cuts a search short, an answer depends on which questions came
 * before. So answers are not shared: each run of a pass has its own, from `withLazyValues`.
 */
import type { BasicBlock } from '../../ir/block';
import { integerOfType, isAllOnes, isNullValue, type Constant } from '../../ir/constants';
import { argumentAttribute, resultAttribute } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, isCompare, type Instruction } from '../../ir/instruction';
import { whileListening, type EditKind, type EditSubject } from '../../ir/listeners';
import { isEqualityPredicate, swappedPredicate, type Predicate } from '../../ir/predicates';
import type { Use } from '../../ir/use';
import { isConstant, isInstruction, type Value } from '../../ir/values';
import type { IntegerPredicate } from '../../numeric/integer';
import type { IntegerRange } from '../../numeric/range';
import { eachPredecessor } from '../block-shape';
import { foldOperation } from '../fold';
import {
  both,
  constantOf,
  exactly,
  OVERDEFINED,
  rangeOf,
  type LatticeValue,
} from '../lattice/value';
import { isNeverUndef } from '../poison';
import { compareOperation } from '../simplify/context';
import { isSafeToSpeculate } from '../speculation';
import { isKnownNonZero } from '../values/non-zero';
import { queryByDefinition } from '../values/query';
import { constantRange } from '../values/value-range';
import { BlockFacts } from './block-facts';
import { givenCondition } from './conditions';
import { asDeclared, type Purpose } from './definitions';
import { givenEdge } from './edges';
import { answerWith, atFirstSight, seenBy } from './search';
import { Solver } from './solver';

/** `value predicate bound`, which need not exist as an instruction. */
export interface Test {
  readonly predicate: Predicate;
  readonly value: Value;
  readonly bound: Constant;
}

/** How far a result is followed to the `select` or phi that alone decides whether it matters. */
const MAX_USES_FOLLOWED = 3;

export class LazyValues {
  private readonly solver: Solver;

  constructor(
    private readonly fn: IRFunction,
    purpose: Purpose,
  ) {
    this.solver = new Solver(new BlockFacts(fn), purpose);
  }

  /** What the value can be when `inst` runs. */
  at(value: Value, inst: Instruction): LatticeValue {
    return this.solver.answer(seenBy(inst, value));
  }

  /** The same, as far as earlier questions have settled it. Asking this changes no later answer. */
  alreadyKnownAt(value: Value, inst: Instruction): LatticeValue {
    return this.solver.recall(seenBy(inst, value)) ?? OVERDEFINED;
  }

  /** What it can be on an edge. The assumptions that are in force `at` an instruction count too. */
  onEdge(value: Value, from: BasicBlock, to: BasicBlock, at?: Instruction): LatticeValue {
    const { solver } = this;
    return answerWith(solver.onEdge(value, from, to, at), (question) => solver.answer(question));
  }

  /** What it can be whenever the result of its user matters, which may be only under a condition. */
  atUse(first: Use): LatticeValue {
    const { value } = first;
    let state = isInstruction(first.user) ? this.at(value, first.user) : OVERDEFINED;
    let use: Use | undefined = first;
    for (let count = 0; use && count < MAX_USES_FOLLOWED; count++) {
      const { user, index }: Use = use;
      if (is(user, 'phi')) {
        return both(state, atFirstSight(givenEdge(value, user.incomingBlocks[index], user.block)));
      }
      if (is(user, 'select')) {
        if (!isNeverUndef(user.condition)) break;
        if (index > 0)
          state = both(state, atFirstSight(givenCondition(value, user.condition, index === 1)));
      }
      use = isInstruction(user) && user.hasOneUse && isHarmless(user) ? user.firstUse : undefined;
    }
    return state;
  }

  rangeAtUse(use: Use): IntegerRange {
    return rangeOf(this.atUse(use), use.value.type);
  }

  constantAt(value: Value, inst: Instruction): Constant | undefined {
    return is(value, 'alloca') ? undefined : constantOf(this.at(value, inst), value.type);
  }

  /** The same, but a comparison is also judged by how control comes into the block. */
  constantOrOutcomeAt(value: Value, inst: Instruction): Constant | undefined {
    const constant = this.constantAt(value, inst);
    if (constant || !isCompare(value) || !isConstant(value.right)) return constant;
    const test = { predicate: value.details.predicate, value: value.left, bound: value.right };
    const outcome = this.outcomeOnArrival(test, inst);
    return outcome === undefined ? undefined : integerOfType(value.type, outcome);
  }

  constantOnEdge(
    value: Value,
    from: BasicBlock,
    to: BasicBlock,
    at?: Instruction,
  ): Constant | undefined {
    return constantOf(this.onEdge(value, from, to, at), value.type);
  }

  /** The outcome of the test, if it is the same whenever the edge is taken. */
  outcomeOnEdge(
    test: Test,
    from: BasicBlock,
    to: BasicBlock,
    at?: Instruction,
  ): boolean | undefined {
    return this.decide(test, this.onEdge(test.value, from, to, at));
  }

  /** The outcome of `left predicate right`, if it is the same whenever `inst` runs. */
  outcomeAt(
    predicate: Predicate,
    left: Value,
    right: Value,
    inst: Instruction,
  ): boolean | undefined {
    if (isConstant(right)) {
      const test = { predicate, value: left, bound: right };
      return (
        this.nullTest(test) ?? this.decide(test, this.at(left, inst)) ?? this.onAllEdges(test, inst)
      );
    }
    if (isConstant(left)) return this.outcomeAt(swappedPredicate(predicate), right, left, inst);
    const known = this.at(left, inst);
    if (known.kind === 'overdefined') return undefined;
    const other = this.at(right, inst);
    if (other.kind === 'constant')
      return this.decide({ predicate, value: left, bound: other.value }, known);
    if (known.kind === 'constant')
      return this.decide(
        { predicate: swappedPredicate(predicate), value: right, bound: known.value },
        other,
      );
    if (known.kind !== 'range' || other.kind !== 'range') return undefined;
    return known.range.compare(predicate as IntegerPredicate, other.range);
  }

  /** The same, but by how control comes into the block, and not by how the block computes the value. */
  outcomeOnArrival(test: Test, inst: Instruction): boolean | undefined {
    const { value } = test;
    const declared = isInstruction(value) ? asDeclared(value) : OVERDEFINED;
    const known = isConstant(value)
      ? exactly(value)
      : this.solver.facts.refine(declared, value, inst);
    return this.nullTest(test) ?? this.decide(test, known) ?? this.onAllEdges(test, inst);
  }

  /** For a value that has lost a promise, or a block whose instructions have changed. */
  forget(subject: Value): void {
    if (subject.kind === 'block') this.solver.forgetBlock(subject);
    else this.solver.forgetValue(subject);
  }

  /** For when one path no longer goes through `block`, but straight to its successor `target`. */
  noteBypass(block: BasicBlock, target: BasicBlock): void {
    this.solver.reconsiderFrom(block, target);
  }

  /** @internal */
  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void {
    if (kind === 'erased' || kind === 'replaced') this.forget(subject);
    if (replacement) this.solver.facts.noteReplacement(subject, replacement);
  }

  private nullTest({ predicate, value, bound }: Test): boolean | undefined {
    if (value.type.kind !== 'pointer' || !isNullValue(bound) || !isEqualityPredicate(predicate))
      return undefined;
    return isKnownNonZero(value, queryByDefinition(this.fn.module.layout))
      ? predicate === 'ne'
      : undefined;
  }

  /** `%x == 5` is false if `%x` is 1 on one edge and 9 on the other, though 5 lies between them. */
  private onAllEdges(test: Test, inst: Instruction): boolean | undefined {
    const { block } = inst;
    const { value } = test;
    const local = isInstruction(value) && value.parent === block ? value : undefined;
    if (local && local.opcode !== 'phi') return undefined;
    const edges = local
      ? local.incoming
      : [...eachPredecessor(block)].map((from) => ({ value, block: from }));
    let common: boolean | undefined;
    for (const edge of edges) {
      const outcome = this.outcomeOnEdge({ ...test, value: edge.value }, edge.block, block, inst);
      if (outcome === undefined || outcome !== (common ??= outcome)) return undefined;
    }
    return common;
  }

  private decide({ predicate, bound }: Test, known: LatticeValue): boolean | undefined {
    if (known.kind === 'range') {
      return known.range.compare(predicate as IntegerPredicate, constantRange(bound));
    }
    if (known.kind === 'not') {
      return known.value === bound && isEqualityPredicate(predicate)
        ? predicate === 'ne'
        : undefined;
    }
    if (known.kind !== 'constant') return undefined;
    const result = foldOperation(
      compareOperation(predicate, known.value, bound),
      this.fn.module.layout,
    );
    if (!result || !(isAllOnes(result) || isNullValue(result))) return undefined;
    return isAllOnes(result);
  }
}

/** Whether no operand, however wrong, makes it undefined behaviour. */
function isHarmless(inst: Instruction): boolean {
  if (inst.opcode === 'load' || !isSafeToSpeculate(inst)) return false;
  if (inst.opcode !== 'call') return true;
  return (
    !resultAttribute(inst, 'noundef') &&
    inst.args.every((_, index) => !argumentAttribute(inst, index, 'noundef'))
  );
}

/** Runs `work` with answers that stay right while it replaces and erases values. */
export function withLazyValues<T>(
  fn: IRFunction,
  purpose: Purpose,
  work: (values: LazyValues) => T,
): T {
  const values = new LazyValues(fn, purpose);
  return whileListening(fn, values, () => work(values));
}
