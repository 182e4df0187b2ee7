/** Reads a piece of a check file from left to right, and knows where in the file it is. */
import { Malformed } from './malformed';

export class Cursor {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly origin: number,
  ) {}

  get offset(): number {
    return this.origin + this.at;
  }

  get rest(): string {
    return this.text.slice(this.at);
  }

  get isDone(): boolean {
    return this.at >= this.text.length;
  }

  sees(word: string): boolean {
    return this.text.startsWith(word, this.at);
  }

  accept(word: string): boolean {
    const isThere = this.sees(word);
    if (isThere) this.at += word.length;
    return isThere;
  }

  /** Steps over what a sticky expression matches here. */
  match(expression: RegExp): RegExpExecArray | undefined {
    expression.lastIndex = this.at;
    const found = expression.exec(this.text);
    if (found) this.at = expression.lastIndex;
    return found ?? undefined;
  }

  skipSpaces(): void {
    this.match(/[ \t]*/y);
  }

  take(length: number): string {
    this.at += length;
    return this.text.slice(this.at - length, this.at);
  }

  /** Steps over some characters, and gives a cursor of their own. */
  split(length: number): Cursor {
    const { offset } = this;
    return new Cursor(this.take(length), offset);
  }

  fail(message: string, offset = this.offset): never {
    throw new Malformed(message, offset);
  }
}
