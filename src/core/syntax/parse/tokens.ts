/** The steps that every part of the parser takes: accept this, expect that, or fail here. */
import { toSigned } from '../../numeric/integer';
import { MAX_DIGITS, MAX_NESTING } from '../../support/limits';
import { Lexer, SyntaxFailure, type TokenKind } from './lexer';

const MAX_SHOWN_LENGTH = 40;

export class Tokens extends Lexer {
  protected depth = 0;

  /** Fails on the current token, or on the text from `start` to the last token read. */
  fail(message: string, start?: number): never {
    if (start === undefined) throw new SyntaxFailure(message, this.start, this.end);
    throw new SyntaxFailure(message, start, Math.max(this.previousEnd, start + 1));
  }

  expected(what: string, hint = ''): never {
    const shown = this.source.slice(this.start, Math.min(this.end, this.start + MAX_SHOWN_LENGTH));
    const found = this.kind === 'end' ? 'the text ends here' : `found '${shown.split('\n')[0]}'`;
    return this.fail(`expected ${what}, but ${found}${hint}`);
  }

  is(symbol: string): boolean {
    return this.symbol === symbol;
  }

  isKind(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  /** Moves on, and gives the text of the token left behind. */
  take(): string {
    const { text } = this;
    this.advance();
    return text;
  }

  accept(symbol: string): boolean {
    if (this.symbol !== symbol) return false;
    this.advance();
    return true;
  }

  acceptOneOf<S extends string>(symbols: readonly S[]): S | undefined {
    for (const symbol of symbols) if (this.accept(symbol)) return symbol;
    return undefined;
  }

  /** `context` ends the message: "expected ',' between the operands". */
  expect(symbol: string, context = ''): void {
    if (!this.accept(symbol)) this.expected(`'${symbol}' ${context}`.trimEnd());
  }

  expectOneOf<S extends string>(symbols: readonly S[], what: string): S {
    return this.acceptOneOf(symbols) ?? this.expected(`${what} (${symbols.join(', ')})`);
  }

  expectKind(kind: TokenKind, what: string): string {
    if (this.kind !== kind) this.expected(what);
    return this.take();
  }

  string(what = 'a string in double quotes'): string {
    return this.expectKind('string', what);
  }

  integer(what = 'an integer'): bigint {
    const short = this.acceptShortInteger();
    if (short !== undefined) return BigInt(short);
    if (this.kind === 'integer' && this.text.length > MAX_DIGITS) {
      this.fail('this number is too large for any type');
    }
    const text = this.expectKind('integer', what);
    if (text[1] !== '0' || text[2] !== 'x') return BigInt(text);
    const value = BigInt(text.slice(1));
    // A signed hexadecimal number is as wide as its highest set bit, which is then its sign.
    if (text[0] === 'u' || value === 0n) return value;
    return toSigned(value, value.toString(2).length);
  }

  unsigned64(what = 'a number'): bigint {
    return this.unsignedBelow(64, what);
  }

  unsigned(what = 'a number'): number {
    return this.acceptShortInteger() ?? Number(this.unsignedBelow(32, what));
  }

  /** Most numbers in a module are short and not negative, and so need no bigint. */
  acceptShortInteger(): number | undefined {
    const { kind, shortNumber } = this;
    if (kind !== 'integer' || shortNumber < 0) return undefined;
    this.advance();
    return shortNumber;
  }

  private unsignedBelow(bits: number, what: string): bigint {
    const { start } = this;
    const value = this.integer(what);
    if (BigInt.asUintN(bits, value) === value) return value;
    return this.fail(`expected ${what} from 0 to 2^${bits} - 1, but found ${value}`, start);
  }

  /** Reads `( item )`. */
  inParentheses<T>(item: () => T): T {
    this.expect('(');
    const result = item();
    this.expect(')');
    return result;
  }

  /** Reads items with commas between them, up to and including `close`. There may be none. */
  listUntil<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item());
    while (this.accept(','));
    if (!this.accept(close)) this.expected(`',' or '${close}'`);
    return items;
  }

  /** Accepts a comma, unless it starts the `, !kind !0` attachments at the end of a line. */
  acceptOperandComma(): boolean {
    if (this.symbol !== ',') return false;
    const { start, previousEnd } = this;
    this.advance();
    if (this.kind !== 'metadataName') return true;
    this.resumeAt(start);
    this.previousEnd = previousEnd;
    return false;
  }

  /** Call around anything that can contain itself, so that the stack stays bounded. */
  enterNested(): void {
    if (++this.depth > MAX_NESTING) {
      this.fail(`this is nested more than ${MAX_NESTING} deep, which is irlab's limit`);
    }
  }

  leaveNested(): void {
    this.depth--;
  }
}
