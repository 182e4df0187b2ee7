/** Transfer functions: the lattice value of an instruction's result, given those of its operands. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { FALSE, integerOfType, isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import type { Argument } from '../../ir/function';
import {
  is,
  isBinary,
  isCallLike,
  isCast,
  isCompare,
  type BinaryInstruction,
  type CallLike,
  type CastInstruction,
  type Compare,
  type Instruction,
  type InstructionOf,
} from '../../ir/instruction';
import { Access, accessAnywhere, declaredEffects } from '../../ir/memory-effects';
import { isFloatOpcode } from '../../ir/opcodes';
import { applyTo, operatorOf } from '../../ir/operation';
import { isEqualityPredicate } from '../../ir/predicates';
import { scalarType, scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { checkedOperation, INTEGER_FUNCTIONS } from '../../numeric/integer-intrinsics';
import { IntegerRange } from '../../numeric/range';
import { computeRange, rangesOverflow, resizeRange } from '../../numeric/range-arithmetic';
import { foldOperation } from '../fold';
import { calledBuiltin } from '../fold/calls';
import { isNullPointerValid } from '../pointers';
import { simplifyBinary, simplifyOperation } from '../simplify';
import { attributeOf, declaredRange } from '../values/assumptions';
import { intrinsicRange, RANGED_INTRINSICS, vscaleRange } from '../values/intrinsic-range';
import { noWrapOf, queryAt } from '../values/query';
import {
  constantOf,
  exactly,
  inRange,
  isPending,
  meet,
  isNonNull,
  nonNull,
  rangeOf,
  UNKNOWN,
  OVERDEFINED,
  type LatticeValue,
} from './value';

/** A struct has a lattice value for each field; any other value has just one. */
export type OperandStates = (value: Value, field?: number) => LatticeValue;

/** What attributes and metadata say. */
export function declaredState(value: Argument | Instruction): LatticeValue {
  const range = scalarType(value.type).kind === 'integer' ? declaredRange(value) : undefined;
  if (range) return inRange(range);
  if (value.type.kind !== 'pointer') return OVERDEFINED;
  const isMarked =
    attributeOf(value, 'nonnull') ?? (is(value, 'load') && value.metadata('nonnull'));
  const isReadable =
    attributeOf(value, 'dereferenceable') && !isNullPointerValid(value.type, value.fn);
  return isMarked || isReadable ? nonNull(value.type) : OVERDEFINED;
}

/** What a parameter holds when a call passes this. Its attributes may narrow that down. */
export function receivedBy(parameter: Argument, passed: LatticeValue): LatticeValue {
  // The callee gets a copy, which it can tell from the original by writing to it.
  const mayWrite = accessAnywhere(declaredEffects(parameter.fn.attributes.fn)) & Access.write;
  if (mayWrite && parameter.attributes.has('byval')) return OVERDEFINED;
  const declared = declaredState(parameter);
  if (passed.kind === 'overdefined') return declared;
  if (passed.kind !== 'range' || declared.kind !== 'range' || passed.range.size === 1n)
    return passed;
  return inRange(passed.range.intersect(declared.range), passed.orUndef);
}

/** For anything but a phi. */
export function evaluate(
  inst: Instruction,
  field: number,
  statesAt: (user: Instruction) => OperandStates,
): LatticeValue {
  const of = statesAt(inst);
  if (inst.type.kind === 'struct') {
    if (!is(inst, 'insertvalue') || inst.details.positions.length > 1) return OVERDEFINED;
    if (inst.details.positions[0] !== field) return of(inst.operand(0), field);
    return inst.operand(1).type.kind === 'struct' ? OVERDEFINED : of(inst.operand(1));
  }
  if (isBinary(inst)) return evaluateBinary(inst, of);
  if (isCast(inst)) return evaluateCast(inst, of);
  if (isCompare(inst)) return evaluateCompare(inst, of);
  if (isCallLike(inst)) return evaluateCall(inst, of);
  switch (inst.opcode) {
    case 'select': {
      const condition = of(inst.condition);
      if (isPending(condition)) return UNKNOWN;
      const known = constantOf(condition, inst.condition.type);
      if (known?.kind === 'int') return of(known === FALSE ? inst.falseValue : inst.trueValue);
      return meet(of(inst.trueValue), of(inst.falseValue));
    }
    case 'fneg':
    case 'freeze':
      return folded(inst, of) ?? OVERDEFINED;
    case 'alloca':
      return isNullPointerValid(inst.type, inst.fn) ? OVERDEFINED : nonNull(inst.type);
    case 'getelementptr': {
      if (!isNonNull(of(inst.pointer))) return folded(inst, of) ?? OVERDEFINED;
      const staysInObject = inst.has(Flag.inbounds) && !isNullPointerValid(inst.type, inst.fn);
      return staysInObject || inst.has(Flag.nuw) ? nonNull(inst.type) : OVERDEFINED;
    }
    case 'load': {
      if (inst.has(Flag.volatile)) return OVERDEFINED;
      const pointer = constantOf(of(inst.pointer), inst.pointer.type);
      if (pointer && isNullValue(pointer)) {
        return isNullPointerValid(pointer.type, inst.fn) ? OVERDEFINED : UNKNOWN;
      }
      return folded(inst, of) ?? declaredState(inst);
    }
    case 'extractvalue':
      return evaluateField(inst, statesAt);
    default:
      return OVERDEFINED;
  }
}

/** The constant that it folds to; `UNKNOWN` if that may yet turn out; `undefined` if it cannot. */
function folded(inst: Instruction, of: OperandStates): LatticeValue | undefined {
  const operands: Value[] = [];
  for (const operand of inst.operands) {
    if (operand.type.kind === 'struct') return undefined;
    if (isPending(of(operand))) return UNKNOWN;
    const constant = constantOf(of(operand), operand.type);
    if (!constant) return undefined;
    operands.push(constant);
  }
  const result = foldOperation(applyTo(inst, operands), inst.fn.module.layout, inst.fn);
  return result && exactly(result);
}

function evaluateBinary(inst: BinaryInstruction, of: OperandStates): LatticeValue {
  const { opcode, type, left, right } = inst;
  const [a, b] = [of(left), of(right)];
  if (isPending(a) || isPending(b)) return UNKNOWN;
  if (a.kind === 'overdefined' && b.kind === 'overdefined') return OVERDEFINED;
  if (a.kind === 'constant' || b.kind === 'constant') {
    const first = constantOf(a, type) ?? left;
    const second = constantOf(b, type) ?? right;
    const result = simplifyBinary(opcode, first, second, queryAt(inst));
    if (result && isConstant(result)) return exactly(result);
  }
  if (isFloatOpcode(opcode)) return OVERDEFINED;
  return inRange(computeRange(opcode, rangeOf(a, type), rangeOf(b, type), noWrapOf(inst.flags)));
}

function evaluateCast(inst: CastInstruction, of: OperandStates): LatticeValue {
  const { opcode, value } = inst;
  const constant = folded(inst, of);
  if (constant) return constant;
  if (opcode !== 'trunc' && opcode !== 'zext' && opcode !== 'sext') return OVERDEFINED;
  const width = scalarWidth(inst.type);
  let range = rangeOf(of(value), value.type);
  if (inst.has(Flag.nuw)) {
    range = range.intersect(resizeRange('zext', IntegerRange.full(width), range.width));
  }
  return inRange(resizeRange(opcode, range, width));
}

function evaluateCompare(inst: Compare, of: OperandStates): LatticeValue {
  const [a, b] = [of(inst.left), of(inst.right)];
  if (isPending(a) || isPending(b)) return UNKNOWN;
  if (a.kind === 'constant' && b.kind === 'constant') return folded(inst, of) ?? OVERDEFINED;
  if (inst.opcode === 'fcmp') return OVERDEFINED;
  const { predicate } = inst.details;
  let answer =
    a.kind === 'range' && b.kind === 'range' ? a.range.compare(predicate, b.range) : undefined;
  const excludes = (x: LatticeValue, y: LatticeValue): boolean =>
    x.kind === 'not' && y.kind === 'constant' && x.value === y.value;
  if ((excludes(a, b) || excludes(b, a)) && isEqualityPredicate(predicate)) {
    answer = predicate === 'ne';
  }
  return answer === undefined ? OVERDEFINED : exactly(integerOfType(inst.type, answer));
}

function evaluateCall(call: CallLike, of: OperandStates): LatticeValue {
  const name = operatorOf(call);
  const width = scalarWidth(call.type);
  if (name === 'vscale') return inRange(vscaleRange(call.fn, width));
  if (RANGED_INTRINSICS.has(name)) {
    if (call.args.some((argument) => isPending(of(argument)))) return UNKNOWN;
    const ranges = call.args.map((argument) => rangeOf(of(argument), argument.type));
    return inRange(intrinsicRange(name, ranges, width));
  }
  if (callsIntrinsic(call, 'constrained')) return evaluateConstrained(call, of);
  if (INTEGER_FUNCTIONS.has(name)) return folded(call, of) ?? OVERDEFINED;
  if (calledBuiltin(call, call.fn) === undefined) return declaredState(call);
  return folded(call, of) ?? declaredState(call);
}

/** Its last arguments are metadata, which say how it rounds and whether it may trap. */
function evaluateConstrained(call: CallLike, of: OperandStates): LatticeValue {
  const operands: Value[] = [];
  for (const operand of call.operands) {
    if (operand.kind !== 'metadata' && isPending(of(operand))) return UNKNOWN;
    operands.push(constantOf(of(operand), operand.type) ?? operand);
  }
  const result = simplifyOperation(applyTo(call, operands), queryAt(call))?.value;
  return result && isConstant(result) ? exactly(result) : OVERDEFINED;
}

function evaluateField(
  inst: InstructionOf<'extractvalue'>,
  statesAt: (user: Instruction) => OperandStates,
): LatticeValue {
  const source = inst.operand(0);
  const [field, ...deeper] = inst.details.positions;
  if (source.type.kind !== 'struct' || deeper.length > 0) return OVERDEFINED;
  const checked = is(source, 'call') && checkedOperation(operatorOf(source));
  if (!checked) return statesAt(inst)(source, field);
  const of = statesAt(source);
  if (source.args.some((argument) => isPending(of(argument)))) return UNKNOWN;
  const [a, b] = source.args.map((argument) => rangeOf(of(argument), argument.type));
  if (field === 0) return inRange(computeRange(checked.operation, a, b));
  const overflows = rangesOverflow(checked.operation, a, b, checked.signedness);
  return overflows === false ? exactly(integerOfType(inst.type, false)) : OVERDEFINED;
}
