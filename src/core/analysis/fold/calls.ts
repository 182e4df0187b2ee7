/** Calls of intrinsics, and of C's mathematical functions, whose arguments are constants. */
import { isNoBuiltin, libraryFunctionIn, prototypeOf } from '../../facts/library';
import { mathFamilyOf, type MathName } from '../../facts/library/math';
import {
  constantAggregate,
  constantSplat,
  floatOfType,
  integerOfType,
  isUndefOrPoison,
  memberOf,
  membersOf,
  nullValue,
  poison,
  splatElement,
  type Constant,
  type ConstantFloat,
} from '../../ir/constants';
import { foldBinary, foldLanes, type Folded } from '../../ir/fold';
import type { IRFunction } from '../../ir/function';
import type { BinaryOpcode } from '../../ir/opcodes';
import { operatorOf, type Operation } from '../../ir/operation';
import { I1, memberCount, scalarType, scalarWidth, structType, type Type } from '../../ir/types';
import {
  binaryExponent,
  floatOfNumber,
  floatOfInteger,
  numberOfFloat,
  type FloatValue,
} from '../../numeric/float';
import {
  computeFloat,
  isFloatZero,
  nearestQuotient,
  quieted,
  truncateToInteger,
} from '../../numeric/float-arithmetic';
import { classOfFloat, FloatClass } from '../../numeric/float-class';
import { correctlyRounded } from '../../numeric/elementary';
import { EXACT_FLOAT_FUNCTIONS, HOST_FLOAT_FUNCTIONS } from '../../numeric/float-intrinsics';
import {
  checkedOperation,
  computeWithOverflow,
  INTEGER_FUNCTIONS,
} from '../../numeric/integer-intrinsics';
import { greater, lesser, limitsOf } from '../../numeric/range';
import { denormalModes, flushed } from './denormals';

/** The functions of C's library that are folded, in `float` and `double`. */
const FOLDED_FAMILIES: ReadonlySet<MathName | undefined> = new Set<MathName>([
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh'] as const),
  ...(['exp', 'exp2', 'log', 'log2', 'log10', 'pow', 'sqrt', 'fabs', 'fmod'] as const),
  ...(['remainder', 'logb', 'ilogb', 'log1p', 'erf'] as const),
  ...(['floor', 'ceil', 'trunc', 'round', 'roundeven', 'rint', 'nearbyint'] as const),
]);

/** The intrinsic without its `llvm.`, or the mathematical function, that a call in `fn` means. */
export function calledBuiltin(call: Operation, fn: IRFunction | undefined): string | undefined {
  const callee = call.operands.at(-1);
  if (call.opcode !== 'call' || callee?.kind !== 'function') return undefined;
  if (callee.intrinsic) {
    return isNoBuiltin(call) ? undefined : operatorOf(call).replace('llvm.', '');
  }
  const name = fn && libraryFunctionIn(fn, callee, call);
  if (!name || call.details.attributes?.fn.has('strictfp')) return undefined;
  const family = mathFamilyOf(name);
  const isLongDouble = prototypeOf(name)[0] === 'anyfloat';
  return FOLDED_FAMILIES.has(family) && !isLongDouble ? family : undefined;
}

export function foldCall(
  call: Operation,
  args: readonly Constant[],
  fn: IRFunction | undefined,
): Folded {
  const name = calledBuiltin(call, fn);
  if (name === undefined) return undefined;
  const { type } = call;
  if (name.startsWith('vector.interleave')) return foldInterleaving(type, args);
  if (name.startsWith('vector.deinterleave')) return foldDeinterleaving(type, args[0]);
  if (name.startsWith('vector.')) return foldWholeVector(name.slice('vector.'.length), type, args);
  if (type.kind === 'struct' && type.fields[0]?.kind === 'vector') {
    return foldFields(name, type, args, fn);
  }
  if (type.kind !== 'vector') return foldScalarCall(name, type, args, fn);
  const vectors = args.filter((argument) => argument.type.kind === 'vector');
  if (vectors.length === 0 || vectors.some((vector) => memberCount(vector.type) !== type.length)) {
    return undefined;
  }
  return foldLanes(type, vectors, (...lanes) => {
    const scalars = args.map((argument) => lanes[vectors.indexOf(argument)] ?? argument);
    return foldScalarCall(name, type.element, scalars, fn);
  });
}

/** An intrinsic that gives a struct of vectors. */
function foldFields(
  name: string,
  type: Type,
  args: readonly Constant[],
  fn: IRFunction | undefined,
): Folded {
  if (type.kind !== 'struct' || args.some((argument) => argument.type.kind !== 'vector')) {
    return undefined;
  }
  const laneType = structType(type.fields.map(scalarType));
  const fields = type.fields.map((field, index) =>
    foldLanes(field, args, (...lanes) => {
      const result = foldScalarCall(name, laneType, lanes, fn);
      return result && memberOf(result, index);
    }),
  );
  return fields.every((field) => field !== undefined) ? constantAggregate(type, fields) : undefined;
}

/** One lane of each part in turn. */
function foldInterleaving(type: Type, parts: readonly Constant[]): Folded {
  const element = splatElement(parts[0]);
  if (type.kind === 'vector' && element && parts.every((part) => part === parts[0]))
    return constantSplat(type, element);
  const members = parts.map(membersOf);
  if (!members.every((lanes) => lanes !== undefined)) return undefined;
  return constantAggregate(
    type,
    members[0].flatMap((_, lane) => members.map((lanes) => lanes[lane])),
  );
}

function foldDeinterleaving(type: Type, whole: Constant): Folded {
  const [element, lanes] = [splatElement(whole), membersOf(whole)];
  if (type.kind !== 'struct') return undefined;
  const parts = type.fields.map((field, at) => {
    if (element && field.kind === 'vector') return constantSplat(field, element);
    return (
      lanes &&
      constantAggregate(
        field,
        lanes.filter((_, lane) => lane % type.fields.length === at),
      )
    );
  });
  return parts.every((part) => part !== undefined) ? constantAggregate(type, parts) : undefined;
}

function foldWholeVector(
  name: string,
  type: Type,
  [vector, second, third]: readonly Constant[],
): Folded {
  const lanes = vector && membersOf(vector);
  if (!lanes || (type.kind === 'vector' && type.scalable)) return undefined;
  if (name === 'reverse') return constantAggregate(type, lanes.toReversed());
  if (name === 'extract' && second.kind === 'int') {
    const part = lanes.slice(Number(second.value), Number(second.value) + memberCount(type));
    return part.length === memberCount(type) ? constantAggregate(type, part) : undefined;
  }
  if (name === 'insert' && third.kind === 'int') {
    const part = membersOf(second);
    if (!part) return undefined;
    const merged = lanes.map((lane, at) => part[at - Number(third.value)] ?? lane);
    return constantAggregate(type, merged);
  }
  const [, operator] = /^reduce\.(add|mul|and|or|xor|[us]m(?:in|ax))$/.exec(name) ?? [];
  if (!operator) return undefined;
  if (lanes.some(({ kind }) => kind === 'poison')) return poison(type);
  if (lanes.some(({ kind }) => kind !== 'int')) return undefined;
  const combine = (a: Constant, b: Constant): Folded =>
    INTEGER_FUNCTIONS.has(operator)
      ? foldIntegerCall(operator, type, [a, b])
      : foldBinary(operator as BinaryOpcode, a, b);
  return lanes.slice(1).reduce<Folded>((total, lane) => total && combine(total, lane), lanes[0]);
}

function foldScalarCall(
  name: string,
  type: Type,
  args: readonly Constant[],
  fn: IRFunction | undefined,
): Folded {
  if (name === 'is.constant') return isPlainData(args[0]) ? integerOfType(type, true) : undefined;
  if (args[0]?.type.kind === 'integer') return foldIntegerCall(name, type, args);
  if (/^fpto[us]i\.sat$/.test(name)) {
    return foldSaturatingCast(name === 'fptosi.sat', type, args[0]);
  }
  const isMathematical =
    HOST_FLOAT_FUNCTIONS.has(name) ||
    EXACT_FLOAT_FUNCTIONS.has(name) ||
    ['sincos', 'frexp', 'is.fpclass'].includes(name);
  if (isMathematical && args[0].kind === 'poison') return poison(type);
  if (name === 'canonicalize' && args[0].kind === 'undef') return nullValue(type);
  return args[0]?.kind === 'float' ? foldFloatCall(name, type, args[0], args, fn) : undefined;
}

function isPlainData(constant: Constant): boolean {
  if (constant.kind === 'aggregate' || constant.kind === 'splat') {
    return constant.operands.every(isPlainData);
  }
  return !constant.tracksUses;
}

function foldIntegerCall(name: string, type: Type, args: readonly Constant[]): Folded {
  const [compute, checked] = [INTEGER_FUNCTIONS.get(name), checkedOperation(name)];
  if (!compute && !checked) return undefined;
  if (args.some(({ kind }) => kind === 'poison')) return poison(type);
  if (!args.every((argument) => argument.kind === 'int')) return undefined;
  const values = args.map(({ value }) => value);
  const { width } = args[0].type;
  if (checked) {
    const [result, overflows] = computeWithOverflow(checked, values[0], values[1], width);
    return constantAggregate(type, [
      integerOfType(args[0].type, result),
      integerOfType(I1, overflows),
    ]);
  }
  const result = compute?.(values, width);
  return result === undefined ? poison(type) : integerOfType(type, result);
}

function foldSaturatingCast(isSigned: boolean, type: Type, operand: Constant): Folded {
  if (isUndefOrPoison(operand)) return nullValue(type);
  if (operand.kind !== 'float') return undefined;
  const { value } = operand;
  if (value.category === 'nan') return nullValue(type);
  const [least, greatest] = limitsOf(scalarWidth(type), isSigned ? 'signed' : 'unsigned');
  const whole = truncateToInteger(value) ?? (value.negative ? least : greatest);
  return integerOfType(type, greater(least, lesser(whole, greatest)));
}

/** Far past where every format overflows or underflows. */
const MAX_SCALING = 100_000n;

function foldFloatCall(
  name: string,
  type: Type,
  first: ConstantFloat,
  args: readonly Constant[],
  fn: IRFunction | undefined,
): Folded {
  const { value } = first;
  const { format } = first.type;
  const second = args.at(1);
  if (name === 'frexp') return foldSplit(type, first);
  if (format.name === 'ppc_fp128' && name !== 'fabs' && name !== 'copysign') return undefined;
  if (second?.kind === 'int') {
    if (name === 'is.fpclass') {
      return integerOfType(type, (classOfFloat(format, value) & Number(second.value)) !== 0);
    }
    if (name === 'powi') return foldOnHost('pow', type, [value, floatOfInteger(second.signed)]);
    if (name !== 'ldexp') return undefined;
    if (value.category !== 'finite') return floatOfType(type, quieted(value));
    const scaling = Number(greater(-MAX_SCALING, lesser(second.signed, MAX_SCALING)));
    return floatOfType(type, { ...value, exponent: value.exponent + scaling });
  }
  if (!args.every((argument) => argument.kind === 'float')) return undefined;
  const values = args.map((argument) => argument.value);
  if (name === 'canonicalize') {
    const { input, output } = denormalModes(fn, type);
    return value.category === 'nan' ? undefined : flushed(first, input === 'ieee' ? output : input);
  }
  if (name === 'fmod') {
    const result = computeFloat('frem', values[0], values[1]);
    return result.category === 'nan' ? undefined : floatOfType(type, result);
  }
  if (name === 'remainder') {
    const result = nearestQuotient(values[0], values[1]);
    return result && floatOfType(type, result.remainder);
  }
  if (name === 'logb' || name === 'ilogb') {
    if (value.category !== 'finite' || isFloatZero(value)) return undefined;
    const power = binaryExponent(value);
    return name === 'logb' ? floatOfType(type, floatOfNumber(power)) : integerOfType(type, power);
  }
  if (name === 'sincos') {
    const parts = ['sin', 'cos'].map((part) => foldOnHost(part, first.type, values));
    return parts.every((part) => part !== undefined) ? constantAggregate(type, parts) : undefined;
  }
  const exact = EXACT_FLOAT_FUNCTIONS.get(name);
  return exact ? floatOfType(type, exact(...values)) : foldOnHost(name, type, values);
}

/** `frexp` gives a fraction from 0.5 up to 1, and a power of two. */
function foldSplit(type: Type, whole: ConstantFloat): Folded {
  if (type.kind !== 'struct') return undefined;
  const { value } = whole;
  const isNumber = value.category === 'finite' && !isFloatZero(value);
  const power = isNumber ? binaryExponent(value) + 1 : 0;
  const fraction = isNumber ? { ...value, exponent: value.exponent - power } : quieted(value);
  return constantAggregate(type, [
    floatOfType(whole.type, fraction),
    integerOfType(type.fields[1], power),
  ]);
}

/** A call that would set `errno`, by leaving its domain or its range, is left to run. */
function foldOnHost(name: string, type: Type, args: readonly FloatValue[]): Folded {
  const compute = HOST_FLOAT_FUNCTIONS.get(name);
  if (!compute || type.kind !== 'float' || type.format.width > 64) return undefined;
  if (args.some(({ category }) => category !== 'finite')) return undefined;
  const numbers = args.map(numberOfFloat);
  const result = floatOfNumber(correctlyRounded(name, numbers, compute(...numbers)));
  const underflows = /^(exp|pow|atan2)/.test(name) && !isFloatZero(args[0]);
  const errors = FloatClass.nan | FloatClass.infinity | (underflows ? FloatClass.zero : 0);
  return classOfFloat(type.format, result) & errors ? undefined : floatOfType(type, result);
}
