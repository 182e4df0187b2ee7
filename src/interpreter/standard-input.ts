/** A program's standard input, which may still be arriving, as it does from a terminal. */

/**
 * Thrown by a read that cannot tell yet what comes next. The machine takes the instruction back and
 * pauses, so a function must do all its reading before it changes anything else.
 */
export class InputNeeded {}

export class StandardInput {
  /** Whether a read has met the end, as `feof` tells. */
  hasMetEnd = false;
  /** Whether the machine has paused for more. */
  isAwaited = false;
  private bytes: string;
  private position = 0;
  private isComplete: boolean;

  constructor(whole: string | undefined) {
    this.bytes = whole ?? '';
    this.isComplete = whole !== undefined;
  }

  /** Adds bytes, or with none, ends the input. */
  feed(bytes: string): void {
    this.bytes = this.bytes.slice(this.position) + bytes;
    this.position = 0;
    this.isComplete = bytes === '';
    this.isAwaited = false;
  }

  /** The byte that is so far ahead, or the empty text at the end. */
  peek(ahead: number): string {
    const at = this.position + ahead;
    if (at < this.bytes.length) return this.bytes[at];
    if (!this.isComplete) {
      this.isAwaited = true;
      throw new InputNeeded();
    }
    this.hasMetEnd = true;
    return '';
  }

  /** Consumes bytes that have been peeked at. */
  take(count: number): string {
    const taken = this.bytes.slice(this.position, this.position + count);
    this.position += taken.length;
    return taken;
  }

  putBack(byte: string): void {
    if (this.bytes[this.position - 1] === byte) this.position--;
    else [this.bytes, this.position] = [byte + this.bytes.slice(this.position), 0];
    this.hasMetEnd = false;
  }
}
