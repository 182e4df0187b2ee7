/** The float intrinsics and their namesakes in C's library. Round a result with `encodeFloat`. */
import { finite, floatOfNumber, numberOfFloat, QUIET_BIT, type FloatValue } from './float';
import { compareFloats, computeFloat, isFloatZero, quieted } from './float-arithmetic';

type FloatFunction = (...args: FloatValue[]) => FloatValue;

/** Whether to go on to the next whole number, away from zero. `half` is the fraction against ½. */
type Rounding = (negative: boolean, half: bigint, isOdd: boolean) => boolean;

function rounding(goesUp: Rounding): FloatFunction {
  return (x) => {
    if (x.category !== 'finite' || x.exponent >= 0) return quieted(x);
    const places = BigInt(-x.exponent);
    const whole = x.significand >> places;
    const fraction = x.significand - (whole << places);
    const half = 2n * fraction - (1n << places);
    const up = fraction !== 0n && goesUp(x.negative, half, whole % 2n === 1n);
    return finite(x.negative, whole + BigInt(up), 0);
  };
}

const toNearestEven = rounding((_, half, isOdd) => half > 0n || (half === 0n && isOdd));

export function isSignalling(value: FloatValue): boolean {
  return value.category === 'nan' && (value.payload & QUIET_BIT) === 0n;
}

/** `ignores` tells which NaNs give way to the other argument. -0 counts as less than +0. */
function extreme(which: 'min' | 'max', ignores: 'none' | 'quiet' | 'all'): FloatFunction {
  return (a, b) => {
    for (const value of [a, b]) {
      const wins = ignores === 'none' || (ignores === 'quiet' && isSignalling(value));
      if (value.category === 'nan' && wins) return quieted(value);
    }
    if (a.category === 'nan') return quieted(b);
    if (b.category === 'nan') return a;
    const isLess = isFloatZero(a) && isFloatZero(b) ? a.negative : compareFloats('olt', a, b);
    return isLess === (which === 'min') ? a : b;
  };
}

const fused: FloatFunction = (a, b, c) => computeFloat('fadd', computeFloat('fmul', a, b), c);

/** Those whose result IEEE 754 fixes, in every format. */
export const EXACT_FLOAT_FUNCTIONS: ReadonlyMap<string, FloatFunction> = new Map<
  string,
  FloatFunction
>([
  ['fabs', (x) => ({ ...x, negative: false })],
  ['copysign', (x, sign) => ({ ...x, negative: sign.negative })],
  ['floor', rounding((negative) => negative)],
  ['ceil', rounding((negative) => !negative)],
  ['trunc', rounding(() => false)],
  ['round', rounding((_, half) => half >= 0n)],
  ['roundeven', toNearestEven],
  ['rint', toNearestEven],
  ['nearbyint', toNearestEven],
  ['minnum', extreme('min', 'quiet')],
  ['maxnum', extreme('max', 'quiet')],
  ['minimum', extreme('min', 'none')],
  ['maximum', extreme('max', 'none')],
  ['minimumnum', extreme('min', 'all')],
  ['maximumnum', extreme('max', 'all')],
  ['fma', fused],
  ['fmuladd', fused],
]);

/** In fixed point with this many binary places, 2 / sqrt(pi). */
const PLACES = 128n;
const ERF_FACTOR = 0x1_20dd_7504_29b6_d11a_e3a9_14fe_d7fd_8688n;

/** JavaScript has no error function. Its Taylor series cancels too much to be summed in doubles. */
function erf(number: number): number {
  const x = floatOfNumber(number);
  if (x.category !== 'finite' || Math.abs(number) > 6) return Math.sign(number);
  const square = (x.significand ** 2n) << (BigInt(2 * x.exponent) + PLACES);
  let sum = 0n;
  for (let n = 0n, term = 1n << PLACES; term !== 0n; n++) {
    sum += term / (2n * n + 1n);
    term = (-term * square) / ((n + 1n) << PLACES);
  }
  const exponent = x.exponent - 2 * Number(PLACES);
  return numberOfFloat(finite(x.negative, x.significand * sum * ERF_FACTOR, exponent));
}

/** Those that are computed in doubles by the host's library, whose last bit may vary. */
export const HOST_FLOAT_FUNCTIONS: ReadonlyMap<string, (...args: number[]) => number> = new Map([
  ...(
    ['sqrt', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh'] as const
  ).map((name) => [name, Math[name]] as const),
  ...(['exp', 'log', 'log2', 'log10', 'pow'] as const).map((name) => [name, Math[name]] as const),
  ['log1p', Math.log1p],
  ['erf', erf],
  ['exp2', (x: number) => 2 ** x],
  ['exp10', (x: number) => (Number.isInteger(x) && Math.abs(x) < 400 ? Number(`1e${x}`) : 10 ** x)],
]);
