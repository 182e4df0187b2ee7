/**
 * Simplification finds a constant, or a value that already exists, that can stand for an operation.
 * It never makes an instruction, so any pass may ask it at any time. The answer may be more defined
 * than the operation was: `x * 0` is 0 even if `x` is poison.
 */
import { poison } from '../../ir/constants';
import type { Instruction } from '../../ir/instruction';
import { opcodeInfo, type BinaryOpcode } from '../../ir/opcodes';
import { applyTo, type Operation } from '../../ir/operation';
import { ShapeIndex } from '../../pattern/shape-index';
import { swappedPredicate } from '../../ir/predicates';
import { VOID } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { spendFuel } from '../../support/fuel';
import { foldOperation } from '../fold';
import { queryAt, type Query } from '../values/query';
import { ARITHMETIC_RULES } from './arithmetic';
import { BITWISE_RULES } from './bitwise';
import { CAST_RULES } from './casts';
import { CHOICE_RULES } from './choices';
import { CONDITION_RULES } from './conditions';
import { binaryOperation, Context } from './context';
import { FLOAT_COMPARE_RULES } from './float-compare';
import { FLOAT_RULES } from './floats';
import { INTEGER_COMPARE_RULES } from './integer-compare';
import { INTRINSIC_RULES } from './intrinsics';
import { MEMBER_RULES } from './members';
import { nearMissesFor } from './near-misses';
import { POINTER_RULES } from './pointers';
import { POISON_RULE, REGROUPING_RULES } from './regroup';
import { firstOf, type Rule, type Simplification } from './rule';
import { SHIFT_RULES } from './shifts';
import { STRICT_FLOAT_RULES } from './strict-floats';
import { substitute, type Substitution } from './substitute';

export type { Simplification } from './rule';

/** The first rule that applies wins. */
export const RULES: readonly Rule[] = [
  POISON_RULE,
  ...ARITHMETIC_RULES,
  ...SHIFT_RULES,
  ...BITWISE_RULES,
  ...CONDITION_RULES,
  ...INTEGER_COMPARE_RULES,
  ...POINTER_RULES,
  ...CAST_RULES,
  ...CHOICE_RULES,
  ...MEMBER_RULES,
  ...INTRINSIC_RULES,
  ...FLOAT_RULES,
  ...FLOAT_COMPARE_RULES,
  ...STRICT_FLOAT_RULES,
  ...REGROUPING_RULES,
];

const INDEX = new ShapeIndex(RULES);

/** Spares the rules a case: where operands commute, a constant goes on the right. */
function withConstantLast(operation: Operation): Operation {
  const { opcode, type, operands, flags, details } = operation;
  const { predicate } = details;
  const commutes = predicate !== undefined || opcodeInfo(opcode).commutative;
  if (!commutes || !isConstant(operands[0]) || isConstant(operands[1])) {
    return { opcode, type, operands, flags, details };
  }
  const turned = predicate ? { predicate: swappedPredicate(predicate) } : details;
  return { opcode, type, operands: operands.toReversed(), flags, details: turned };
}

function applyRules(given: Operation, cx: Context): Simplification | undefined {
  spendFuel();
  if (given.type === VOID || given.details.tail === 'musttail') return undefined;
  const operation = withConstantLast(given);
  const folded =
    operation.opcode === 'load' ? undefined : foldOperation(operation, cx.layout, cx.fn);
  if (folded) return { value: folded, because: 'its operands are constants' };
  for (const rule of INDEX.rulesFor(operation)) {
    const result = rule.apply(operation, cx);
    if (result) return result;
  }
  return undefined;
}

/** For an operation that need not exist as an instruction. */
export function simplifyOperation(operation: Operation, query: Query): Simplification | undefined {
  return applyRules(operation, new Context(applyRules, query.layout, query.at, query.branches));
}

/** About half of all instructions are of a kind that no rule and no folding speaks of. */
function isOpaque(inst: Instruction): boolean {
  if (inst.type === VOID || inst.opcode === 'alloca' || inst.isTerminator) return true;
  if (inst.opcode !== 'call') return inst.info.pad;
  // Of ordinary functions, only the mathematical ones are folded.
  return inst.callee.kind === 'function' && !inst.callee.intrinsic && inst.type.kind !== 'float';
}

/** What the instruction can be replaced by, and why. */
export function explainSimplification(
  inst: Instruction,
  query?: Query,
): Simplification | undefined {
  if (isOpaque(inst)) return undefined;
  const result = simplifyOperation(inst, query ?? queryAt(inst));
  if (result?.value !== inst) return result;
  return { value: poison(inst.type), because: 'it is defined by itself, in code that never runs' };
}

/** What the instruction can be replaced by. Given `operands`, what it could be if it had those. */
export function simplifyInstruction(
  inst: Instruction,
  operands?: readonly Value[],
): Value | undefined {
  if (!operands) return explainSimplification(inst)?.value;
  return simplifyOperation(applyTo(inst, operands), queryAt(inst))?.value;
}

/** `mayChooseUndef` must be off if an operand also goes into another operation. */
export function simplifyBinary(
  opcode: BinaryOpcode,
  left: Value,
  right: Value,
  { layout, at, branches }: Query,
  { mayChooseUndef = true } = {},
): Value | undefined {
  const cx = new Context(applyRules, layout, at, branches, mayChooseUndef);
  return applyRules(binaryOperation(opcode, left, right), cx)?.value;
}

/** What `value` comes to where some of the values in it are known to equal others. */
export function simplifyGiven(
  value: Value,
  substitution: Substitution,
  { layout, at, branches }: Query,
): Value | undefined {
  const cx = new Context(applyRules, layout, at, branches, !substitution.exact);
  return substitute(value, substitution, cx);
}

export function tryRule(rule: Rule, inst: Instruction): Simplification | undefined {
  return rule.apply(inst, new Context(applyRules, inst.fn.module.layout, inst, undefined));
}

/** For an instruction that did not simplify: what it looks as if it should be, and why not. */
export function explainNearMiss(inst: Instruction): Simplification | undefined {
  return firstOf(nearMissesFor(inst), ({ rule, flaw }) => {
    const result = tryRule(rule, inst);
    return result && { value: result.value, because: flaw };
  });
}
