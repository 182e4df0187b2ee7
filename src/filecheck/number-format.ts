/** How a numeric variable is written: the `%#.8x` of `[[#%#.8x,ADDRESS:]]`. */
import type { Cursor } from './cursor';

export interface NumberFormat {
  readonly conversion: string;
  /** The least number of digits. */
  readonly precision: number;
  readonly prefix: '' | '0x';
}

export const UNSIGNED: NumberFormat = { conversion: 'u', precision: 0, prefix: '' };

const MAX_DIGITS = 255;

const isHexadecimal = (conversion: string): boolean => conversion.toLowerCase() === 'x';

/** Reads a format. Without a conversion letter, the conversion is left empty. */
export function readFormat(cursor: Cursor): NumberFormat {
  const { offset } = cursor;
  const [, alternate, digits = '0', conversion = ''] =
    cursor.match(/%(#)?(?:\.(\d+))?([udxX])?[ \t]*$/y) ??
    cursor.fail('a format is %u, %d, %x or %X, with a precision if you like: %.8x');
  if (alternate && !isHexadecimal(conversion)) cursor.fail("'#' goes only with x or X", offset + 1);
  if (Number(digits) > MAX_DIGITS) cursor.fail(`a precision is at most ${MAX_DIGITS}`, offset);
  return { conversion, precision: Number(digits), prefix: alternate ? '0x' : '' };
}

export function formatText({ conversion, precision, prefix }: NumberFormat): string {
  return `%${prefix && '#'}${precision > 0 ? `.${precision}` : ''}${conversion}`;
}

/** The regular expression for any number in this format. */
export function wildcardOf({ conversion, precision, prefix }: NumberFormat): string {
  const letters = { x: 'a-f', X: 'A-F' }[conversion] ?? '';
  const digit = `[0-9${letters}]`;
  const digits = precision > 0 ? `([1-9${letters}]${digit}*)?${digit}{${precision}}` : `${digit}+`;
  return `${conversion === 'd' ? '-?' : prefix}${digits}`;
}

/** Nothing, if the value is negative and the format has no sign. */
export function writeNumber(value: bigint, format: NumberFormat): string | undefined {
  const { conversion, precision, prefix } = format;
  if (value < 0n && conversion !== 'd') return undefined;
  const magnitude = (value < 0n ? -value : value).toString(isHexadecimal(conversion) ? 16 : 10);
  const digits = conversion === 'X' ? magnitude.toUpperCase() : magnitude;
  return `${value < 0n ? '-' : prefix}${digits.padStart(precision, '0')}`;
}

export function readNumber(text: string, { conversion, prefix }: NumberFormat): bigint {
  return BigInt(isHexadecimal(conversion) && !prefix ? `0x${text}` : text);
}
