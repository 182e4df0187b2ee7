/** The plain data that the Test tab and its worker exchange. */
import type { Generated } from '../../filecheck/generate';
import type { CheckResult } from '../../filecheck/report';
import type { LineResult, TestResult } from '../../tools/lit/run-test';
import type { Access } from '../build/protocol';
import type { Command } from '../engine/protocol';

export type { CheckResult };

export interface OutputLine {
  readonly number: number;
  readonly text: string;
  /** What the line is to a check that failed. */
  readonly role?: 'searched' | 'nearest-miss' | 'wrong-match';
}

/** A line of output, a check, or a check beside the line that it matched. */
export interface JoinedRow {
  readonly check?: CheckResult;
  readonly output?: OutputLine;
}

export interface RunLineView extends Omit<LineResult, 'checkRuns'> {
  readonly rows: readonly JoinedRow[];
  /** Why LLVM's own tools would refuse the line, though irlab's ran it. */
  readonly warning?: string;
}

export interface TestView extends Omit<TestResult, 'lines'> {
  readonly lines: readonly RunLineView[];
}

export interface TestApi {
  /** Nothing, if the text has no RUN line. With `access`, `opt` and `llc` are those of a real build. */
  run(source: string, access?: Access): Promise<TestView | undefined>;
  /** The text with a RUN line for the command, unless it has one. */
  withRunLine(source: string, command: Command): string;
  generateChecks(source: string, command: Command, access?: Access): Promise<Generated>;
}
