/** Numbers from text, and the integer arithmetic of `stdlib.h`. */
import { PTR, scalarWidth } from '../../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  finite,
  quotient,
  type FloatValue,
} from '../../../core/numeric/float';
import { isFloatZero, QUIET_NAN } from '../../../core/numeric/float-arithmetic';
import { classOfFloat, FloatClass } from '../../../core/numeric/float-class';
import { allOnes, bitLength, fitsSigned, saturated, wrap } from '../../../core/numeric/integer';
import { formatOf } from '../../operations/floats';
import { undefinedBehaviour } from '../../stop';
import { hasMembers, type RuntimeValue } from '../../values';
import type { LibraryCall, Row } from './call';
import { readBytes } from './c-strings';
import { EINVAL, ERANGE, setErrno } from './errno';

const HIGHEST_BASE = 36;

/** No integer that C reads is wider, so digits past this only have to keep it too large. */
const TOO_LARGE = 1n << 128n;

/** The number that a text starts with, and where it ends: at 0 if there is none. */
interface Leading<T> {
  readonly value: T;
  readonly length: number;
}

const SPACE_AND_SIGN = /^[ \t-\r]*[-+]?/;

/** Base 0 goes by a leading `0x` or `0`. */
export function leadingInteger(text: string, base: number): Leading<bigint> {
  const [opening] = SPACE_AND_SIGN.exec(text) ?? [''];
  const rest = text.slice(opening.length);
  const isHex = (base === 0 || base === 16) && /^0x[\da-f]/i.test(rest);
  const usual = rest.startsWith('0') ? 8 : 10;
  const radix = isHex ? 16 : base || usual;
  const start = opening.length + (isHex ? 2 : 0);
  let value = 0n;
  let end = start;
  for (; end < text.length; end++) {
    const digit = Number.parseInt(text[end], radix);
    if (Number.isNaN(digit)) break;
    if (value < TOO_LARGE) value = value * BigInt(radix) + BigInt(digit);
  }
  return { value: opening.endsWith('-') ? -value : value, length: end === start ? 0 : end };
}

const SPECIAL_FLOAT = /^(inf(inity)?|nan(\(\w*\))?)/i;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?/i;
const DECIMAL_FLOAT = /^(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?/i;
/** Past this power of two, and so of ten, a float of any format is zero or infinite. */
const FLOAT_RANGE = 20_000;

export function leadingFloat(text: string): Leading<FloatValue> {
  const [opening] = SPACE_AND_SIGN.exec(text) ?? [''];
  const [rest, negative] = [text.slice(opening.length), opening.endsWith('-')];
  const special = SPECIAL_FLOAT.exec(rest)?.[0];
  if (special) {
    const value: FloatValue = /^i/i.test(special) ? { category: 'infinity', negative } : QUIET_NAN;
    return { value: { ...value, negative }, length: opening.length + special.length };
  }
  const hex = HEX_FLOAT.exec(rest);
  const match = hex ?? DECIMAL_FLOAT.exec(rest);
  if (!match) return { value: finite(false, 0n, 0), length: 0 };
  const [all, whole, fraction, written = '0'] = match;
  const reach = FLOAT_RANGE + 4 * all.length;
  const exponent = Math.max(-reach, Math.min(reach, Number(written)));
  const length = opening.length + all.length;
  if (hex) {
    const digits = BigInt(`0x${whole}${fraction}`);
    return { value: finite(negative, digits, exponent - 4 * fraction.length), length };
  }
  const [digits, tens] = [BigInt(whole + fraction), exponent - fraction.length];
  const scale = 10n ** BigInt(Math.abs(tens));
  const value =
    tens < 0 ? quotient(negative, digits, scale, 0) : finite(negative, digits * scale, 0);
  return { value, length };
}

/** The start of the first argument, up to a byte that no number could hold. */
function numberText(c: LibraryCall): string {
  let isPastSpace = false;
  return readBytes(c.machine, c.pointer(0), Infinity, (byte) => {
    isPastSpace ||= !/[ \t-\r]/.test(byte);
    return isPastSpace && !/[\w.()+-]/.test(byte);
  });
}

function storeEnd(c: LibraryCall, length: number): void {
  if (!c.isNull(1)) c.store(c.pointer(1), PTR, c.found(length));
}

/** The nearest value that fits. An unsigned one may be written with a minus sign. */
export function fitted(c: LibraryCall, value: bigint, width: number, isSigned: boolean): bigint {
  const fits = isSigned
    ? fitsSigned(value, width)
    : bitLength(value < 0n ? -value : value) <= width;
  if (fits) return value;
  setErrno(c, ERANGE);
  return isSigned ? saturated(value, width, true) : allOnes(width);
}

function stringToInteger(c: LibraryCall, isSigned: boolean): bigint {
  const base = c.size(2);
  if (base === 1 || base > HIGHEST_BASE) {
    setErrno(c, EINVAL);
    return 0n;
  }
  const { value, length } = leadingInteger(numberText(c), base);
  storeEnd(c, length);
  return fitted(c, value, scalarWidth(c.signature.result) || 64, isSigned);
}

function stringToFloat(c: LibraryCall): FloatValue {
  const { value, length } = leadingFloat(numberText(c));
  if (c.name !== 'atof') storeEnd(c, length);
  if (c.signature.result.kind === 'float' && value.category === 'finite' && !isFloatZero(value)) {
    const format = formatOf(c.signature.result);
    const rounded = decodeFloat(format, encodeFloat(format, value));
    const normal = FloatClass.positiveNormal | FloatClass.negativeNormal;
    if (!(classOfFloat(format, rounded) & normal)) setErrno(c, ERANGE);
  }
  return value;
}

function absolute(c: LibraryCall): bigint {
  const value = c.signed(0);
  if (value < 0n && !fitsSigned(-value, scalarWidth(c.signature.operands[0]))) {
    undefinedBehaviour('the absolute value does not fit');
  }
  return value < 0n ? -value : value;
}

/** The struct of the quotient and the remainder comes back as a pair, or packed in one integer. */
function divide(c: LibraryCall): RuntimeValue {
  const [a, b, width] = [c.signed(0), c.signed(1), scalarWidth(c.signature.operands[0])];
  if (b === 0n) undefinedBehaviour(`${c.name} divides by zero`);
  if (!fitsSigned(a / b, width)) undefinedBehaviour(`${c.name} divides the lowest value by -1`);
  const pair = [wrap(a / b, width), wrap(a % b, width)];
  if (hasMembers(c.signature.result)) return pair;
  const [low, high] = c.machine.layout.bigEndian ? pair.toReversed() : pair;
  return (high << BigInt(width)) | low;
}

export const INTEGERS: readonly Row[] = [
  ['atoi atol atoll', 'i p', (c) => saturated(leadingInteger(numberText(c), 10).value, 64, true)],
  ['strtol strtoll strtoimax', 'i ppi', (c) => stringToInteger(c, true)],
  ['strtoul strtoull strtoumax', 'i ppi', (c) => stringToInteger(c, false)],
  ['abs labs llabs imaxabs', 'i i', absolute],
  ['ffs ffsl ffsll', 'i i', (c) => bitLength(c.integer(0) & -c.integer(0))],
];

export const MORE_NUMBERS: readonly Row[] = [
  ['atof', 'f p', stringToFloat],
  ['strtod strtof strtold', 'f pp', stringToFloat],
  ['div ldiv lldiv', '* ii', divide],
];
