import { scalarWidth } from '../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  finite,
  floatOfNumber,
  numberOfFloat,
  QUIET_BIT,
  type FloatValue,
} from '../../core/numeric/float';
import {
  compareFloats,
  computeFloat,
  isFloatZero,
  QUIET_NAN,
  quieted,
  truncateToInteger,
} from '../../core/numeric/float-arithmetic';
import {
  bitLength,
  saturated,
  signedMax,
  signedMin,
  toSigned,
  wrap,
} from '../../core/numeric/integer';
import type { Machine } from '../machine';
import { classOf, floatArithmetic, floatOperation, formatOf, isNan } from '../operations/floats';
import { laneWise, type Operation, type Signature } from '../operations/lanes';

/** Whether to round away from zero, given twice the fraction, the unit, and the integer part. */
type Rounding = (negative: boolean, twice: bigint, unit: bigint, whole: bigint) => boolean;

const toEven: Rounding = (_, twice, unit, whole) =>
  twice > unit || (twice === unit && whole % 2n === 1n);

const ROUNDINGS = new Map<string, Rounding>([
  ['trunc', () => false],
  ['floor', (negative, twice) => negative && twice > 0n],
  ['ceil', (negative, twice) => !negative && twice > 0n],
  ['round', (_, twice, unit) => twice >= unit],
  ['roundeven', toEven],
  ['rint', toEven],
  ['nearbyint', toEven],
]);

/** No standard fixes the last bits of these, so JavaScript's are as good as any. */
const APPROXIMATE = new Map<string, (...operands: number[]) => number>([
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh'] as const).map(
    (name) => [name, Math[name]] as const,
  ),
  ...(['exp', 'log', 'log2', 'log10'] as const).map((name) => [name, Math[name]] as const),
  ['exp2', (power) => 2 ** power],
  ['exp10', (power) => 10 ** power],
  ['pow', (base, power) => (Math.abs(base) === 1 && !Number.isFinite(power) ? 1 : base ** power)],
]);

export function floatIntrinsic(name: string, signature: Signature): Operation | undefined {
  const rounding = ROUNDINGS.get(name);
  if (rounding) return floatArithmetic(signature, ([value]) => toIntegral(value, rounding));
  const approximate = APPROXIMATE.get(name);
  if (approximate) {
    return floatArithmetic(signature, (values, machine) => {
      machine.approximate(`the precision of ${name}`);
      return floatOfNumber(approximate(...values.map(numberOfFloat)));
    });
  }
  if (/^(min|max)(num|imum|imumnum)$/.test(name)) {
    return floatArithmetic(signature, ([a, b], machine) => extreme(machine, name, a, b));
  }
  switch (name) {
    case 'sqrt':
      return floatArithmetic(signature, ([value]) => squareRoot(value));
    case 'canonicalize':
      return floatArithmetic(signature, ([value]) => quieted(value));
    case 'fma':
    case 'fmuladd':
      return floatArithmetic(signature, ([a, b, c], machine) => {
        const format = formatOf(signature.result);
        const product = computeFloat('fmul', a, b);
        const fused = computeFloat('fadd', product, c);
        if (name === 'fma') return fused;
        const apart = computeFloat('fadd', decodeFloat(format, encodeFloat(format, product)), c);
        const isSame = encodeFloat(format, apart) === encodeFloat(format, fused);
        return isSame || machine.choose(2) === 0 ? apart : fused;
      });
    default:
      return bitIntrinsic(name, signature);
  }
}

/** Those that look at the bits of a float, or that mix floats with integers. */
function bitIntrinsic(name: string, signature: Signature): Operation | undefined {
  const [type] = signature.operands;
  const width = scalarWidth(signature.result);
  switch (name) {
    case 'fabs':
      return floatOperation(signature, (_, [bits]) => bits & signedMax(formatOf(type).width));
    case 'copysign':
      return floatOperation(signature, (machine, [size, sign]) => {
        if (isNan(formatOf(type), sign)) machine.observeNan();
        return (size & signedMax(width)) | (sign & signedMin(width));
      });
    case 'is.fpclass':
      return laneWise(signature, (machine, [bits, classes]) => {
        if (isNan(formatOf(type), bits)) machine.observeNan();
        return BigInt((classOf(formatOf(type), bits) & Number(classes)) !== 0);
      });
    case 'fptosi.sat':
    case 'fptoui.sat':
      return laneWise(signature, (_, [bits]) => {
        const value = decodeFloat(formatOf(type), bits);
        if (value.category === 'nan') return 0n;
        const whole = truncateToInteger(value) ?? (value.negative ? -1n : 1n) << BigInt(width);
        return wrap(saturated(whole, width, name === 'fptosi.sat'), width);
      });
    case 'powi':
      return floatOperation(signature, (machine, [bits, power]) => {
        machine.approximate('the precision of powi');
        const base = numberOfFloat(decodeFloat(formatOf(type), bits));
        const exponent = Number(toSigned(power, scalarWidth(signature.operands[1])));
        return encodeFloat(formatOf(type), floatOfNumber(base ** exponent));
      });
    default:
      return undefined;
  }
}

function toIntegral(value: FloatValue, roundsAway: Rounding): FloatValue {
  if (value.category !== 'finite' || value.exponent >= 0) return quieted(value);
  const unit = 1n << BigInt(-value.exponent);
  const whole = value.significand / unit;
  const isAway = roundsAway(value.negative, 2n * (value.significand % unit), unit, whole);
  return finite(value.negative, isAway ? whole + 1n : whole, 0);
}

function extreme(machine: Machine, name: string, a: FloatValue, b: FloatValue): FloatValue {
  const isMinimum = name.startsWith('min');
  if (a.category === 'nan' || b.category === 'nan') {
    const [nan, other] = a.category === 'nan' ? [a, b] : [b, a];
    if (name.endsWith('imum') || other.category === 'nan') return quieted(nan);
    // A signalling NaN may or may not have been quieted on its way here.
    const signals = nan.category === 'nan' && !(nan.payload & QUIET_BIT) && name.length === 6;
    return signals && machine.choose(2) === 1 ? quieted(nan) : other;
  }
  if (isFloatZero(a) && isFloatZero(b)) return a.negative === isMinimum ? a : b;
  return compareFloats('olt', a, b) === isMinimum ? a : b;
}

/** Half of this is more bits than any format keeps. */
const RADICAND_BITS = 256;

function squareRoot(value: FloatValue): FloatValue {
  if (value.category === 'nan' || isFloatZero(value)) return quieted(value);
  if (value.negative) return QUIET_NAN;
  if (value.category === 'infinity') return value;
  const shift = RADICAND_BITS + (value.exponent & 1);
  const radicand = value.significand << BigInt(shift);
  // Newton's method, from above.
  let root = 1n << BigInt(Math.ceil(bitLength(radicand) / 2));
  while (root * root > radicand) root = (root + radicand / root) >> 1n;
  const sticky = root * root === radicand ? 0n : 1n;
  return finite(false, (root << 1n) | sticky, (value.exponent - shift) / 2 - 1);
}
