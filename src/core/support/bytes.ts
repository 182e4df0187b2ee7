/**
 * Names and strings in LLVM IR are bytes, not Unicode text. They are held as "byte strings":
 * JavaScript strings whose every character is in the range 0 to 255.
 */
import { strFromU8, strToU8 } from 'fflate';

const NON_ASCII = /[\u0080-\uffff]/;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const EACH_TO_ESCAPE = new RegExp(NEEDS_ESCAPE, 'g');
const ESCAPE = /\\(\\|[0-9a-fA-F]{2})/g;

/**
 * In text, a byte that is no part of valid UTF-8 is a "stray byte": the lone surrogate U+DC00 plus
 * its value, as in Python's `surrogateescape`. Any bytes therefore come back from text as they were.
 */
const STRAY_BYTE = /[\udc80-\udcff]/u;
const STRAY_BASE = 0xdc00;

/** One character of UTF-8 in its shortest form, or else one byte that is not ASCII. */
const SEQUENCE =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;
/** Pieces that end between characters. A replacement holds all its matches in memory at once. */
const PIECE_OF_BYTES = /.{1,65536}[\x80-\xbf]{0,3}/gs;
const PIECE_OF_TEXT = /.{1,65536}/gsu;

export function hasStrayBytes(text: string): boolean {
  return STRAY_BYTE.test(text);
}

export function bytesOfText(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  const encoded = (valid: string): string => strFromU8(strToU8(valid), true);
  if (!hasStrayBytes(text)) return encoded(text);
  return text.replace(PIECE_OF_TEXT, (piece) =>
    piece.replace(/([\udc80-\udcff])|[^\0-\x7f\udc80-\udcff]+/gu, (run, stray?: string) =>
      stray ? String.fromCharCode(stray.charCodeAt(0) - STRAY_BASE) : encoded(run),
    ),
  );
}

export function textOfBytes(bytes: string): string {
  if (!NON_ASCII.test(bytes)) return bytes;
  return bytes.replace(PIECE_OF_BYTES, (piece) => piece.replace(SEQUENCE, characterOf));
}

function characterOf(sequence: string): string {
  const first = sequence.charCodeAt(0);
  if (sequence.length === 1) return String.fromCharCode(STRAY_BASE + first);
  let code = first & (0x7f >> sequence.length);
  for (let at = 1; at < sequence.length; at++)
    code = (code << 6) | (sequence.charCodeAt(at) & 0x3f);
  return String.fromCodePoint(code);
}

/** The text of a file, without a byte order mark. */
export function decodeFile(contents: Uint8Array): string {
  const text = strFromU8(contents);
  if (!text.includes('\ufffd')) return text;
  return textOfBytes(strFromU8(contents, true)).replace(/^\ufeff/, '');
}

export function encodeFile(text: string): Uint8Array<ArrayBuffer> {
  return (
    hasStrayBytes(text) ? strToU8(bytesOfText(text), true) : strToU8(text)
  ) as Uint8Array<ArrayBuffer>;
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
