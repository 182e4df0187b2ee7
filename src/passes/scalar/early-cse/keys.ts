/** The spellings of one computation that `early-cse` recognizes. */
import {
  byteAddress,
  expressionOf,
  type Expression,
  ExpressionPool,
} from '../../../core/analysis/expression-key';
import { asAddress, constantOffsetOf } from '../../../core/analysis/pointers';
import { intrinsicSet } from '../../../core/facts/intrinsics';
import { integerOfType } from '../../../core/ir/constants';
import { callHas, isComputation, mayTouchMemory } from '../../../core/ir/effects';
import { POISON_FLAGS } from '../../../core/ir/flags';
import {
  intrinsicOf,
  is,
  isCompare,
  type Instruction,
  type Select,
} from '../../../core/ir/instruction';
import { complementedValue } from '../../../core/pattern/match';
import {
  inversePredicateOf,
  isEqualityPredicate,
  swappedPredicate,
} from '../../../core/ir/predicates';
import { indexType } from '../../../core/ir/type-layout';
import { VOID } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { ScopedMap } from './scoped-map';

const CONSTRAINED_ARITHMETIC = intrinsicSet(
  ...(
    [
      'fadd',
      'fsub',
      'fmul',
      'fdiv',
      'frem',
      'fcmp',
      'fcmps',
      'fptosi',
      'fptoui',
      'sitofp',
      'uitofp',
    ] as const
  ).map((name) => `llvm.experimental.constrained.${name}` as const),
);

function isConstrained(inst: Instruction): boolean {
  return CONSTRAINED_ARITHMETIC.has(intrinsicOf(inst));
}

/** An operand as it is compared. Equal strings of metadata need not be one value. */
function spelling(operand: Value): string {
  const isString = operand.kind === 'metadata' && operand.metadata.kind === 'string';
  return isString ? JSON.stringify(operand.metadata.bytes) : String(operand.id);
}

/** Whether its result depends on its operands alone. */
export function isPure(inst: Instruction): boolean {
  if (inst.opcode === 'call') {
    if (isConstrained(inst)) {
      return !inst.args.some((arg) => /fpexcept\.strict|round\.dynamic/.test(spelling(arg)));
    }
    // A coroutine may wake up on another thread, where such a call has another answer.
    if (mayTouchMemory(inst) || inst.type === VOID) return false;
    return !inst.fn.attributes.fn.has('presplitcoroutine');
  }
  return isComputation(inst);
}

/** A select is the same with its condition negated and its arms exchanged. */
function selectKey(select: Select): string {
  const negated = complementedValue(select.condition);
  const isNegated = negated && is(select.condition, 'xor') && isWhole(select.condition);
  const condition = isNegated ? negated : select.condition;
  const arms = [select.trueValue.id, select.falseValue.id];
  if (isNegated) arms.reverse();
  if (!isCompare(condition) || condition.flags & POISON_FLAGS) {
    return `select ${condition.id} ${arms.join()}`;
  }
  const { predicate } = condition.details;
  const [left, right] = [condition.left.id, condition.right.id];
  const isExtreme = arms.includes(left) && arms.includes(right) && !isEqualityPredicate(predicate);
  if (is(condition, 'icmp') && isExtreme) {
    const order = arms[0] === left ? predicate : swappedPredicate(predicate);
    return `extreme ${order.slice(0, 2)} ${Math.min(left, right)} ${Math.max(left, right)}`;
  }
  const inverse = inversePredicateOf(condition);
  const choice = inverse < predicate ? [inverse, ...arms.toReversed()] : [predicate, ...arms];
  return `select ${left} ${right} ${choice.join()}`;
}

/** A mask with a poison lane does not negate that lane. */
function isWhole(negation: Instruction): boolean {
  return negation.operands.every(({ kind }) => kind !== 'aggregate');
}

type Key = Expression | string;

/** Two instructions with one key give the same result. */
function computationKey(inst: Instruction, pool: ExpressionPool): Key {
  if (inst.opcode === 'select') return selectKey(inst);
  if (isConstrained(inst)) return `constrained ${inst.operands.map(spelling).join()}`;
  const address = inst.type.kind === 'pointer' ? asAddress(inst) : undefined;
  if (address) {
    // However it is spelled, an address with constant indices is its base and some bytes.
    const { layout } = inst.fn.module;
    const offset = constantOffsetOf(layout, address);
    if (offset !== undefined) {
      const bytes = integerOfType(indexType(layout, inst.type), offset);
      return pool.unique(byteAddress(inst.type, [address.pointer.id, bytes.id]));
    }
  }
  const operands = inst.operandUses.map(({ value }) => value.id);
  // In another block, other threads may take part in a convergent call.
  if (is(inst, 'call') && callHas(inst, 'convergent')) operands.push(inst.block.id);
  return pool.unique(expressionOf(inst, operands));
}

/** A map whose keys are computations. */
export class ByComputation<Item> extends ScopedMap<Key, Item> {
  private readonly pool = new ExpressionPool();

  keyOf(inst: Instruction): Key {
    return computationKey(inst, this.pool);
  }
}
