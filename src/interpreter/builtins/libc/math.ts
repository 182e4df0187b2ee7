/** `math.h`. What IEEE 754 fixes is exact in every format, and the rest is computed in doubles. */
import type { IRFunction } from '../../../core/ir/function';
import { I32, scalarWidth } from '../../../core/ir/types';
import {
  decodeFloat,
  finite,
  floatOfInteger,
  floatOfNumber,
  numberOfFloat,
  type FloatValue,
} from '../../../core/numeric/float';
import {
  compareFloats,
  computeFloat,
  isFloatZero,
  QUIET_NAN,
  truncateToInteger,
} from '../../../core/numeric/float-arithmetic';
import { EXACT_FLOAT_FUNCTIONS } from '../../../core/numeric/float-intrinsics';
import { fitsSigned, signedMax, signedMin } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { binaryOperation } from '../../operations';
import { floatArithmetic, formatOf } from '../../operations/floats';
import type { Operation, Signature } from '../../operations/lanes';
import type { Builtin } from '../builtin';
import { floatIntrinsic } from '../float-intrinsics';
import {
  exponentOf,
  fractionAndExponent,
  fractionAndWholePart,
  scaled,
  type Split,
} from '../float-parts';
import type { LibraryCall, Result, Row } from './call';
import { EDOM, ERANGE, setErrno } from './errno';
import { erf, erfc, gamma, logGamma } from './special-functions';

const ZERO = finite(false, 0n, 0);

function exactly(name: string, value: FloatValue): FloatValue {
  return present(EXACT_FLOAT_FUNCTIONS.get(name), name)(value);
}

/** By their number of arguments, the functions that an intrinsic or an instruction also computes. */
const LIKE_INTRINSICS = [
  '',
  `sqrt fabs floor ceil trunc round roundeven rint nearbyint exp exp2 exp10 log log2 log10
   sin cos tan asin acos atan sinh cosh tanh`,
  'pow atan2 copysign fmod fmin fmax',
  'fma',
].map((names) => names.split(/\s+/));

const IN_DOUBLES: ReadonlyMap<string, (...args: number[]) => number> = new Map([
  ...(['cbrt', 'expm1', 'log1p', 'asinh', 'acosh', 'atanh'] as const).map(
    (name) => [name, Math[name]] as const,
  ),
  ['hypot', (x: number, y: number) => Math.hypot(x, y)],
  ['erf', erf],
  ['erfc', erfc],
  ['tgamma', gamma],
  ['lgamma', logGamma],
]);

function positiveDifference(a: FloatValue, b: FloatValue): FloatValue {
  return compareFloats('ole', a, b) ? ZERO : computeFloat('fsub', a, b);
}

/** What is left after taking away the nearest multiple of `b`, which may be more than `a`. */
function nearestRemainder(a: FloatValue, b: FloatValue): FloatValue {
  if (a.category !== 'finite' || b.category !== 'finite' || isFloatZero(b)) {
    return computeFloat('frem', a, b);
  }
  const multiple = exactly('roundeven', computeFloat('fdiv', a, b));
  const left = computeFloat('fsub', a, computeFloat('fmul', multiple, b));
  return isFloatZero(left) ? { ...left, negative: a.negative } : left;
}

const EXACT: ReadonlyMap<string, (a: FloatValue, b: FloatValue) => FloatValue> = new Map([
  ['fdim', positiveDifference],
  ['remainder', nearestRemainder],
]);

function operationOf(name: string, signature: Signature): Operation | undefined {
  const count = signature.operands.length;
  if (LIKE_INTRINSICS.at(count)?.includes(name)) {
    if (name === 'fmod') return binaryOperation('frem', signature);
    return floatIntrinsic(name, signature);
  }
  const [exact, inDoubles] = [EXACT.get(name), IN_DOUBLES.get(name)];
  if (exact?.length === count) return floatArithmetic(signature, ([a, b]) => exact(a, b));
  if (inDoubles?.length !== count) return undefined;
  return floatArithmetic(signature, (values, machine) => {
    machine.approximate(`the precision of ${name}`);
    return floatOfNumber(inDoubles(...values.map(numberOfFloat)));
  });
}

/** A function whose arguments and result are floats of one type. */
export function mathFunction({ name }: IRFunction, signature: Signature): Builtin | undefined {
  const { result, operands } = signature;
  if (result.kind !== 'float' || operands.some((type) => type !== result)) return undefined;
  const compute = operationOf(name, signature) ?? operationOf(name.replace(/[fl]$/, ''), signature);
  if (!compute) return undefined;
  return (machine, args) => {
    const value = compute(machine, args);
    const bits = [value, ...args];
    if (!machine.process || !bits.every((one) => typeof one === 'bigint')) return value;
    const [answer, ...given] = bits.map((one) => decodeFloat(result.format, one));
    const error = errorOf(name, answer, given);
    if (error) setErrno({ machine, name }, error);
    return value;
  };
}

function errorOf(name: string, result: FloatValue, args: FloatValue[]): number | undefined {
  if (args.some(({ category }) => category === 'nan')) return undefined;
  if (result.category === 'nan') return EDOM;
  if (args.some(({ category }) => category === 'infinity')) return undefined;
  const underflows = /^(exp|pow)/.test(name) && isFloatZero(result) && !isFloatZero(args[0]);
  return result.category === 'infinity' || underflows ? ERANGE : undefined;
}

/** A float that is too large gives the lowest integer, as it does on x86. */
function roundedToInteger(c: LibraryCall, rounding: string): bigint {
  const width = scalarWidth(c.signature.result) || 64;
  const whole = truncateToInteger(exactly(rounding, c.float(0)));
  return whole !== undefined && fitsSigned(whole, width) ? whole : signedMin(width);
}

/** A float in two parts: the first is returned, and the second stored. */
function splitOff(c: LibraryCall, split: Split, stored = c.signature.operands[0]): Result {
  const [first, second] = split(c.float(0), stored);
  c.store(c.pointer(1), stored, second);
  return first;
}

function exponentAsInteger(c: LibraryCall): bigint | number {
  const value = c.float(0);
  return exponentOf(value) ?? (value.category === 'infinity' ? signedMax(32) : signedMin(32));
}

function exponentAsFloat(c: LibraryCall): FloatValue {
  const value = c.float(0);
  const twos = exponentOf(value);
  if (twos !== undefined) return floatOfInteger(BigInt(twos));
  return value.category === 'nan' ? value : { category: 'infinity', negative: isFloatZero(value) };
}

/** Neighbouring floats of one sign have neighbouring bit patterns. */
function neighbour(c: LibraryCall): FloatValue {
  const [from, to, format] = [c.float(0), c.float(1), formatOf(c.signature.operands[0])];
  if (compareFloats('uno', from, to)) return QUIET_NAN;
  if (compareFloats('oeq', from, to)) return to;
  if (isFloatZero(from)) return { ...decodeFloat(format, 1n), negative: to.negative };
  const isAwayFromZero = compareFloats('olt', from, to) !== from.negative;
  return decodeFloat(format, c.integer(0) + (isAwayFromZero ? 1n : -1n));
}

const inEachType = (names: string): string => names.replace(/\w+/g, '$& $&f $&l');

export const MORE_MATH: readonly Row[] = [
  [inEachType('lround llround'), 'i f', (c) => roundedToInteger(c, 'round')],
  [inEachType('lrint llrint'), 'i f', (c) => roundedToInteger(c, 'rint')],
  [inEachType('ldexp scalbn scalbln'), 'f fi', (c) => scaled(c.float(0), c.signed(1))],
  ['frexp frexpf frexpl', 'f fp', (c) => splitOff(c, fractionAndExponent, I32)],
  ['modf modff modfl', 'f fp', (c) => splitOff(c, fractionAndWholePart)],
  [inEachType('ilogb'), 'i f', exponentAsInteger],
  [inEachType('logb'), 'f f', exponentAsFloat],
  [inEachType('nan'), 'f p', () => QUIET_NAN],
  ['nextafter nextafterf', 'f ff', neighbour],
];
