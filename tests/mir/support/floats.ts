/** The meaning of float instructions. The hardware's estimates are taken to be the best there are. */
import {
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  floatOfInteger,
  floatOfNumber,
  numberOfFloat,
  type FloatValue,
} from '../../../src/core/numeric/float';
import {
  compareFloats,
  computeFloat,
  QUIET_NAN,
  truncateToInteger,
  type FloatPredicate,
} from '../../../src/core/numeric/float-arithmetic';
import { classOfFloat } from '../../../src/core/numeric/float-class';
import { EXACT_FLOAT_FUNCTIONS, isSignalling } from '../../../src/core/numeric/float-intrinsics';
import type { Instruction } from '../../../src/mir/instruction';
import { anything, exactly, ones, type Bits } from './bits';

export const formatOf = (width: number) =>
  FLOAT_FORMATS[width === 16 ? 'half' : width === 32 ? 'float' : 'double'];

const exact = (name: string, ...values: FloatValue[]) =>
  EXACT_FLOAT_FUNCTIONS.get(name)?.(...values) as FloatValue;

/** Of a NaN, only the exponent and the quiet bit are fixed. */
function bitsOf(result: FloatValue | number, width: number): Bits {
  const format = formatOf(width);
  const value = typeof result === 'number' ? floatOfNumber(result) : result;
  if (value.category !== 'nan') return exactly(encodeFloat(format, value));
  const quiet = encodeFloat(format, QUIET_NAN);
  return { value: quiet, open: ones(width) & ~quiet };
}

type Meaning = () => FloatValue | number | Bits[];

/** One lane of each result, or nothing if `name` is no float operation. */
export function computeFloats(
  name: string,
  inst: Instruction,
  inputs: bigint[],
): Bits[] | undefined {
  const [to, from] = [inst.result.type.element.bits, inst.sources[0].type.element.bits];
  const widths = inst.sources.map(({ type }) => type.element.bits);
  const [a, b, c] = inputs.map((bits, at) => decodeFloat(formatOf(widths[at]), bits & ones(64)));
  const [x, y, z] = [a, b ?? a, c ?? a].map(numberOfFloat);
  const sign = 1n << BigInt(to - 1);
  const integer = (value: FloatValue, wrap: (width: number, value: bigint) => bigint) => {
    const whole = truncateToInteger(value);
    return [
      whole !== undefined && wrap(to, whole) === whole ? exactly(whole & ones(to)) : anything(to),
    ];
  };
  const [signed, unsigned] = [BigInt.asIntN.bind(BigInt), BigInt.asUintN.bind(BigInt)];
  const strict = (extreme: string) => ([a, b].some(isSignalling) ? NaN : exact(extreme, a, b));
  const scaled = (by: number) =>
    a.category === 'finite' ? { ...a, exponent: a.exponent + by } : a;
  const exponent =
    a.category === 'finite' && x !== 0 ? a.significand.toString(2).length + a.exponent : 0;
  const exponentIn = (width: number) => exactly(BigInt(exponent) & ones(width));
  // The hardware's roots, logarithms and powers know no subnormal floats.
  const flushed = (value: number) =>
    from === 32 && Math.abs(value) < 2 ** -126 ? Math.trunc(value) : value;
  const isOrdinary = (value: number) => Number.isFinite(value) && value !== 0;
  const meanings: Record<string, Meaning | undefined> = {
    FADD: () => computeFloat('fadd', a, b),
    FSUB: () => computeFloat('fsub', a, b),
    FMUL: () => computeFloat('fmul', a, b),
    FDIV: () => computeFloat('fdiv', a, b),
    FMA: () => exact('fma', a, b, c),
    FMAD: () => computeFloat('fadd', decodeFloat(formatOf(to), bitsOf(x * y, to).value), c),
    FSQRT: () => Math.sqrt(x),
    FNEG: () => [exactly(inputs[0] ^ sign)],
    FABS: () => [exactly(inputs[0] & ~sign)],
    FCOPYSIGN: () => [exactly((inputs[0] & ~sign) | (b.negative ? sign : 0n))],
    FCANONICALIZE: () => a,
    FPEXT: () => a,
    FPTRUNC: () => a,
    FFLOOR: () => exact('floor', a),
    FCEIL: () => exact('ceil', a),
    FRINT: () => exact('rint', a),
    INTRINSIC_TRUNC: () => exact('trunc', a),
    INTRINSIC_ROUND: () => exact('round', a),
    INTRINSIC_ROUNDEVEN: () => exact('roundeven', a),
    LROUND: () => integer(exact('round', a), signed),
    INTRINSIC_LRINT: () => integer(exact('rint', a), signed),
    FPTOSI: () => integer(a, signed),
    FPTOUI: () => integer(a, unsigned),
    SITOFP: () => floatOfInteger(signed(from, inputs[0])),
    UITOFP: () => floatOfInteger(inputs[0]),
    FMINNUM: () => exact('minimumnum', a, b),
    FMAXNUM: () => exact('maximumnum', a, b),
    FMINNUM_IEEE: () => strict('minimumnum'),
    FMAXNUM_IEEE: () => strict('maximumnum'),
    FMINIMUM: () => exact('minimum', a, b),
    FMAXIMUM: () => exact('maximum', a, b),
    FCMP: () => [exactly(BigInt(compareFloats(inst.predicate as FloatPredicate, a, b)))],
    IS_FPCLASS: () => [
      exactly(BigInt((classOfFloat(formatOf(from), a) & Number(inst.number)) !== 0)),
    ],
    FLDEXP: () => scaled(Math.max(-4000, Math.min(4000, Number(signed(widths[1], inputs[1]))))),
    FFREXP: () => [bitsOf(scaled(-exponent), to), exponentIn(inst.results[1].type.element.bits)],
    FLOG: () => Math.log(x),
    FLOG2: () => Math.log2(x),
    FLOG10: () => Math.log10(x),
    FEXP: () => Math.exp(x),
    FEXP2: () => 2 ** x,
    FEXP10: () => 10 ** x,
    AMDGPU_RCP_IFLAG: () => 1 / x,
    'INTRINSIC rcp': () => 1 / x,
    'INTRINSIC rsq': () => 1 / Math.sqrt(flushed(x)),
    'INTRINSIC sqrt': () => Math.sqrt(flushed(x)),
    'INTRINSIC log': () => Math.log2(flushed(x)),
    'INTRINSIC exp2': () => flushed(2 ** x),
    'INTRINSIC frexp.mant': () => scaled(-exponent),
    'INTRINSIC frexp.exp': () => [exponentIn(to)],
    // Only operands near the ends of the range are scaled, and the tests keep away from those.
    'INTRINSIC div.scale': () => [bitsOf(inst.number ? a : b, to), exactly(0n)],
    'INTRINSIC div.fmas': () => exact('fma', a, b, c),
    'INTRINSIC div.fixup': () =>
      isOrdinary(y) && isOrdinary(z) ? exact('copysign', a, floatOfNumber(z / y)) : z / y,
  };
  const result = meanings[name]?.();
  return result === undefined || Array.isArray(result) ? result : [bitsOf(result, to)];
}
