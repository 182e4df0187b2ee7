/** For which ways into a block is a value a constant? Phis and tests on the way give the answers. */
import { foldOperation } from '../../../core/analysis/fold';
import { rangeOf } from '../../../core/analysis/lattice/value';
import type { Test } from '../../../core/analysis/lazy-values';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { queryByDefinition } from '../../../core/analysis/values/query';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, isUndefOrPoison, TRUE, type Constant } from '../../../core/ir/constants';
import {
  is,
  isBinary,
  isCast,
  isCompare,
  type Compare,
  type Instruction,
  type Phi,
  type Select,
} from '../../../core/ir/instruction';
import { applyTo } from '../../../core/ir/operation';
import { I1 } from '../../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { IntegerRange } from '../../../core/numeric/range';
import { logicalOperands } from '../../../core/pattern/match';
import type { Context } from './context';
import { valueOnEdge } from '../../../core/transform/phis';

/** An integer, the address of a block, undef or poison. */
export interface KnownValue {
  readonly from: BasicBlock;
  readonly value: Constant;
}

/** A block with a longer chain of instructions is too large to copy anyway. */
const MAX_DEPTH = 64;

/** `at` is where the value is used, so that the assumptions in force there count. */
export function knownOnArrival(value: Value, at: Instruction, cx: Context): KnownValue[] {
  return new Search(at, cx).of(value);
}

function isKnown(value: Value | undefined): value is Constant {
  return (
    !!value && (value.kind === 'int' || value.kind === 'blockaddress' || isUndefOrPoison(value))
  );
}

function entry(from: BasicBlock, value: Value | boolean | undefined): KnownValue[] {
  if (typeof value === 'boolean') return [{ from, value: value ? TRUE : FALSE }];
  return isKnown(value) ? [{ from, value }] : [];
}

class Search {
  private readonly block: BasicBlock;
  private readonly seen = new Set<Value>();
  private depth = 0;

  constructor(
    private readonly at: Instruction,
    private readonly cx: Context,
  ) {
    this.block = at.block;
  }

  of(value: Value): KnownValue[] {
    if (this.seen.has(value) || this.depth === MAX_DEPTH) return [];
    this.seen.add(value);
    this.depth++;
    const known = this.isLocal(value) ? this.ofInstruction(value) : this.ofLiveIn(value);
    this.depth--;
    return known;
  }

  private isLocal(value: Value): value is Instruction {
    return isInstruction(value) && value.parent === this.block;
  }

  private onEachEdge(ask: (from: BasicBlock) => Value | boolean | undefined): KnownValue[] {
    return this.block.predecessors.flatMap((from) => entry(from, ask(from)));
  }

  private constantFrom(value: Value, from: BasicBlock): Constant | undefined {
    return isKnown(value) ? value : this.cx.values.constantOnEdge(value, from, this.block, this.at);
  }

  private outcomeFrom(test: Test, from: BasicBlock): boolean | undefined {
    return this.cx.values.outcomeOnEdge(test, from, this.block, this.at);
  }

  private ofLiveIn(value: Value): KnownValue[] {
    const test = testOf(value);
    return this.onEachEdge(
      (from) => this.constantFrom(value, from) ?? (test && this.outcomeFrom(test, from)),
    );
  }

  private ofInstruction(inst: Instruction): KnownValue[] {
    if (is(inst, 'phi')) {
      return inst.incoming.flatMap(({ value, block }) =>
        entry(block, this.constantFrom(value, block)),
      );
    }
    if (isCast(inst)) return this.folded(inst);
    if (is(inst, 'freeze'))
      return this.of(inst.value).filter(({ value }) => !isUndefOrPoison(value));
    if (inst.type === I1) {
      const disjuncts = logicalOperands(inst, 'or');
      const sides = disjuncts ?? logicalOperands(inst, 'and');
      if (sides) return this.settledByEither(sides, disjuncts ? TRUE : FALSE);
      if (is(inst, 'xor') && inst.right === TRUE) return this.folded(inst);
    } else if (isBinary(inst)) return inst.right.kind === 'int' ? this.folded(inst) : [];
    const known = isCompare(inst)
      ? this.ofCompare(inst)
      : is(inst, 'select') && this.ofSelect(inst);
    if (known) return known;
    const constant = this.cx.values.constantAt(inst, this.at);
    return constant ? this.onEachEdge(() => constant) : [];
  }

  /** For an instruction whose other operand, if it has one, is a constant. */
  private folded(inst: Instruction): KnownValue[] {
    const [first, ...rest] = inst.operands;
    const { layout } = inst.fn.module;
    return this.of(first).flatMap(({ from, value }) =>
      entry(from, foldOperation({ ...applyTo(inst, [value, ...rest]), flags: 0 }, layout)),
    );
  }

  /** One true side settles an `or`, and one false side an `and`. */
  private settledByEither(sides: readonly Value[], decisive: Constant): KnownValue[] {
    const [first, second] = sides.map((side) =>
      this.of(side).filter(({ value }) => value === decisive || isUndefOrPoison(value)),
    );
    const settled = new Set(first.map(({ from }) => from));
    const all = [...first, ...second.filter(({ from }) => !settled.has(from))];
    return all.map(({ from }) => ({ from, value: decisive }));
  }

  private ofCompare(compare: Compare): KnownValue[] | undefined {
    const phi = compare.operands.find((operand) => is(operand, 'phi'));
    // In a loop's header, the two sides could come from different iterations.
    if (phi?.block === this.block && !this.cx.loopHeaders.has(this.block)) {
      return this.ofComparedPhi(compare, phi);
    }
    const test = testOf(compare);
    if (!test || compare.type !== I1) return undefined;
    const { left, right } = compare;
    if (!this.isLocal(left)) return this.onEachEdge((from) => this.outcomeFrom(test, from));
    const isOffset = is(left, 'add') && left.right.kind === 'int' && !this.isLocal(left.left);
    if (!isOffset || right.kind !== 'int' || compare.opcode !== 'icmp') return this.folded(compare);
    // `x + C1 <u C2` is how `instcombine` writes a test of a range.
    const [offset, bound] = [left.right.value, IntegerRange.single(right.type.width, right.value)];
    return this.onEachEdge((from) => {
      const known = this.cx.values.onEdge(left.left, from, this.block, this.at);
      return rangeOf(known, left.type).shiftedBy(offset).compare(compare.details.predicate, bound);
    });
  }

  private ofComparedPhi(compare: Compare, phi: Phi): KnownValue[] {
    const query = queryByDefinition(compare.fn.module.layout);
    return phi.incomingBlocks.flatMap((from) => {
      const [left, right] = compare.operands.map((operand) =>
        valueOnEdge(operand, from, this.block),
      );
      // A value from the last trip round a loop must not be taken for the one of this trip.
      const isStale = (value: Value, at: number): boolean =>
        value !== compare.operand(at) && this.isLocal(value);
      if ([left, right].some(isStale) && !isConstant(left) && !isConstant(right)) return [];
      const simple = simplifyOperation({ ...applyTo(compare, [left, right]), flags: 0 }, query);
      if (simple || !isConstant(right) || this.isLocal(left)) return entry(from, simple?.value);
      const test = { predicate: compare.details.predicate, value: left, bound: right };
      return entry(from, compare.type === I1 ? this.outcomeFrom(test, from) : undefined);
    });
  }

  private ofSelect({ condition, trueValue, falseValue }: Select): KnownValue[] | undefined {
    const conditions = isKnown(trueValue) || isKnown(falseValue) ? this.of(condition) : [];
    if (conditions.length === 0) return undefined;
    return conditions.flatMap(({ from, value }) => {
      const holds = value.kind === 'int' ? value === TRUE : isKnown(trueValue);
      return entry(from, holds ? trueValue : falseValue);
    });
  }
}

function testOf(value: Value): Test | undefined {
  if (!isCompare(value) || !isConstant(value.right)) return undefined;
  return { predicate: value.details.predicate, value: value.left, bound: value.right };
}
