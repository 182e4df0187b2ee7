/** IEEE 754 arithmetic on exact values. Round the result once, with `encodeFloat`. */
import { exactSum, finite, QUIET_BIT, quotient, type Finite, type FloatValue } from './float';

export type FloatOperation = 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'frem';

/** The position of each is its truth table: bits for equal, greater, less and unordered. */
export const FLOAT_PREDICATES = [
  'false',
  'oeq',
  'ogt',
  'oge',
  'olt',
  'ole',
  'one',
  'ord',
  'uno',
  'ueq',
  'ugt',
  'uge',
  'ult',
  'ule',
  'une',
  'true',
] as const;
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];

const [EQUAL, GREATER, LESS, UNORDERED] = [1, 2, 4, 8];

export const QUIET_NAN: FloatValue = { category: 'nan', negative: false, payload: QUIET_BIT };

type NotNan = Exclude<FloatValue, { category: 'nan' }>;

export function isFloatZero(value: FloatValue): boolean {
  return value.category === 'finite' && value.significand === 0n;
}

export function negateFloat<T extends FloatValue>(value: T): T {
  return { ...value, negative: !value.negative };
}

export function quieted(value: FloatValue): FloatValue {
  return value.category === 'nan' ? { ...value, payload: value.payload | QUIET_BIT } : value;
}

export function computeFloat(operation: FloatOperation, a: FloatValue, b: FloatValue): FloatValue {
  if (a.category === 'nan') return quieted(a);
  if (b.category === 'nan') return quieted(b);
  switch (operation) {
    case 'fadd':
      return add(a, b);
    case 'fsub':
      return add(a, negateFloat(b));
    case 'fmul':
      return multiply(a, b);
    case 'fdiv':
      return divide(a, b);
    case 'frem':
      return remainder(a, b);
  }
}

function add(a: NotNan, b: NotNan): FloatValue {
  if (a.category === 'finite') return b.category === 'finite' ? exactSum(a, b) : b;
  return b.category === 'infinity' && a.negative !== b.negative ? QUIET_NAN : a;
}

function multiply(a: NotNan, b: NotNan): FloatValue {
  const negative = a.negative !== b.negative;
  if (a.category === 'finite' && b.category === 'finite') {
    return finite(negative, a.significand * b.significand, a.exponent + b.exponent);
  }
  return isFloatZero(a) || isFloatZero(b) ? QUIET_NAN : { category: 'infinity', negative };
}

function divide(a: NotNan, b: NotNan): FloatValue {
  const negative = a.negative !== b.negative;
  if (b.category === 'infinity') {
    return a.category === 'infinity' ? QUIET_NAN : finite(negative, 0n, 0);
  }
  if (isFloatZero(a) && isFloatZero(b)) return QUIET_NAN;
  if (a.category === 'infinity' || isFloatZero(b)) return { category: 'infinity', negative };
  return quotient(negative, a.significand, b.significand, a.exponent - b.exponent);
}

function remainder(a: NotNan, b: NotNan): FloatValue {
  if (a.category === 'infinity' || isFloatZero(b)) return QUIET_NAN;
  if (b.category === 'infinity') return a;
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (term: Finite): bigint => term.significand << BigInt(term.exponent - exponent);
  return finite(a.negative, scaled(a) % scaled(b), exponent);
}

/** IEEE 754's remainder: `a - quotient * b`, for the integer nearest to `a / b`. */
export function nearestQuotient(
  a: FloatValue,
  b: FloatValue,
): { readonly quotient: bigint; readonly remainder: FloatValue } | undefined {
  if (a.category !== 'finite' || b.category !== 'finite' || isFloatZero(b)) return undefined;
  const exponent = Math.min(a.exponent, b.exponent);
  const [x, y] = [a, b].map((term) => term.significand << BigInt(term.exponent - exponent));
  // A tie goes to the even integer.
  const whole = x / y + BigInt(2n * (x % y) + ((x / y) & 1n) > y);
  const rest = x - whole * y;
  return {
    quotient: a.negative === b.negative ? whole : -whole,
    remainder: finite(a.negative !== rest < 0n, rest < 0n ? -rest : rest, exponent),
  };
}

function relation(a: FloatValue, b: FloatValue): number {
  if (a.category === 'nan' || b.category === 'nan') return UNORDERED;
  const difference = add(a, negateFloat(b));
  // The difference is a NaN only for two equal infinities.
  if (difference.category === 'nan' || isFloatZero(difference)) return EQUAL;
  return difference.negative ? LESS : GREATER;
}

export function compareFloats(predicate: FloatPredicate, a: FloatValue, b: FloatValue): boolean {
  return (FLOAT_PREDICATES.indexOf(predicate) & relation(a, b)) !== 0;
}

/** The integer part, or `undefined` for an infinity or a NaN. */
export function truncateToInteger(value: FloatValue): bigint | undefined {
  if (value.category !== 'finite') return undefined;
  // A negative count shifts right.
  const magnitude = value.significand << BigInt(value.exponent);
  return value.negative ? -magnitude : magnitude;
}
