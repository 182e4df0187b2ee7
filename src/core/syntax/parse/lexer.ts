/** Splits text into tokens on demand. The lexer's fields describe the current token. */
import { unescapeBytes } from '../../support/bytes';
import { wordAt } from './words';

export type TokenKind =
  | 'symbol' // a keyword, a type such as i32, or punctuation
  | 'label' // entry:
  | 'labelNumber' // 7:
  | 'local' // %x
  | 'localNumber' // %7
  | 'global' // @f
  | 'globalNumber' // @7
  | 'comdat' // $c
  | 'metadataName' // !dbg
  | 'group' // #0
  | 'record' // #dbg_value
  | 'summary' // ^0
  | 'string'
  | 'integer'
  | 'float'
  | 'end';

/** Unwinds the parser from the first error in the text. It never leaves `parseModule`. */
export class SyntaxFailure extends Error {
  constructor(
    message: string,
    readonly start: number,
    readonly end?: number,
  ) {
    super(message);
  }
}

const [SPACE, DIGIT, WORD, NAME, PUNCTUATION] = [1, 2, 4, 8, 16];

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (' \t\r\n\0'.includes(character)) return SPACE;
  if (/\d/.test(character)) return DIGIT | WORD | NAME;
  if (/\w/.test(character)) return WORD | NAME;
  if ('-$.'.includes(character)) return NAME;
  return '=,*[]{}<>()|:'.includes(character) ? PUNCTUATION : 0;
});

const CHARACTERS = Array.from(CLASSES, (_, code) => String.fromCharCode(code));
const [BLANK, BANG, QUOTE, HASH, PERCENT, SLASH, ZERO, COLON, SEMICOLON, AT, BACKSLASH, CARET] =
  Array.from(' !"#%/0:;@\\^', (character) => character.charCodeAt(0));

function classesOf(code: number): number {
  return code < 128 ? CLASSES[code] : 0;
}

const COMMENT = /;[^\n\r]*/y;
const FLOAT = /0x[HRKLM]?[0-9A-Fa-f]+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const METADATA_NAME = /[-a-zA-Z$._\\][-\w$.\\]*/y;
const SIGNED_HEX = /^[us]0x[0-9A-Fa-f]+$/;

export class Lexer {
  kind: TokenKind = 'end';
  /** A name or string as bytes, without sigil, quotes or colon; otherwise the token as written. */
  text = '';
  /** The text of a `symbol` token, and empty for every other kind. */
  symbol = '';
  /** The value of a token made of at most nine digits, and otherwise -1. */
  shortNumber = -1;
  start = 0;
  end = 0;
  /** Where the token before this one ended. */
  previousEnd = 0;

  constructor(readonly source: string) {}

  advance(): void {
    let start = (this.previousEnd = this.end);
    let code = this.codeAt(start);
    if (code === BLANK) code = this.codeAt(++start);
    if (classesOf(code) === SPACE || code === SEMICOLON || code === SLASH) {
      start = this.skipTrivia(start);
      code = this.codeAt(start);
    }
    this.start = start;
    const classes = classesOf(code);
    if (classes === PUNCTUATION) this.finish('symbol', CHARACTERS[code], start + 1);
    else if (classes & DIGIT) this.readDigits();
    else if (classes & WORD) this.readWord();
    else if (code === PERCENT) this.readName('local', 'localNumber');
    else if (code === BANG) this.readMetadataName();
    else if (code === AT) this.readName('global', 'globalNumber');
    else if (code === QUOTE) this.readString();
    else if (code === HASH) this.readSigil(this.isAt(start + 1, DIGIT) ? 'group' : 'record');
    else if (code === CARET) this.readSigil('summary');
    else if (start >= this.source.length) this.finish('end', '', start);
    else this.readBare();
  }

  /** Goes on from `offset`, as if the current token ended there. */
  resumeAt(offset: number): void {
    this.end = offset;
    this.advance();
  }

  private finish(kind: TokenKind, text: string, end: number): void {
    this.kind = kind;
    this.text = text;
    this.symbol = kind === 'symbol' ? text : '';
    this.shortNumber = -1;
    this.end = end;
  }

  /** Past the end, a code that no token contains. */
  private codeAt(offset: number): number {
    return offset < this.source.length ? this.source.charCodeAt(offset) : 0xffff;
  }

  private isAt(offset: number, classes: number): boolean {
    return (classesOf(this.codeAt(offset)) & classes) !== 0;
  }

  private skip(from: number, classes: number): number {
    let at = from;
    while (this.isAt(at, classes)) at++;
    return at;
  }

  private skipTrivia(from: number): number {
    const { source } = this;
    let at = this.skip(from, SPACE);
    while (at < source.length) {
      if (source[at] === ';') {
        COMMENT.lastIndex = at;
        COMMENT.test(source);
        at = COMMENT.lastIndex;
      } else if (source[at] === '/' && source[at + 1] === '*') {
        const close = source.indexOf('*/', at + 2);
        if (close < 0) throw new SyntaxFailure("this comment has no closing '*/'", at, at + 2);
        at = close + 2;
      } else {
        break;
      }
      at = this.skip(at, SPACE);
    }
    return at;
  }

  private matchAt(pattern: RegExp, offset: number): string | undefined {
    pattern.lastIndex = offset;
    return pattern.exec(this.source)?.[0];
  }

  private readQuoted(kind: TokenKind, open: number): void {
    const close = this.source.indexOf('"', open + 1);
    if (close < 0) throw new SyntaxFailure('this string has no closing quote', this.start);
    this.finish(kind, unescapeBytes(this.source.slice(open + 1, close)), close + 1);
    if (kind !== 'string') this.refuseZeroByte();
  }

  private refuseZeroByte(): void {
    if (!this.text.includes('\0')) return;
    throw new SyntaxFailure('a name cannot contain a zero byte', this.start, this.end);
  }

  private readString(): void {
    this.readQuoted('string', this.start);
    if (this.source[this.end] !== ':') return;
    this.finish('label', this.text, this.end + 1);
    this.refuseZeroByte();
  }

  private readName(named: TokenKind, numbered: TokenKind): void {
    const from = this.start + 1;
    if (this.codeAt(from) === QUOTE) return this.readQuoted(named, from);
    if (this.isAt(from, DIGIT)) return this.finishDigits(numbered, from);
    const end = this.skip(from, NAME);
    if (end === from) {
      throw new SyntaxFailure(
        `expected a name after '${this.source[this.start]}'`,
        this.start,
        end,
      );
    }
    this.finish(named, this.source.slice(from, end), end);
  }

  private finishDigits(kind: TokenKind, from: number): void {
    let end = from;
    let value = 0;
    for (let code = this.codeAt(end); classesOf(code) & DIGIT; code = this.codeAt(++end)) {
      value = (value * 10 + code - ZERO) | 0;
    }
    this.finish(kind, this.source.slice(from, end), end);
    if (end - from < 10) this.shortNumber = value;
  }

  /** Most often a plain integer. */
  private readDigits(): void {
    this.finishDigits('integer', this.start);
    if (this.isAt(this.end, NAME) || this.codeAt(this.end) === COLON) this.readBare();
  }

  /** Most often a keyword, or the name of a field. */
  private readWord(): void {
    const { source, start } = this;
    let end = start;
    let hash = 0;
    let code = this.codeAt(end);
    for (; classesOf(code) & WORD; code = this.codeAt(++end)) hash = (hash * 31 + code) | 0;
    if (classesOf(code) & NAME || this.codeAt(start + 1) === ZERO) return this.readBare();
    const word = wordAt(source, start, end, hash);
    if (code === COLON) this.finish('label', word, end + 1);
    else this.finish('symbol', word, end);
  }

  private readSigil(kind: TokenKind): void {
    const end = this.skip(this.start + 1, kind === 'record' ? WORD : DIGIT);
    this.finish(kind, this.source.slice(this.start + 1, end), end);
  }

  private readMetadataName(): void {
    const from = this.start + 1;
    if (this.isAt(from, DIGIT)) return this.finish('symbol', '!', from);
    let end = from;
    let hash = 0;
    let code = this.codeAt(end);
    for (; classesOf(code) & NAME; code = this.codeAt(++end)) hash = (hash * 31 + code) | 0;
    if (code === BACKSLASH) {
      const name = this.matchAt(METADATA_NAME, from) ?? '';
      this.finish('metadataName', unescapeBytes(name), from + name.length);
    } else if (end === from) this.finish('symbol', '!', from);
    else this.finish('metadataName', wordAt(this.source, from, end, hash), end);
  }

  /** A label, a number, a comdat or a keyword. */
  private readBare(): void {
    const { source, start } = this;
    const character = source[start];
    const nameEnd = this.skip(start, NAME);
    if (nameEnd > start && source[nameEnd] === ':') {
      const kind = this.skip(start, DIGIT) === nameEnd ? 'labelNumber' : 'label';
      this.finish(kind, source.slice(start, nameEnd), nameEnd + 1);
    } else if (this.isAt(start, DIGIT) || character === '-' || character === '+') {
      this.readNumber();
    } else if (this.isAt(start, WORD)) {
      const end = this.skip(start, WORD);
      const word = source.slice(start, end);
      this.finish(word[1] === '0' && SIGNED_HEX.test(word) ? 'integer' : 'symbol', word, end);
    } else if (character === '$') {
      this.readName('comdat', 'comdat');
    } else if (source.startsWith('...', start)) {
      this.finish('symbol', '...', start + 3);
    } else {
      this.refuseCharacter();
    }
  }

  private readNumber(): void {
    const { source, start } = this;
    const end = this.skip(start + 1, DIGIT);
    const mayBeFloat = source[end] === '.' || source[end] === 'x';
    const float = mayBeFloat ? this.matchAt(FLOAT, start) : undefined;
    if (float !== undefined) this.finish('float', float, start + float.length);
    else if (source[start] === '+' || !this.isAt(end - 1, DIGIT)) this.refuseCharacter();
    else this.finish('integer', source.slice(start, end), end);
  }

  private refuseCharacter(): never {
    const code = this.source.codePointAt(this.start) ?? 0;
    const isVisible = code > 0x20 && code < 0x7f;
    const unicode = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
    const shown = isVisible ? `'${String.fromCodePoint(code)}'` : unicode;
    const message = `the character ${shown} has no meaning here in LLVM IR`;
    throw new SyntaxFailure(message, this.start, this.start + 1);
  }
}
