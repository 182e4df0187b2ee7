import { countLeading } from './bisect';

/** Something wrong with, or worth saying about, the user's text. Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: Severity;
  readonly message: string;
  readonly line: number;
  readonly column: number;
  /** One past the last column to mark, on the same line. */
  readonly endColumn: number;
}

export type Severity = 'error' | 'warning';

export function firstErrorIn(diagnostics: readonly Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === 'error');
}

/** A text that can turn character offsets into lines and columns. */
export class SourceText {
  private lineStarts: number[] | undefined;

  constructor(readonly text: string) {}

  lineOf(offset: number): number {
    return Math.max(
      countLeading(this.starts(), (start) => start <= offset),
      1,
    );
  }

  positionOf(offset: number): { line: number; column: number } {
    const line = this.lineOf(offset);
    return { line, column: offset - this.starts()[line - 1] + 1 };
  }

  lineText(line: number): string {
    const starts = this.starts();
    return this.text.slice(starts[line - 1], starts[line]).replace(/\r?\n$/, '');
  }

  /** Marks from `start` to `end`, or to the end of the line if that comes first. */
  diagnostic(severity: Severity, message: string, start: number, end = Infinity): Diagnostic {
    const { line, column } = this.positionOf(start);
    const lineEnd = this.lineText(line).length + 1;
    const endColumn = Math.max(column + 1, Math.min(column + end - start, lineEnd));
    return { severity, message, line, column, endColumn };
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) {
      starts.push(at + 1);
    }
    this.lineStarts = starts;
    return starts;
  }
}

const MAX_QUOTED_LINE_LENGTH = 400;

/** The usual compiler form: `file:line:column: error: message`, then the line and a caret. */
export function formatDiagnostic(
  file: string,
  source: Pick<SourceText, 'lineText'>,
  found: Pick<Diagnostic, 'message' | 'line' | 'column'> & { severity: Severity | 'note' },
): string {
  const heading = `${file}:${found.line}:${found.column}: ${found.severity}: ${found.message}\n`;
  const text = source.lineText(found.line);
  if (text.length > MAX_QUOTED_LINE_LENGTH) return heading;
  const indent = text.slice(0, found.column - 1).replace(/[^\t]/g, ' ');
  return `${heading}${text}\n${indent}^\n`;
}
