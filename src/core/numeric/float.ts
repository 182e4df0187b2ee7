/**
 * Floating-point formats. A float is held as its bit pattern, because JavaScript's numbers quiet
 * signalling NaNs and round twice on the way to a narrower format.
 */
import { allOnes, bitLength } from './integer';

export type FloatName = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';

export interface FloatFormat {
  readonly name: FloatName;
  readonly width: number;
  readonly exponentBits: number;
  /** The bits after the binary point. */
  readonly fractionBits: number;
}

export const FLOAT_FORMATS: Readonly<Record<FloatName, FloatFormat>> = {
  half: { name: 'half', width: 16, exponentBits: 5, fractionBits: 10 },
  bfloat: { name: 'bfloat', width: 16, exponentBits: 8, fractionBits: 7 },
  float: { name: 'float', width: 32, exponentBits: 8, fractionBits: 23 },
  double: { name: 'double', width: 64, exponentBits: 11, fractionBits: 52 },
  // Stores the bit before the binary point too.
  x86_fp80: { name: 'x86_fp80', width: 80, exponentBits: 15, fractionBits: 63 },
  fp128: { name: 'fp128', width: 128, exponentBits: 15, fractionBits: 112 },
  // The sum of two doubles, the larger in the low 64 bits.
  ppc_fp128: { name: 'ppc_fp128', width: 128, exponentBits: 11, fractionBits: 105 },
};

/** ±significand × 2^exponent, exactly. */
export interface Finite {
  readonly category: 'finite';
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

/** The value of a float, in no particular format. */
export type FloatValue =
  | Finite
  | { readonly category: 'infinity'; readonly negative: boolean }
  // The payload starts with the quiet bit and is padded on the right to PAYLOAD_BITS.
  | { readonly category: 'nan'; readonly negative: boolean; readonly payload: bigint };

const PAYLOAD_BITS = 112;
export const QUIET_BIT = 1n << BigInt(PAYLOAD_BITS - 1);

export function finite(negative: boolean, significand: bigint, exponent: number): Finite {
  return { category: 'finite', negative, significand, exponent };
}

export function floatOfInteger(value: bigint): Finite {
  return finite(value < 0n, value < 0n ? -value : value, 0);
}

/** The exact sum. Zeros of opposite signs, like values that cancel, give +0. */
export function exactSum(a: Finite, b: Finite): Finite {
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (term: Finite): bigint =>
    (term.negative ? -term.significand : term.significand) << BigInt(term.exponent - exponent);
  const sum = scaled(a) + scaled(b);
  if (sum === 0n) return finite(a.negative && b.negative, 0n, 0);
  return { ...floatOfInteger(sum), exponent };
}

/** The power of two that its highest bit stands for. */
export function binaryExponent({ significand, exponent }: Finite): number {
  return exponent + bitLength(significand) - 1;
}

/** The exponent of the lowest bit of the smallest positive value. */
function lowestExponent(format: FloatFormat): number {
  return 2 - 2 ** (format.exponentBits - 1) - format.fractionBits;
}

export function decodeFloat(format: FloatFormat, bits: bigint): FloatValue {
  if (format.name === 'ppc_fp128') return decodeDoublePair(bits);
  const { width, exponentBits, fractionBits } = format;
  const negative = bits >> BigInt(width - 1) === 1n;
  const biased = Number((bits >> BigInt(width - 1 - exponentBits)) & allOnes(exponentBits));
  const fraction = bits & allOnes(fractionBits);
  if (biased === 2 ** exponentBits - 1) {
    if (fraction === 0n) return { category: 'infinity', negative };
    return { category: 'nan', negative, payload: fraction << BigInt(PAYLOAD_BITS - fractionBits) };
  }
  if (biased === 0) return finite(negative, fraction, lowestExponent(format));
  const significand = fraction | (1n << BigInt(fractionBits));
  return finite(negative, significand, lowestExponent(format) + biased - 1);
}

function decodeDoublePair(bits: bigint): FloatValue {
  const large = decodeFloat(FLOAT_FORMATS.double, bits & allOnes(64));
  const small = decodeFloat(FLOAT_FORMATS.double, bits >> 64n);
  if (large.category !== 'finite' || small.category !== 'finite') return large;
  return small.significand === 0n ? large : exactSum(large, small);
}

/** The nearest value of the format, ties going to the even one. */
export function encodeFloat(format: FloatFormat, value: FloatValue): bigint {
  if (format.name === 'ppc_fp128') return encodeDoublePair(value);
  const { exponentBits, fractionBits } = format;
  const special = 2 ** exponentBits - 1;
  if (value.category === 'infinity') return pack(format, value.negative, special, 0n);
  if (value.category === 'nan') {
    const fraction = value.payload >> BigInt(PAYLOAD_BITS - fractionBits);
    // A fraction of zero would read as infinity.
    return pack(format, value.negative, special, fraction || 1n << BigInt(fractionBits - 1));
  }

  let exponent = Math.max(binaryExponent(value) - fractionBits, lowestExponent(format));
  let significand = shiftRightRounded(value.significand, exponent - value.exponent);
  if (bitLength(significand) > fractionBits + 1) {
    significand >>= 1n;
    exponent += 1;
  }
  const isNormal = bitLength(significand) > fractionBits;
  const biased = isNormal ? exponent - lowestExponent(format) + 1 : 0;
  if (biased >= special) return pack(format, value.negative, special, 0n);
  return pack(format, value.negative, biased, significand & allOnes(fractionBits));
}

/** The value that the format holds in its place. */
export function roundedTo(format: FloatFormat, value: FloatValue): FloatValue {
  return decodeFloat(format, encodeFloat(format, value));
}

export function holdsExactly(format: FloatFormat, value: FloatValue): boolean {
  const { fp128 } = FLOAT_FORMATS;
  return encodeFloat(fp128, roundedTo(format, value)) === encodeFloat(fp128, value);
}

function encodeDoublePair(value: FloatValue): bigint {
  const bits = encodeFloat(FLOAT_FORMATS.double, value);
  const large = decodeFloat(FLOAT_FORMATS.double, bits);
  if (value.category !== 'finite' || large.category !== 'finite') return bits;
  const rest = exactSum(value, { ...large, negative: !large.negative });
  return bits | (encodeFloat(FLOAT_FORMATS.double, rest) << 64n);
}

function pack(format: FloatFormat, negative: boolean, biased: number, fraction: bigint): bigint {
  const sign = negative ? 1n << BigInt(format.width - 1) : 0n;
  const exponent = BigInt(biased) << BigInt(format.width - 1 - format.exponentBits);
  const integerBit = format.name === 'x86_fp80' && biased !== 0 ? 1n << 63n : 0n;
  return sign | exponent | integerBit | fraction;
}

function shiftRightRounded(value: bigint, places: number): bigint {
  if (places <= 0) return value << BigInt(-places);
  const kept = value >> BigInt(places);
  const lost = value & allOnes(places);
  const half = 1n << BigInt(places - 1);
  return lost > half || (lost === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}

/** More bits than any format keeps, so that one sticky bit below them decides the rounding. */
const QUOTIENT_BITS = 120;

/** A value that rounds, in every format, as numerator / denominator × 2^exponent does. */
export function quotient(
  negative: boolean,
  numerator: bigint,
  denominator: bigint,
  exponent: number,
): Finite {
  const shift = Math.max(0, QUOTIENT_BITS + bitLength(denominator) - bitLength(numerator));
  const scaled = numerator << BigInt(shift);
  const sticky = scaled % denominator === 0n ? 0n : 1n;
  return finite(negative, ((scaled / denominator) << 1n) | sticky, exponent - shift - 1);
}

/** Changes format, keeping as much of a NaN's payload as fits, its quiet bit included. */
export function convertFloat(from: FloatFormat, to: FloatFormat, bits: bigint): bigint {
  return encodeFloat(to, decodeFloat(from, bits));
}

const asNumber = new Float64Array(1);
const asBits = new BigUint64Array(asNumber.buffer);

/** The nearest JavaScript number, for showing a float and for what need not be exact. */
export function numberOfFloat(value: FloatValue): number {
  asBits[0] = encodeFloat(FLOAT_FORMATS.double, value);
  return asNumber[0];
}

export function floatOfNumber(value: number): FloatValue {
  asNumber[0] = value;
  return decodeFloat(FLOAT_FORMATS.double, asBits[0]);
}
