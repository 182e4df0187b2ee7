/** Gives each value a number, such that two with the same number are equal wherever both exist. */
import type { Edge } from '../../../core/analysis/address-translation';
import { AliasAnalysis } from '../../../core/analysis/alias';
import type { DominanceTree } from '../../../core/analysis/dominance';
import { dominatorTree } from '../../../core/analysis/dominators';
import {
  byteAddress,
  expressionOf,
  ExpressionPool,
  type Expression,
} from '../../../core/analysis/expression-key';
import { obstacleBetween } from '../../../core/analysis/memory-dependence';
import { addressSteps, bytesAdded, strideOf } from '../../../core/ir/address';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { callHas, isComputation, mayReadMemory, mayWriteMemory } from '../../../core/ir/effects';
import { is, NONE } from '../../../core/ir/instruction';
import type { CallLike, GetElementPtr, Instruction, Phi } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { indexType, isScalable } from '../../../core/ir/type-layout';
import { isConstant, type Value } from '../../../core/ir/values';
import { checkedOperation } from '../../../core/numeric/integer-intrinsics';
import { commonAttributes } from '../../../core/transform/merge-attributes';
import { LeaderIndex } from './leader-index';

/** Operands nearly always have their numbers already. Where not, they are followed this far. */
const DEEPEST = 32;
/** A call that reads memory is compared with this many earlier ones. */
const MAX_CALLS = 8;
/** Up to this many leaders of one number, trying each is quicker than an index. */
const FEW_LEADERS = 32;

/** A value that stands for its number in the blocks that `block` dominates. */
interface Leader {
  readonly value: Value;
  readonly block: BasicBlock;
}

/** What is known of one number. */
interface Entry {
  readonly expression: Expression | undefined;
  phi: Phi | undefined;
  leaders: Leader[] | undefined;
}

/** Two calls that no one call can stand for, because their attributes cannot be reconciled. */
export function isUnlikeCall(a: Value | undefined, b: Value): boolean {
  if (!is(a, 'call') || !is(b, 'call')) return false;
  return commonAttributes(a.details.attributes, b.details.attributes) === undefined;
}

export class ValueTable {
  private readonly numbers = new Map<Value, number>();
  private readonly pool = new ExpressionPool();
  private readonly numbersOfExpressions = new Map<Expression, number>();
  /** By number. */
  private readonly entries: Entry[] = [];
  private readonly indexes = new Map<number, LeaderIndex<Leader>>();
  private indexedTree: DominanceTree<BasicBlock> | undefined;
  private readonly readingCalls = new Map<Expression, CallLike[]>();

  constructor(private readonly followsMemory = true) {}

  numberOf(value: Value, depth = 0): number {
    const known = this.numbers.get(value);
    if (known !== undefined) return known;
    const isFollowed = value.kind === 'instruction' && depth < DEEPEST;
    const number = (isFollowed ? this.sharedNumber(value, depth) : undefined) ?? this.newNumber();
    this.assign(value, number);
    return number;
  }

  assign(value: Value, number: number): void {
    this.numbers.set(value, number);
    if (is(value, 'phi')) this.entries[number].phi = value;
  }

  numberOfExpression(given: Expression): number {
    const expression = this.pool.unique(given);
    let number = this.numbersOfExpressions.get(expression);
    if (number === undefined) {
      number = this.newNumber(given);
      this.numbersOfExpressions.set(expression, number);
    }
    return number;
  }

  addLeader(number: number, value: Value, block: BasicBlock): void {
    const entry = this.entries[number];
    if (entry.leaders) entry.leaders.push({ value, block });
    else entry.leaders = [{ value, block }];
  }

  /** A value with this number that is available in the block: a constant if there is one. */
  leaderIn(block: BasicBlock, number: number): Value | undefined {
    let first: Value | undefined;
    for (const leader of this.candidatesFor(block, number)) {
      if (isErased(leader) || !dominatorTree(block.fn).dominates(leader.block, block)) continue;
      if (isConstant(leader.value)) return leader.value;
      first ??= leader.value;
    }
    return first;
  }

  /** The number of the same computation, were it done just before the edge is taken. */
  translate(number: number, edge: Edge, done = new Map<number, number>()): number {
    const { phi, expression, leaders } = this.entries[number];
    if (phi?.parent === edge.to) return this.numberOf(phi.valueFrom(edge.from));
    const known = done.get(number);
    if (phi || !expression || known !== undefined || done.size > DEEPEST) return known ?? number;
    // What is also computed in another block does not depend on the phis of this one.
    if (leaders?.some((leader) => leader.block !== edge.to && !isErased(leader))) return number;
    done.set(number, number);
    const operands = expression.operands.map((operand) => this.translate(operand, edge, done));
    const moved = this.pool.unique({ ...expression, operands });
    const translated = this.numbersOfExpressions.get(moved) ?? number;
    done.set(number, translated);
    return translated;
  }

  private newNumber(expression?: Expression): number {
    return this.entries.push({ expression, phi: undefined, leaders: undefined }) - 1;
  }

  private candidatesFor(block: BasicBlock, number: number): readonly Leader[] {
    const leaders = this.entries[number].leaders ?? NONE;
    if (leaders.length <= FEW_LEADERS) return leaders;
    let index = this.indexes.get(number);
    if (!index) {
      this.indexedTree ??= dominatorTree(block.fn).snapshot;
      index = new LeaderIndex(this.indexedTree, leaders);
      this.indexes.set(number, index);
    }
    return index.candidatesFor(block);
  }

  /** Nothing for an instruction that is equal only to itself. */
  private sharedNumber(inst: Instruction, depth: number): number | undefined {
    if (is(inst, 'call')) return this.numberOfCall(inst, depth);
    return isComputation(inst)
      ? this.numberOfExpression(this.expressionFor(inst, depth))
      : undefined;
  }

  private numbersOf(values: readonly Value[], depth: number): number[] {
    return values.map((value) => this.numberOf(value, depth + 1));
  }

  private expressionFor(inst: Instruction, depth: number): Expression {
    const terms = is(inst, 'getelementptr') && addressTerms(inst);
    if (terms) return byteAddress(inst.type, this.numbersOf(terms, depth));
    if (is(inst, 'extractvalue') && inst.details.positions[0] === 0) {
      // The first result of `llvm.sadd.with.overflow` is an ordinary sum.
      const pair = inst.operand(0);
      const checked = is(pair, 'call') && checkedOperation(operatorOf(pair));
      if (checked) {
        const opcode = checked.operation;
        const operands = this.numbersOf(pair.args, depth);
        return { opcode, type: inst.type, details: {}, commutes: opcode !== 'sub', operands };
      }
    }
    return expressionOf(inst, this.numbersOf(inst.operands, depth));
  }

  private numberOfCall(call: CallLike, depth: number): number | undefined {
    if (mayWriteMemory(call) || call.details.tail === 'musttail') return undefined;
    // These answers depend on which threads take part, or on the one that a coroutine wakes up on.
    if (callHas(call, 'convergent') || call.fn.attributes.fn.has('presplitcoroutine')) {
      return undefined;
    }
    const expression = this.expressionFor(call, depth);
    if (mayReadMemory(call) && !this.followsMemory) return undefined;
    if (mayReadMemory(call)) return this.numberOfReadingCall(call, this.pool.unique(expression));
    const number = this.numberOfExpression(expression);
    // Each leader was found to be like those before it, so the first stands for all.
    const first = this.entries[number].leaders?.find(
      (leader) => is(leader.value, 'call') && !isErased(leader),
    );
    return isUnlikeCall(first?.value, call) ? undefined : number;
  }

  private numberOfReadingCall(call: CallLike, key: Expression): number | undefined {
    const earlier = this.readingCalls.get(key) ?? [];
    const aliases = new AliasAnalysis(call.fn, true);
    const twin = earlier.find(
      (other) =>
        other.parent &&
        !isUnlikeCall(other, call) &&
        dominatorTree(call.fn).isAvailableAt(other, call) &&
        !obstacleBetween(other, call, (inst) => aliases.mayClobber(inst, call)),
    );
    if (!twin) this.readingCalls.set(key, [call, ...earlier.slice(0, MAX_CALLS)]);
    return twin && this.numberOf(twin);
  }
}

function isErased({ value }: Leader): boolean {
  return value.kind === 'instruction' && !value.parent;
}

/** The pointer, each variable index with its stride, and the constant offset: all that matters. */
function addressTerms(address: GetElementPtr): Value[] | undefined {
  const { layout } = address.fn.module;
  const type = indexType(layout, address.type);
  const terms = [address.pointer];
  let offset = 0n;
  for (const step of addressSteps(address.details.elementType, address.indices) ?? []) {
    if (isScalable(step.struct ?? step.reached)) return undefined;
    const index = integerValue(step.index);
    if (index === undefined) terms.push(step.index, integerOfType(type, strideOf(layout, step)));
    else offset += bytesAdded(layout, step, index);
  }
  terms.push(integerOfType(type, offset));
  return terms;
}
