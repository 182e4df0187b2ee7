/** Gives each value a number, such that two with the same number are equal wherever both exist. */
import type { Edge } from '../../core/analysis/address-translation';
import { AliasAnalysis } from '../../core/analysis/alias';
import { dominatorTree } from '../../core/analysis/dominators';
import {
  byteAddress,
  expressionOf,
  ExpressionPool,
  isComputation,
  type Expression,
} from '../../core/analysis/expression-key';
import { obstacleBetween } from '../../core/analysis/memory-dependence';
import { addressSteps, bytesAdded, strideOf } from '../../core/ir/address';
import type { BasicBlock } from '../../core/ir/block';
import { constantInt, integerValue } from '../../core/ir/constants';
import { callHas, mayReadMemory, mayWriteMemory } from '../../core/ir/effects';
import { intrinsicOf, is, NONE } from '../../core/ir/instruction';
import type { CallLike, GetElementPtr, Instruction, Phi } from '../../core/ir/instruction';
import { isScalable } from '../../core/ir/type-layout';
import { I64 } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { commonAttributes } from '../../core/transform/merge-attributes';

/** Operands nearly always have their numbers already. Where not, they are followed this far. */
const DEEPEST = 32;
/** A call that reads memory is compared with this many earlier ones. */
const MOST_CALLS = 8;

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
  private readonly readingCalls = new Map<Expression, CallLike[]>();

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
    for (const leader of this.entries[number].leaders ?? NONE) {
      if (isErased(leader) || !dominatorTree(block.fn).dominates(leader.block, block)) continue;
      if (isConstant(leader.value)) return leader.value;
      first ??= leader.value;
    }
    return first;
  }

  /** The number of the same computation, were it done just before the edge is taken. */
  translate(number: number, edge: Edge, done = new Map<number, number>()): number {
    const { phi, expression } = this.entries[number];
    if (phi?.parent === edge.to) return this.numberOf(phi.valueFrom(edge.from));
    const known = done.get(number);
    if (phi || !expression || known !== undefined || done.size > DEEPEST) return known ?? number;
    // What is also computed in another block does not depend on the phis of this one.
    if (this.leadersOf(number).some(({ block }) => block !== edge.to)) return number;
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

  private leadersOf(number: number): Leader[] {
    return this.entries[number].leaders?.filter((leader) => !isErased(leader)) ?? [];
  }

  /** Nothing for an instruction that is equal only to itself. */
  private sharedNumber(inst: Instruction, depth: number): number | undefined {
    if (!isComputation(inst) && inst.opcode !== 'call') return undefined;
    const numbered = (values: readonly Value[]): number[] =>
      values.map((value) => this.numberOf(value, depth + 1));
    const plain = (): Expression => expressionOf(inst, numbered(inst.operands));
    if (is(inst, 'call')) {
      if (mayWriteMemory(inst) || inst.details.tail === 'musttail') return undefined;
      const isBound = callHas(inst, 'convergent') || inst.fn.attributes.fn.has('presplitcoroutine');
      if (isBound) return undefined;
      if (mayReadMemory(inst)) return this.numberOfReadingCall(inst, this.pool.unique(plain()));
      const number = this.numberOfExpression(plain());
      const isAlike = this.leadersOf(number).every(({ value }) => !isUnlikeCall(value, inst));
      return isAlike ? number : undefined;
    }
    if (is(inst, 'getelementptr')) {
      const terms = addressTerms(inst);
      return this.numberOfExpression(terms ? byteAddress(inst.type, numbered(terms)) : plain());
    }
    if (is(inst, 'extractvalue') && inst.details.positions[0] === 0) {
      // The first result of `llvm.sadd.with.overflow` is an ordinary sum.
      const pair = inst.operand(0);
      const name = intrinsicOf(pair) ?? '';
      const opcode = (['add', 'sub', 'mul'] as const).find((each) =>
        name.endsWith(`${each}.with.overflow`),
      );
      if (opcode && is(pair, 'call')) {
        const sum = { opcode, type: inst.type, details: {}, commutes: opcode !== 'sub' };
        return this.numberOfExpression({ ...sum, operands: numbered(pair.args) });
      }
    }
    return this.numberOfExpression(plain());
  }

  private numberOfReadingCall(call: CallLike, key: Expression): number | undefined {
    const earlier = this.readingCalls.get(key) ?? [];
    const aliases = new AliasAnalysis(call.fn, true);
    const twin = earlier.find(
      (other) =>
        other.parent &&
        !isUnlikeCall(other, call) &&
        dominatorTree(call.fn).isAvailableAt(other, call) &&
        !obstacleBetween(other, call, (inst) => aliases.mayDisturb(inst, call)),
    );
    if (!twin) this.readingCalls.set(key, [call, ...earlier.slice(0, MOST_CALLS)]);
    return twin && this.numberOf(twin);
  }
}

function isErased({ value }: Leader): boolean {
  return value.kind === 'instruction' && !value.parent;
}

/** The pointer, each variable index with its stride, and the constant offset: all that matters. */
function addressTerms(address: GetElementPtr): Value[] | undefined {
  const { layout } = address.fn.module;
  const terms = [address.pointer];
  let offset = 0n;
  for (const step of addressSteps(address.details.elementType, address.indices) ?? []) {
    if (isScalable(step.struct ?? step.reached)) return undefined;
    const index = integerValue(step.index);
    if (index === undefined) terms.push(step.index, constantInt(I64, strideOf(layout, step)));
    else offset += bytesAdded(layout, step, index);
  }
  terms.push(constantInt(I64, offset));
  return terms;
}
