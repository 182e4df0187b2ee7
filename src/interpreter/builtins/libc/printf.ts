/** The formats of `printf`, as the C standard has them. */
import { floatType, I32, I64, PTR, type Type } from '../../../core/ir/types';
import { decodeFloat, type Finite, type FloatValue } from '../../../core/numeric/float';
import { bitLength, toSigned, wrap } from '../../../core/numeric/integer';
import type { Machine } from '../../machine';
import { pastLimit, undefinedBehaviour, unsupported } from '../../stop';
import { wellDefined } from '../../undef';
import { Pointer } from '../../values';
import type { ArgumentSource } from './call';
import { readString } from './c-strings';
import { longDoubleType } from './long-double';

const CONVERSION = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L|)(.?)/gs;
const MAX_FIELD_WIDTH = 100_000;
const RADIXES: Readonly<Record<string, number | undefined>> = { o: 8, x: 16, X: 16 };

/** A converted value. Zeros that pad it go between its two parts. */
interface Field {
  readonly prefix: string;
  readonly body: string;
  readonly takesZeros: boolean;
}

export function formatted(machine: Machine, format: string, next: ArgumentSource): string {
  return format.replace(CONVERSION, (whole: string, ...groups: (string | undefined)[]) => {
    const [given = '', widthText, precisionText, length = '', letter = ''] = groups;
    if (letter === '%') return '%';
    const take = (wanted: Type): [bigint | Pointer, Type] => {
      const [value, type] = next(wanted) ?? undefinedBehaviour(`${whole} has no argument`);
      if (type.kind !== wanted.kind) undefinedBehaviour(`${whole} is given the wrong type`);
      return [wellDefined(value, `the argument for ${whole}`), type];
    };
    const amount = (text: string): number =>
      Number(text === '*' ? toSigned(take(I32)[0] as bigint, 32) : text);
    const width = amount(widthText ?? '');
    const written = precisionText === undefined ? -1 : amount(precisionText);
    if (Math.max(Math.abs(width), written) > MAX_FIELD_WIDTH) pastLimit('the width of a field');
    const precision = written < 0 ? undefined : written;
    const flags = width < 0 ? `${given}-` : given;

    let field: Field;
    if (/^[diuoxX]$/.test(letter)) {
      const [value, type] = take(/[ljzt]/.test(length) ? I64 : I32);
      const asked = { hh: 8, h: 16, '': 32 }[length] ?? 64;
      const bits = Math.min(asked, type.kind === 'integer' ? type.width : asked);
      field = integerField(value as bigint, bits, letter, flags, precision);
    } else if (/^[aefg]$/i.test(letter)) {
      const [bits, type] = take(length === 'L' ? longDoubleType(machine) : floatType('double'));
      const { format: of } = type.kind === 'float' ? type : floatType('double');
      const value = decodeFloat(of, bits as bigint);
      if (/a/i.test(letter) && of.name !== 'double') unsupported(`the conversion ${whole}`);
      field = floatField(value, letter, flags, precision);
    } else {
      if (!/^[csp]$/.test(letter) || length !== '') unsupported(`the conversion ${whole}`);
      const [value] = take(letter === 'c' ? I32 : PTR);
      field = { prefix: '', body: textOf(machine, value, letter, precision), takesZeros: false };
    }
    return padded(field, Math.abs(width), flags);
  });
}

function textOf(machine: Machine, value: bigint | Pointer, letter: string, most?: number): string {
  if (!(value instanceof Pointer)) return String.fromCharCode(Number(value & 0xffn));
  if (letter === 's') return readString(machine, value, most);
  return value.address === 0n ? '(nil)' : `0x${machine.memory.expose(value).toString(16)}`;
}

function padded({ prefix, body, takesZeros }: Field, width: number, flags: string): string {
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (takesZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

function signOf(negative: boolean, flags: string): string {
  if (negative) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function integerField(
  bits: bigint,
  width: number,
  letter: string,
  flags: string,
  precision: number | undefined,
): Field {
  const isSigned = letter === 'd' || letter === 'i';
  const value = isSigned ? toSigned(bits, width) : wrap(bits, width);
  const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(RADIXES[letter]);
  let body = digits.padStart(precision ?? 1, '0');
  let prefix = isSigned ? signOf(value < 0n, flags) : '';
  if (flags.includes('#')) {
    if (letter === 'o' && !body.startsWith('0')) body = `0${body}`;
    if (RADIXES[letter] === 16 && value !== 0n) prefix = `0${letter}`;
  }
  if (letter === 'X') body = body.toUpperCase();
  return { prefix, body, takesZeros: precision === undefined };
}

function floatField(
  value: FloatValue,
  letter: string,
  flags: string,
  asked: number | undefined,
): Field {
  const precision = asked ?? 6;
  const style = letter.toLowerCase();
  const keepsPoint = flags.includes('#');
  let body = value.category === 'nan' ? 'nan' : 'inf';
  if (value.category === 'finite') {
    if (style === 'f') body = fixed(value, precision);
    else if (style === 'a') body = hexadecimal(value, asked);
    else body = style === 'e' ? scientific(value, precision) : general(value, precision || 1);
    if (style === 'g' && !keepsPoint) body = body.replace(/(\.\d*?)0*(e|$)/, '$1$2');
    if (!keepsPoint) body = body.replace(style === 'a' ? /\.(p)/ : /\.(e|$)/, '$1');
  }
  if (style !== letter) body = body.toUpperCase();
  const takesZeros = value.category === 'finite';
  const base = style === 'a' && takesZeros ? (style === letter ? '0x' : '0X') : '';
  return { prefix: signOf(value.negative, flags) + base, body, takesZeros };
}

/** The magnitude times 10^tens, rounded to an integer, ties to even. */
function scaled({ significand, exponent }: Finite, tens: number): bigint {
  const power = (base: bigint, count: number): bigint => base ** BigInt(Math.max(count, 0));
  const top = significand * power(2n, exponent) * power(10n, tens);
  const bottom = power(2n, -exponent) * power(10n, -tens);
  const [whole, twiceRest] = [top / bottom, 2n * (top % bottom)];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
}

function withPoint(digits: bigint, decimals: number): string {
  const text = String(digits).padStart(decimals + 1, '0');
  return `${text.slice(0, text.length - decimals)}.${text.slice(text.length - decimals)}`;
}

function fixed(value: Finite, decimals: number): string {
  return withPoint(scaled(value, decimals), decimals);
}

/** The power of ten of the first digit, once the value is rounded to `decimals` more. */
function magnitude(value: Finite, decimals: number): number {
  if (value.significand === 0n) return 0;
  let tens = Math.floor((bitLength(value.significand) + value.exponent) * Math.log10(2)) - 1;
  while (String(scaled(value, decimals - tens)).length > decimals + 1) tens++;
  return tens;
}

function scientific(value: Finite, decimals: number): string {
  const tens = magnitude(value, decimals);
  const exponent = `${tens < 0 ? '-' : '+'}${String(Math.abs(tens)).padStart(2, '0')}`;
  return `${withPoint(scaled(value, decimals - tens), decimals)}e${exponent}`;
}

function general(value: Finite, digits: number): string {
  const tens = magnitude(value, digits - 1);
  return tens < -4 || tens >= digits
    ? scientific(value, digits - 1)
    : fixed(value, digits - 1 - tens);
}

const HEX_DIGITS_OF_DOUBLE = 13;

/** `%a` of a double: its bits as they are stored, and its power of two. */
function hexadecimal(value: Finite, decimals: number | undefined): string {
  const kept = decimals ?? HEX_DIGITS_OF_DOUBLE;
  const rounded = scaled({ ...value, exponent: 4 * (kept - HEX_DIGITS_OF_DOUBLE) }, 0);
  const digits = rounded.toString(16).padStart(kept + 1, '0');
  const fraction = decimals === undefined ? digits.slice(1).replace(/0+$/, '') : digits.slice(1);
  const twos = value.significand === 0n ? 0 : value.exponent + 4 * HEX_DIGITS_OF_DOUBLE;
  return `${digits[0]}.${fraction}p${twos < 0 ? '' : '+'}${twos}`;
}
