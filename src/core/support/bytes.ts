/**
 * Names and strings in LLVM IR are bytes, not Unicode text. They are held as "byte strings":
 * JavaScript strings whose every character is in the range 0 to 255.
 */
import { strFromU8, strToU8 } from 'fflate';

const NON_ASCII = /[\u0080-\uffff]/;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const EACH_TO_ESCAPE = new RegExp(NEEDS_ESCAPE, 'g');
const ESCAPE = /\\(\\|[0-9a-fA-F]{2})/g;

export function bytesOfText(text: string): string {
  return NON_ASCII.test(text) ? strFromU8(strToU8(text), true) : text;
}

export function textOfBytes(bytes: string): string {
  return NON_ASCII.test(bytes) ? strFromU8(strToU8(bytes, true)) : bytes;
}

export function escapeByte(byte: string): string {
  return `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

const SPELLINGS = Array.from({ length: 256 }, (_, code) => {
  const byte = String.fromCharCode(code);
  return byte === '\\' ? '\\\\' : escapeByte(byte);
});

/** The bytes as a string literal of the language: `é"` becomes `"\C3\A9\22"`. */
export function quoteBytes(bytes: string): string {
  if (!NEEDS_ESCAPE.test(bytes)) return `"${bytes}"`;
  return `"${bytes.replace(EACH_TO_ESCAPE, (byte) => SPELLINGS[byte.charCodeAt(0)])}"`;
}

/** The bytes that the inside of a string literal stands for. */
export function unescapeBytes(literal: string): string {
  const bytes = bytesOfText(literal);
  if (!bytes.includes('\\')) return bytes;
  return bytes.replace(ESCAPE, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code, 16)),
  );
}
