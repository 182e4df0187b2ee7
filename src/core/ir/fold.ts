/**
 * Constant folding that needs no data layout. Each function gives the result, or `undefined` if
 * it cannot be written more simply. Flags such as `nsw` are ignored, which is always allowed.
 */
import { finite, floatOfInteger } from '../numeric/float';
import {
  compareFloats,
  computeFloat,
  negateFloat,
  QUIET_NAN,
  quieted,
  truncateToInteger,
  type FloatPredicate,
} from '../numeric/float-arithmetic';
import {
  compareIntegers,
  computeInteger,
  fitsSigned,
  fitsUnsigned,
  type IntegerOperation,
  type IntegerPredicate,
} from '../numeric/integer';
import {
  allOnesValue,
  constantAggregate,
  constantFloat,
  constantInt,
  constantSplat,
  floatOfType,
  integerOfType,
  integerValue,
  isAllOnes,
  isNullValue,
  isUndefOrPoison,
  membersOf,
  nullValue,
  poison,
  splatElement,
  undef,
  type Constant,
} from './constants';
import { isFloatOpcode, opcodeInfo, type BinaryOpcode, type CastOpcode } from './opcodes';
import { isEqualityPredicate, isTrueWhenEqual, type Predicate } from './predicates';
import { I1, scalarType, withScalarType, type Type } from './types';

export type Folded = Constant | undefined;

/** Folds vectors element by element, into a vector of type `result`. */
export function foldLanes(
  result: Type,
  vectors: readonly Constant[],
  fold: (...lane: Constant[]) => Folded,
): Folded {
  if (result.kind !== 'vector') return undefined;
  const splats = vectors.map(splatElement);
  if (splats.every((element) => element !== undefined)) {
    const element = fold(...splats);
    return element && constantSplat(result, element);
  }
  const columns = vectors.map(membersOf);
  if (!columns.every((members) => members !== undefined)) return undefined;
  const lanes = columns[0].map((_, at) => fold(...columns.map((members) => members[at])));
  return lanes.every((lane) => lane !== undefined) ? constantAggregate(result, lanes) : undefined;
}

export function foldNegation(operand: Constant): Folded {
  if (isUndefOrPoison(operand)) return operand;
  if (operand.kind === 'float') return floatOfType(operand.type, negateFloat(operand.value));
  return foldLanes(operand.type, [operand], foldNegation);
}

/** Whether `x op constant` is `x`, for an integer operation. */
export function isRightIdentity(opcode: BinaryOpcode, constant: Constant): boolean {
  if (opcode === 'and') return isAllOnes(constant);
  if (['mul', 'udiv', 'sdiv'].includes(opcode)) return integerValue(constant) === 1n;
  return opcode !== 'urem' && opcode !== 'srem' && integerValue(constant) === 0n;
}

/** The `e` for which `x op e` is `x`. Not for a remainder, which has none. */
export function identityOf(opcode: BinaryOpcode, type: Type): Constant {
  if (opcode === 'and') return allOnesValue(type);
  if (opcode === 'fadd') return floatOfType(type, finite(true, 0n, 0));
  if (opcode === 'fmul' || opcode === 'fdiv') return floatOfType(type, finite(false, 1n, 0));
  return opcode === 'mul' || opcode.endsWith('div') ? integerOfType(type, 1) : nullValue(type);
}

export function foldBinary(opcode: BinaryOpcode, a: Constant, b: Constant): Folded {
  const { type } = a;
  const { commutative } = opcodeInfo(opcode);
  if (isRightIdentity(opcode, b)) return a;
  if (commutative && isRightIdentity(opcode, a)) return b;
  if (a.kind === 'poison' || b.kind === 'poison') return poison(type);
  if (type.kind === 'vector') return foldLanes(type, [a, b], (x, y) => foldBinary(opcode, x, y));

  if (isFloatOpcode(opcode)) {
    if (a.kind === 'undef' && b.kind === 'undef') return a;
    // An undef operand may be chosen to be a NaN.
    if (a.kind === 'undef' || b.kind === 'undef') return floatOfType(type, QUIET_NAN);
    if (a.kind !== 'float' || b.kind !== 'float') return undefined;
    return floatOfType(type, computeFloat(opcode, a.value, b.value));
  }
  if (a.kind === 'undef' || b.kind === 'undef') return foldWithUndef(opcode, a, b);
  if (a.kind === 'int' && b.kind === 'int') {
    const result = computeInteger(opcode, a.value, b.value, a.type.width);
    return result === undefined ? poison(type) : constantInt(a.type, result);
  }
  return foldAbsorbing(opcode, b) ?? (commutative ? foldAbsorbing(opcode, a) : undefined);
}

/** A right operand that decides the result alone: `x * 0`, `x | -1`, `x % 1`, `x / 0`. */
function foldAbsorbing(opcode: IntegerOperation, right: Constant): Folded {
  if (opcode === 'or') return isAllOnes(right) ? right : undefined;
  if (opcode === 'mul' || opcode === 'and') return isNullValue(right) ? right : undefined;
  if (!/div|rem/.test(opcode)) return undefined;
  if (isNullValue(right)) return poison(right.type);
  return integerValue(right) === 1n ? nullValue(right.type) : undefined;
}

/** `undef` may be taken to be any value, so each case picks the one that suits it best. */
function foldWithUndef(opcode: IntegerOperation, a: Constant, b: Constant): Constant {
  const { type } = a;
  const both = a === b;
  switch (opcode) {
    case 'add':
    case 'sub':
      return undef(type);
    case 'xor':
      return both ? nullValue(type) : undef(type);
    case 'and':
      return both ? a : nullValue(type);
    case 'or':
      return both ? a : allOnesValue(type);
    case 'mul': {
      // An odd factor can still give every value.
      const factor = integerValue(a) ?? integerValue(b) ?? 0n;
      return both || factor % 2n === 1n ? undef(type) : nullValue(type);
    }
    case 'shl':
    case 'lshr':
    case 'ashr':
      return b.kind === 'undef' ? poison(type) : nullValue(type);
    default:
      return b.kind === 'undef' || isNullValue(b) ? poison(type) : nullValue(type);
  }
}

export function foldCompare(predicate: Predicate, a: Constant, b: Constant): Folded {
  return scalarType(a.type).kind === 'float'
    ? foldFloatCompare(predicate as FloatPredicate, a, b)
    : foldIntegerCompare(predicate as IntegerPredicate, a, b);
}

function foldIntegerCompare(predicate: IntegerPredicate, a: Constant, b: Constant): Folded {
  const type = withScalarType(a.type, I1);
  if (a.kind === 'poison' || b.kind === 'poison') return poison(type);
  if (a.kind === 'undef' || b.kind === 'undef') {
    if (isEqualityPredicate(predicate) || a === b) return undef(type);
    return integerOfType(type, isTrueWhenEqual(predicate));
  }
  if (a.kind === 'int' && b.kind === 'int') {
    return integerOfType(type, compareIntegers(predicate, a.value, b.value, a.type.width));
  }
  if (type.kind === 'vector') {
    return foldLanes(type, [a, b], (x, y) => foldIntegerCompare(predicate, x, y));
  }
  if (a === b) return integerOfType(type, isTrueWhenEqual(predicate));
  if (isNullValue(b) && (predicate === 'uge' || predicate === 'ult')) {
    return integerOfType(type, predicate === 'uge');
  }
  if (isEqualityPredicate(predicate) && areDifferentAddresses(a, b)) {
    return integerOfType(type, predicate === 'ne');
  }
  return undefined;
}

function areDifferentAddresses(a: Constant, b: Constant): boolean {
  if (isNullValue(a) || isNullValue(b)) return isNeverNull(a) || isNeverNull(b);
  return hasOwnAddress(a) && hasOwnAddress(b);
}

function isNeverNull(constant: Constant): boolean {
  if (constant.kind === 'blockaddress') return true;
  if (constant.kind !== 'variable' && constant.kind !== 'function') return false;
  return constant.properties.linkage !== 'extern_weak' && constant.type.addressSpace === 0;
}

/** A global that can be merged with another, replaced, or is empty, may share its address. */
function hasOwnAddress(constant: Constant): boolean {
  if (constant.kind !== 'variable' && constant.kind !== 'function') return false;
  if (constant.isInterposable || constant.properties.unnamedAddress === 'unnamed_addr') {
    return false;
  }
  return !mayBeEmpty(constant.valueType);
}

function mayBeEmpty(type: Type): boolean {
  if (type.kind === 'array') return type.length === 0n || mayBeEmpty(type.element);
  return type.kind === 'struct' && type.fields.every(mayBeEmpty);
}

function foldFloatCompare(predicate: FloatPredicate, a: Constant, b: Constant): Folded {
  const type = withScalarType(a.type, I1);
  if (predicate === 'true' || predicate === 'false') {
    return integerOfType(type, predicate === 'true');
  }
  if (a.kind === 'poison' || b.kind === 'poison') return poison(type);
  if (a.kind === 'undef' || b.kind === 'undef') {
    return integerOfType(type, compareFloats(predicate, QUIET_NAN, QUIET_NAN));
  }
  if (a.kind === 'float' && b.kind === 'float') {
    return integerOfType(type, compareFloats(predicate, a.value, b.value));
  }
  return foldLanes(type, [a, b], (x, y) => foldFloatCompare(predicate, x, y));
}

export function foldSelect(condition: Constant, ifTrue: Constant, ifFalse: Constant): Folded {
  if (isNullValue(condition)) return ifFalse;
  if (isAllOnes(condition)) return ifTrue;
  if (condition.kind === 'poison') return poison(ifTrue.type);
  if (condition.kind === 'undef') return isUndefOrPoison(ifTrue) ? ifTrue : ifFalse;
  if (ifTrue === ifFalse || ifFalse.kind === 'poison') return ifTrue;
  if (ifTrue.kind === 'poison') return ifFalse;
  if (condition.type.kind !== 'vector') return undefined;
  return foldLanes(ifTrue.type, [condition, ifTrue, ifFalse], foldSelect);
}

export function foldCast(opcode: CastOpcode, operand: Constant, to: Type): Folded {
  if (operand.type === to) return operand;
  if (operand.kind === 'poison') return poison(to);
  if (operand.kind === 'undef') {
    // These cannot give every value of the wider type, so the result is not undef.
    return ['zext', 'sext', 'uitofp', 'sitofp'].includes(opcode) ? nullValue(to) : undef(to);
  }
  const isExpressible = opcode !== 'addrspacecast' && to.kind !== 'x86_amx';
  if (isNullValue(operand) && isExpressible) return nullValue(to);
  if (opcode === 'bitcast' && isAllOnes(operand) && isExpressible) return allOnesValue(to);
  if (operand.type.kind === 'vector') {
    if (to.kind !== 'vector' || to.length !== operand.type.length) return undefined;
    return foldLanes(to, [operand], (element) => foldCast(opcode, element, scalarType(to)));
  }
  if (to.kind === 'vector') return undefined;
  return foldScalarCast(opcode, operand, to);
}

function foldScalarCast(opcode: CastOpcode, operand: Constant, to: Type): Folded {
  if (operand.kind === 'int') {
    const value = opcode === 'sext' || opcode === 'sitofp' ? operand.signed : operand.value;
    if (to.kind === 'integer') return constantInt(to, value);
    if (to.kind !== 'float') return undefined;
    if (opcode !== 'bitcast') return floatOfType(to, floatOfInteger(value));
    // Which half of a ppc_fp128 comes first depends on the target.
    return to.format.name === 'ppc_fp128' ? undefined : constantFloat(to, value);
  }
  if (operand.kind !== 'float') return undefined;
  if (opcode === 'bitcast') {
    if (operand.type.format.name === 'ppc_fp128') return undefined;
    if (to.kind === 'float') return constantFloat(to, operand.bits);
    return integerOfType(to, operand.bits);
  }
  if (to.kind !== 'integer') return floatOfType(to, quieted(operand.value));
  const value = truncateToInteger(operand.value);
  const fits = opcode === 'fptosi' ? fitsSigned : fitsUnsigned;
  return value !== undefined && fits(value, to.width) ? constantInt(to, value) : poison(to);
}
