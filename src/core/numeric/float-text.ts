/** Float literals: `1.5e+00`, `0x3FF8000000000000`, and the lettered forms such as `0xH3E00`. */
import {
  convertFloat,
  decodeFloat,
  encodeFloat,
  finite,
  FLOAT_FORMATS,
  quotient,
  type Finite,
  type FloatFormat,
  type FloatName,
} from './float';
import { allOnes, bitLength, countTrailingZeros, wrap } from './integer';

const DOUBLE = FLOAT_FORMATS.double;
const SIGNIFICANT_DIGITS = 6;

const HEX_LETTERS: Partial<Record<FloatName, string>> = {
  half: 'H',
  bfloat: 'R',
  x86_fp80: 'K',
  fp128: 'L',
  ppc_fp128: 'M',
};

/** The bits of `literal` in `format`, or `undefined` if the format cannot hold it exactly. */
export function readFloatLiteral(literal: string, format: FloatFormat): bigint | undefined {
  const letter = /^0x([HRKLM])/.exec(literal)?.[1];
  if (letter !== undefined) {
    return letter === HEX_LETTERS[format.name] ? readHex(literal.slice(3), format) : undefined;
  }
  if (format.width > DOUBLE.width) return undefined;
  const double = literal.startsWith('0x') ? wrap(BigInt(literal), 64) : readDecimal(literal);
  const bits = convertFloat(DOUBLE, format, double);
  return convertFloat(format, DOUBLE, bits) === double ? bits : undefined;
}

function readHex(digits: string, format: FloatFormat): bigint {
  const part = (from: number, to: number): bigint => BigInt(`0x0${digits.slice(from, to)}`);
  if (format.width === 80) return (part(0, 4) << 64n) | part(4, 20);
  // The 128-bit formats are written with their low 64 bits first.
  if (format.width === 128) {
    return digits.length < 16 ? part(0, 16) << 64n : part(0, 16) | (part(16, 32) << 64n);
  }
  return wrap(part(0, digits.length), format.width);
}

/** Past this power of ten every double is zero or infinite. */
const DECIMAL_RANGE = 400;

function readDecimal(literal: string): bigint {
  const [mantissa, written = '0'] = literal.toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.replace(/^[-+]/, '').split('.');
  const digits = BigInt(whole + fraction);
  const reach = DECIMAL_RANGE + mantissa.length;
  const tens = Math.max(-reach, Math.min(reach, Number(written) - fraction.length));
  const scale = 10n ** BigInt(Math.abs(tens));
  const negative = literal.startsWith('-');
  return encodeFloat(
    DOUBLE,
    tens < 0 ? quotient(negative, digits, scale, 0) : finite(negative, digits * scale, 0),
  );
}

export function floatLiteral(format: FloatFormat, bits: bigint): string {
  const letter = HEX_LETTERS[format.name];
  if (letter !== undefined) {
    const ordered = format.width === 128 ? ((bits & allOnes(64)) << 64n) | (bits >> 64n) : bits;
    return `0x${letter}${hex(ordered).padStart(format.width / 4, '0')}`;
  }
  const value = decodeFloat(format, bits);
  const double = encodeFloat(DOUBLE, value);
  if (value.category === 'finite') {
    const decimal = sixDigits(value);
    if (readDecimal(decimal) === double) return decimal;
  }
  return `0x${hex(double)}`;
}

function hex(value: bigint): string {
  return value.toString(16).toUpperCase();
}

/**
 * Scientific notation with LLVM's rounding, which first cuts the exact decimal expansion down to
 * about twenty bits and only then rounds. That makes 1e-6 come out as 9.999990e-07, which does not
 * read back, so it is printed in hexadecimal.
 */
function sixDigits(value: Finite): string {
  const sign = value.negative ? '-' : '';
  if (value.significand === 0n) return `${sign}0.000000e+00`;
  const zeros = countTrailingZeros(value.significand, 0);
  const odd = value.significand >> BigInt(zeros);
  const twos = value.exponent + zeros;
  const exact = twos >= 0 ? odd << BigInt(twos) : odd * 5n ** BigInt(-twos);

  // 59/196 is just under log10(2).
  const cut = Math.max(0, Math.floor(((bitLength(exact) - 20) * 59) / 196));
  const digits = String(exact / 10n ** BigInt(cut));
  const leading = digits.padEnd(SIGNIFICANT_DIGITS + 1, '0').slice(0, SIGNIFICANT_DIGITS + 1);
  const rounded = String(Math.floor((Number(leading) + 5) / 10));
  const carry = rounded.length - SIGNIFICANT_DIGITS;
  const tens = Math.min(twos, 0) + cut + digits.length - 1 + carry;

  const exponent = `${tens < 0 ? '-' : '+'}${String(Math.abs(tens)).padStart(2, '0')}`;
  return `${sign}${rounded[0]}.${rounded.slice(1).padEnd(SIGNIFICANT_DIGITS, '0')}e${exponent}`;
}
