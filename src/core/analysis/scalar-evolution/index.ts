/** Scalar evolution: the canonical expression for each integer and pointer. A phi is opaque. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { Flag } from '../../ir/flags';
import type { GetElementPtr, Instruction } from '../../ir/instruction';
import { indexType, isScalable } from '../../ir/type-layout';
import { scalarWidth } from '../../ir/types';
import { isInstruction, type Value } from '../../ir/values';
import type { DataLayout } from '../../target/data-layout';
import type { DominatorTree } from '../dominators';
import { asExtremum } from '../values/extremum';
import { isKnownNonNegative } from '../values/known-bits';
import { queryAt } from '../values/query';
import { ExpressionBuilder, type Expression } from './expressions';

export function hasExpression({ type }: Value): boolean {
  return type.kind === 'integer' || type.kind === 'pointer';
}

export class ScalarEvolution {
  readonly pool = new ExpressionBuilder();
  private readonly expressions = new Map<Value, Expression>();

  constructor(
    private readonly layout: DataLayout,
    private readonly dominators: DominatorTree,
  ) {}

  /** Works out the operands first. Reachable code has no cycle that does not pass through a phi. */
  of(root: Value): Expression {
    const stack = [root];
    for (let value = stack.at(-1); value; value = stack.at(-1)) {
      const operands = this.expressions.has(value) ? [] : this.modelledOperands(value);
      const waiting = operands.filter((operand) => !this.expressions.has(operand));
      for (const operand of waiting) stack.push(operand);
      if (waiting.length > 0) continue;
      if (!this.expressions.has(value)) this.expressions.set(value, this.build(value));
      stack.pop();
    }
    return this.expressions.get(root) ?? this.opaque(root);
  }

  /** The address that `address` would compute from these indices in place of its own. */
  addressWith(address: GetElementPtr, indices: readonly Expression[]): Expression {
    const { pool, layout } = this;
    const width = this.widthOf(address);
    const steps = addressSteps(address.details.elementType, address.indices) ?? [];
    const offsets = steps.map((step, at) => {
      const field = fieldOffsetOf(layout, step);
      if (field !== undefined) return pool.constant(field, width);
      const stride = pool.constant(strideOf(layout, step), width);
      return pool.mul([stride, pool.resize('sext', indices[at], width)]);
    });
    return pool.add([this.of(address.pointer), ...offsets]);
  }

  /** What cannot be negative extends the same way with zeros, which is the canonical form. */
  signExtended(value: Value, width: number, at: Instruction): Expression {
    const widens = width > this.widthOf(value);
    const withZeros = widens && isKnownNonNegative(value, queryAt(at));
    return this.pool.resize(withZeros ? 'zext' : 'sext', this.of(value), width);
  }

  widthOf({ type }: Value): number {
    return scalarWidth(type.kind === 'pointer' ? indexType(this.layout, type) : type);
  }

  private opaque(value: Value): Expression {
    return this.pool.opaque(value, this.widthOf(value));
  }

  private modelledOperands(value: Value): Value[] {
    if (!isInstruction(value) || !hasExpression(value) || value.opcode === 'phi') return [];
    if (!this.dominators.isReachable(value.block)) return [];
    return value.operands.filter(hasExpression);
  }

  private build(value: Value): Expression {
    if (value.kind === 'int') return this.pool.constant(value.value, value.type.width);
    const isModelled = isInstruction(value) && this.modelledOperands(value).length > 0;
    return (isModelled && this.buildInstruction(value)) || this.opaque(value);
  }

  private buildInstruction(inst: Instruction): Expression | undefined {
    const { pool } = this;
    const width = this.widthOf(inst);
    const operands = (): Expression[] => inst.operands.map((operand) => this.of(operand));
    const times = (factor: bigint, value: Value): Expression =>
      pool.mul([pool.constant(factor, width), this.of(value)]);
    switch (inst.opcode) {
      case 'add':
        return pool.add(operands());
      case 'or':
        return inst.has(Flag.disjoint) ? pool.add(operands()) : undefined;
      case 'sub':
        return pool.add([this.of(inst.left), times(-1n, inst.right)]);
      case 'mul':
        return pool.mul(operands());
      case 'shl': {
        const { right } = inst;
        return right.kind === 'int' && right.value < width
          ? times(1n << right.value, inst.left)
          : undefined;
      }
      case 'trunc':
      case 'zext':
        return pool.resize('zext', this.of(inst.value), width);
      case 'sext':
        return this.signExtended(inst.value, width, inst);
      case 'bitcast':
        return inst.value.type === inst.type ? this.of(inst.value) : undefined;
      case 'getelementptr': {
        if (isScalable(inst.details.elementType)) return undefined;
        const indices = inst.indices.map((index) => this.signExtended(index, width, inst));
        return this.addressWith(inst, indices);
      }
      default: {
        const parts = inst.type.kind === 'integer' ? asExtremum(inst) : undefined;
        return parts && pool.extremum(parts.kind, [this.of(parts.left), this.of(parts.right)]);
      }
    }
  }
}
