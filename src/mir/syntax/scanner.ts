import { SyntaxFailure } from '../../core/syntax/parse/lexer';

const SPACE = /(?:[ \t\r]+|;.*|\/\*.*?\*\/)*/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '<': '>', '[': ']', '{': '}' };

/** Reads one function's body in place, so that every offset is one in the user's file. */
export class Scanner {
  constructor(
    private readonly text: string,
    public at: number,
    private readonly end: number,
  ) {}

  get isDone(): boolean {
    return this.skipSpace() >= this.end;
  }

  get isAtLineEnd(): boolean {
    return this.isDone || this.text[this.at] === '\n';
  }

  /** Gives the offset of the next token. */
  skipSpace(): number {
    SPACE.lastIndex = this.at;
    SPACE.test(this.text);
    return (this.at = SPACE.lastIndex);
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.skipSpace();
    return this.at < this.end ? pattern.exec(this.text) : null;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  expect(pattern: RegExp, what: string): RegExpExecArray {
    return this.take(pattern) ?? this.fail(`expected ${what}`);
  }

  /** The text up to a comma that is outside all brackets, a `::` or the end of the line. */
  takeBalanced(): string {
    const start = this.skipSpace();
    const awaited: string[] = [];
    let end = start;
    while (!this.isAtLineEnd && (awaited.length > 0 || !this.peek(/,|::|\{\s*\n/y))) {
      const [token] = this.expect(/"[^"\n]*"|[\w.-]+|[^"]/y, 'a closing quote');
      if (token === awaited.at(-1)) awaited.pop();
      else if (Object.hasOwn(CLOSERS, token)) awaited.push(CLOSERS[token]);
      end = this.at;
    }
    if (awaited.length > 0) this.fail(`expected '${awaited.at(-1)}'`);
    return this.text.slice(start, end);
  }

  fail(message: string, start = this.skipSpace()): never {
    const word = /[^\s,]*/y;
    word.lastIndex = start;
    throw new SyntaxFailure(message, start, start + (word.exec(this.text)?.[0].length ?? 0));
  }
}
