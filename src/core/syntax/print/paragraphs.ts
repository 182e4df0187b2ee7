/** A line is a tree of small strings until it is joined, and those should not live long. */
const LINES_PER_PIECE = 256;

/** Collects lines into a text, with a blank line between paragraphs. */
export class Paragraphs {
  private readonly pieces: string[] = [];
  private lines: string[] = [];

  readonly addLine = (line: string): void => {
    if (this.lines.push(line) === LINES_PER_PIECE) this.joinLines();
  };

  startParagraph(): void {
    if (this.pieces.length > 0 || this.lines.length > 0) this.addLine('');
  }

  addParagraph(lines: readonly string[]): void {
    if (lines.length > 0) this.startParagraph();
    for (const line of lines) this.addLine(line);
  }

  finish(): string {
    this.lines.push('');
    this.joinLines();
    return this.pieces.join('\n');
  }

  private joinLines(): void {
    this.pieces.push(this.lines.join('\n'));
    this.lines = [];
  }
}
