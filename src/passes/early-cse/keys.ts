/** The spellings of one computation that `early-cse` recognizes. */
import { expressionOf, keyOf } from '../../core/analysis/expression-key';
import { asAddress, constantOffsetOf } from '../../core/analysis/pointers';
import { callHas, mayTouchMemory } from '../../core/ir/effects';
import { POISON_FLAGS } from '../../core/ir/flags';
import { is, isCompare, type Instruction, type Select } from '../../core/ir/instruction';
import { complementedValue } from '../../core/ir/match';
import {
  inverseFloatPredicate,
  inverseIntegerPredicate,
  swappedPredicate,
} from '../../core/ir/predicates';
import { VOID } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';

const PURE_OPCODES =
  /^(fneg|freeze|select|getelementptr|shufflevector|(extract|insert)(element|value))$/;

const CONSTRAINED_ARITHMETIC =
  /^llvm\.experimental\.constrained\.(f(add|sub|mul|div|rem|cmps?)|fpto[su]i|[su]itofp)$/;

/** An operand as it is compared. Equal strings of metadata need not be one value. */
function spelling(operand: Value): string {
  const isString = operand.kind === 'metadata' && operand.metadata.kind === 'string';
  return isString ? JSON.stringify(operand.metadata.bytes) : String(operand.id);
}

/** Whether its result depends on its operands alone. */
export function isPure(inst: Instruction): boolean {
  if (inst.opcode === 'call') {
    if (CONSTRAINED_ARITHMETIC.test(inst.intrinsic ?? '')) {
      return !inst.args.some((arg) => /fpexcept\.strict|round\.dynamic/.test(spelling(arg)));
    }
    // A coroutine may wake up on another thread, where such a call has another answer.
    const maySuspend = inst.fn.attributes.fn.has('presplitcoroutine');
    return !mayTouchMemory(inst) && inst.type !== VOID && !maySuspend;
  }
  return ['binary', 'cast', 'compare'].includes(inst.info.form) || PURE_OPCODES.test(inst.opcode);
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
  const isExtreme = arms.includes(left) && arms.includes(right) && predicate.length === 3;
  if (is(condition, 'icmp') && isExtreme) {
    const order = arms[0] === left ? predicate : swappedPredicate(predicate);
    return `extreme ${order.slice(0, 2)} ${Math.min(left, right)} ${Math.max(left, right)}`;
  }
  const inverse = is(condition, 'icmp')
    ? inverseIntegerPredicate(condition.details.predicate)
    : inverseFloatPredicate(condition.details.predicate);
  const choice = inverse < predicate ? [inverse, ...arms.toReversed()] : [predicate, ...arms];
  return `select ${left} ${right} ${choice.join()}`;
}

/** A mask with a poison lane does not negate that lane. */
function isWhole(negation: Instruction): boolean {
  return negation.operands.every((mask) => !isConstant(mask) || mask.kind !== 'aggregate');
}

export function computationKey(inst: Instruction): string {
  if (inst.opcode === 'select') return selectKey(inst);
  if (is(inst, 'call') && CONSTRAINED_ARITHMETIC.test(inst.intrinsic ?? '')) {
    return `constrained ${inst.operands.map(spelling).join()}`;
  }
  const address = inst.type.kind === 'pointer' ? asAddress(inst) : undefined;
  const offset = address && constantOffsetOf(inst.fn.module.layout, address);
  if (offset !== undefined) return `offset ${inst.operand(0).id} ${offset}`;
  const key = keyOf(
    expressionOf(
      inst,
      inst.operands.map(({ id }) => id),
    ),
  );
  // In another block, other threads may take part in a convergent call.
  return is(inst, 'call') && callHas(inst, 'convergent') ? `${key} in ${inst.block.id}` : key;
}
