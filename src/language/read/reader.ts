/** The real parser, made to read one piece of a text at a time and to outlive its errors. */
import { Module } from '../../core/ir/module';
import { setStructBody, type StructType, type Type } from '../../core/ir/types';
import { SyntaxFailure, type TokenKind } from '../../core/syntax/parse/lexer';
import type { Reference } from '../../core/syntax/parse/reference';
import { Parser } from '../../core/syntax/parse/state';
import { TypeTable } from '../../core/syntax/parse/type-table';
import type { Span } from '../answers';

/** A token of the lexer, or a `node` such as `!7`, which to the lexer is two. */
export interface Token extends Span {
  readonly kind: TokenKind | 'node';
  readonly text: string;
}

/** The text of a symbol that no rule of the grammar accepts. */
export const UNREADABLE = '?';

export function isSymbol(token: Token | undefined, ...texts: string[]): boolean {
  return token?.kind === 'symbol' && texts.includes(token.text);
}

export function isLocalToken(token: Pick<Token, 'kind'> | undefined): boolean {
  return token?.kind === 'local' || token?.kind === 'localNumber';
}

export function isLabelToken({ kind }: Pick<Token, 'kind'>): boolean {
  return kind === 'label' || kind === 'labelNumber';
}

/** Only the grammar can tell the type `%x` from the value `%x`, so this notes what it decides. */
class WatchedTypes extends TypeTable {
  readonly offsets = new Set<number>();
  private readonly structs: StructType[] = [];

  override get(at: Reference): Type {
    this.offsets.add(at.start);
    return super.get(at);
  }

  override defineStruct(at: Reference): StructType {
    const struct = super.defineStruct(at);
    this.structs.push(struct);
    return struct;
  }

  emptyStructs(): void {
    for (const struct of this.structs) setStructBody(struct, [], false);
  }
}

const EQUALS = /\s*=/y;

export class Reader extends Parser {
  override readonly types = new WatchedTypes();
  private from = 0;
  private limit = 0;

  constructor(code: string) {
    super(code, new Module(''));
  }

  /** Starts afresh at `from`, and takes the text to end at `limit`. */
  seek(from: number, limit: number): void {
    this.from = from;
    this.limit = limit;
    this.depth = 0;
    this.resumeAt(from);
  }

  override advance(): void {
    try {
      super.advance();
    } catch (error) {
      if (!(error instanceof SyntaxFailure)) throw error;
      // A sigil by itself is a name that is about to be typed.
      const sigil = this.source[error.start];
      const end = error.end ?? error.start + 1;
      if (sigil === '%' || sigil === '@') this.become(sigil === '%' ? 'local' : 'global', '', end);
      else this.become('symbol', UNREADABLE, end);
    }
    if (this.start >= this.limit) {
      this.start = this.limit;
      this.become('end', '', this.limit);
    } else if (this.locals && this.start > this.from && this.isAtDefinition()) {
      // An unfinished line must not take the name on the next line as its operand.
      this.become('symbol', UNREADABLE, this.end);
    }
  }

  /** Whether this is the `%x` of `%x = ...`. */
  isAtDefinition(): boolean {
    EQUALS.lastIndex = this.end;
    return isLocalToken(this) && EQUALS.test(this.source);
  }

  private become(kind: TokenKind, text: string, end: number): void {
    this.kind = kind;
    this.text = text;
    this.symbol = kind === 'symbol' ? text : '';
    this.end = end;
  }

  /** The tokens of a span, up to and including the first for which `isLast` holds. */
  tokensIn({ start, end }: Span, isLast?: (token: Token) => boolean): Token[] {
    const tokens: Token[] = [];
    for (this.seek(start, end); !this.isKind('end'); this.advance()) {
      let token: Token = { kind: this.kind, text: this.text, start: this.start, end: this.end };
      if (token.kind === 'integer' && isSymbol(tokens.at(-1), '!')) {
        token = { ...token, kind: 'node', start: tokens.pop()?.start ?? token.start };
      }
      tokens.push(token);
      if (isLast?.(token)) break;
    }
    return tokens;
  }
}

/** Runs a part of the parser, and gives the error that stopped it, if one did. */
export function attempt(read: () => unknown): SyntaxFailure | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxFailure) return error;
    throw error;
  }
}
