/**
 * What will be known of the callee's values once it stands in the caller: which are constants,
 * which lie at a fixed distance from a pointer of the caller's, and which blocks can never run.
 */
import { foldOperation } from '../../../core/analysis/fold';
import { baseAndOffset } from '../../../core/analysis/pointers';
import type { BasicBlock } from '../../../core/ir/block';
import type { Constant } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { is, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { applyTo } from '../../../core/ir/operation';
import { isConstant, type Value } from '../../../core/ir/values';
import type { DataLayout } from '../../../core/target/data-layout';

export interface Place {
  readonly base: Value;
  readonly offset: bigint;
}

export class Forecast {
  readonly layout: DataLayout;
  /** A constant, or a value of the caller's. */
  readonly values = new Map<Value, Value>();
  readonly places = new Map<Value, Place>();
  /** The caller's alloca that a pointer leads into. */
  readonly slots = new Map<Value, Value>();
  readonly deadBlocks = new Set<BasicBlock>();
  private readonly onlyWayOn = new Map<BasicBlock, BasicBlock>();

  /** It is told nothing of the argument `hidden`, which shows what knowing that one is worth. */
  constructor(
    readonly call: CallLike,
    readonly callee: IRFunction,
    hidden?: Argument,
  ) {
    this.layout = callee.module.layout;
    for (const parameter of callee.args) {
      if (parameter === hidden) continue;
      const argument = call.operand(parameter.index);
      this.values.set(parameter, argument);
      if (argument.type.kind !== 'pointer') continue;
      const place = baseAndOffset(this.layout, argument, Flag.inbounds);
      if (is(place.base, 'getelementptr')) continue;
      this.places.set(parameter, place);
      if (is(place.base, 'alloca')) this.slots.set(parameter, place.base);
    }
  }

  constant(value: Value): Constant | undefined {
    const known = this.values.get(value) ?? value;
    return isConstant(known) ? known : undefined;
  }

  /** With constants in the place of those that will be constant. */
  operandsOf(inst: Instruction): Value[] {
    return inst.operandUses.map(({ value }) => this.constant(value) ?? value);
  }

  /** Whether it will become a constant, because all its operands will. */
  folds(inst: Instruction): boolean {
    for (const { value } of inst.operandUses) if (!this.constant(value)) return false;
    const operation = applyTo(inst, this.operandsOf(inst));
    const result = foldOperation(operation, this.layout, this.callee);
    if (result) this.values.set(inst, result);
    return result !== undefined;
  }

  /** `inst` points where `source` does. */
  follow(inst: Instruction, source: Value, keepsPlace = true): void {
    const [place, slot] = [this.places.get(source), this.slots.get(source)];
    if (place && keepsPlace) this.places.set(inst, place);
    if (slot) this.slots.set(inst, slot);
  }

  /** `inst` is one of these values. Says whether that tells anything, because they agree. */
  choose(inst: Instruction, choices: readonly Value[]): boolean {
    const [first] = choices;
    const constant = choices.length > 0 && this.constant(first);
    if (constant) {
      if (choices.some((choice) => this.constant(choice) !== constant)) return false;
      this.values.set(inst, constant);
      return true;
    }
    const place = inst.type.kind === 'pointer' ? this.places.get(first) : undefined;
    const isThere = (choice: Value): boolean => {
      const other = this.places.get(choice);
      return other?.base === place?.base && other?.offset === place?.offset;
    };
    if (!place || !choices.every(isThere)) return false;
    this.follow(inst, first);
    return true;
  }

  isDeadEdge(from: BasicBlock, to: BasicBlock): boolean {
    return this.deadBlocks.has(from) || (this.onlyWayOn.get(from) ?? to) !== to;
  }

  /** The block will always go on to `target`. */
  decide(block: BasicBlock, target: BasicBlock): void {
    this.onlyWayOn.set(block, target);
    const pending = block.successors;
    for (let next = pending.pop(); next; next = pending.pop()) {
      const doubted = next;
      if (this.deadBlocks.has(doubted)) continue;
      if (!doubted.predecessors.every((source) => this.isDeadEdge(source, doubted))) continue;
      this.deadBlocks.add(doubted);
      for (const successor of doubted.successors) pending.push(successor);
    }
  }
}
