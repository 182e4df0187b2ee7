/** Fixed-width integers. A value is an unsigned `bigint`; its width travels beside it. */

export function wrap(value: bigint, width: number): bigint {
  return BigInt.asUintN(width, value);
}

export function toSigned(value: bigint, width: number): bigint {
  return value >= 0n && value <= signedMax(width) ? value : BigInt.asIntN(width, value);
}

/** Every sum on bigints makes a new one, so the masks of the usual widths are made once. */
const POWERS_OF_TWO = Array.from({ length: 129 }, (_, exponent) => 1n << BigInt(exponent));
const ALL_ONES = POWERS_OF_TWO.map((power) => power - 1n);

export function powerOfTwo(exponent: number): bigint {
  return POWERS_OF_TWO[exponent] ?? 1n << BigInt(exponent);
}

export function allOnes(width: number): bigint {
  return ALL_ONES[width] ?? powerOfTwo(width) - 1n;
}

/** Only the sign bit: the bit pattern of the smallest signed value. */
export function signedMin(width: number): bigint {
  return powerOfTwo(width - 1);
}

export function signedMax(width: number): bigint {
  return allOnes(width - 1);
}

export function fitsSigned(value: bigint, width: number): boolean {
  return toSigned(value, width) === value;
}

export function fitsUnsigned(value: bigint, width: number): boolean {
  return wrap(value, width) === value;
}

/** The number of bits needed to write a value that is not negative. */
export function bitLength(value: bigint): number {
  if (value === 0n) return 0;
  if (value <= 0xffff_ffffn) return 32 - Math.clz32(Number(value));
  if (value <= 0xffff_ffff_ffff_ffffn)
    return value > signedMax(64) ? 64 : 32 + bitLength(value >> 32n);
  const hex = value.toString(16);
  return hex.length * 4 - (Math.clz32(Number.parseInt(hex[0], 16)) - 28);
}

export function countTrailingZeros(value: bigint, width: number): number {
  return value === 0n ? width : bitLength(value & -value) - 1;
}

export function countOnes(value: bigint): number {
  return value.toString(2).replaceAll('0', '').length;
}

/** Reverses the order of the groups of `group` bits: 1 for `bitreverse`, 8 for `bswap`. */
export function reverseBits(value: bigint, width: number, group: number): bigint {
  const digits = value.toString(2).padStart(width, '0');
  const groups = digits.match(new RegExp(`.{${group}}`, 'g')) ?? [];
  return BigInt(`0b${groups.toReversed().join('')}`);
}

export function isPowerOfTwo(value: bigint): boolean {
  return value > 0n && (value & (value - 1n)) === 0n;
}

export const INTEGER_PREDICATES = [
  'eq',
  'ne',
  'ugt',
  'uge',
  'ult',
  'ule',
  'sgt',
  'sge',
  'slt',
  'sle',
] as const;
export type IntegerPredicate = (typeof INTEGER_PREDICATES)[number];

export function compareIntegers(
  predicate: IntegerPredicate,
  left: bigint,
  right: bigint,
  width: number,
): boolean {
  if (predicate === 'eq') return left === right;
  if (predicate === 'ne') return left !== right;
  const signed = predicate.startsWith('s');
  const a = signed ? toSigned(left, width) : left;
  const b = signed ? toSigned(right, width) : right;
  if (a === b) return predicate.endsWith('e');
  return predicate[1] === 'g' ? a > b : a < b;
}

export type IntegerOperation =
  | 'add'
  | 'sub'
  | 'mul'
  | 'udiv'
  | 'sdiv'
  | 'urem'
  | 'srem'
  | 'shl'
  | 'lshr'
  | 'ashr'
  | 'and'
  | 'or'
  | 'xor';

/**
 * The wrapped result, or `undefined` where there is none: division by zero, signed division that
 * overflows, and a shift by the width or more.
 */
export function computeInteger(
  operation: IntegerOperation,
  a: bigint,
  b: bigint,
  width: number,
): bigint | undefined {
  switch (operation) {
    case 'add':
      return wrap(a + b, width);
    case 'sub':
      return wrap(a - b, width);
    case 'mul':
      return wrap(a * b, width);
    case 'udiv':
      return b === 0n ? undefined : a / b;
    case 'urem':
      return b === 0n ? undefined : a % b;
    case 'sdiv':
    case 'srem': {
      const [dividend, divisor] = [toSigned(a, width), toSigned(b, width)];
      if (divisor === 0n || (divisor === -1n && a === signedMin(width))) return undefined;
      return wrap(operation === 'sdiv' ? dividend / divisor : dividend % divisor, width);
    }
    case 'shl':
      return b >= width ? undefined : wrap(a << b, width);
    case 'lshr':
      return b >= width ? undefined : a >> b;
    case 'ashr':
      return b >= width ? undefined : wrap(toSigned(a, width) >> b, width);
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
  }
}

/** The nearest value that an integer of the width can hold. */
export function saturated(value: bigint, width: number, isSigned: boolean): bigint {
  const [low, high] = isSigned ? [-signedMin(width), signedMax(width)] : [0n, allOnes(width)];
  if (value < low) return low;
  return value > high ? high : value;
}

/** Of two numbers that are not negative, by Euclid's algorithm. */
export function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  let [larger, smaller] = [a, b];
  while (smaller !== 0n) [larger, smaller] = [smaller, larger % smaller];
  return larger;
}

/** What is left of an alignment, this many bytes further on. */
export function alignmentAt(align: number, offset: number): number {
  let left = align;
  while (offset % left !== 0) left /= 2;
  return left;
}
