/** What became of each check, as plain data for the command line and the page. */
import { textOfBytes } from '../core/support/bytes';
import { SourceText } from '../core/support/diagnostic';
import { counted } from '../core/support/words';
import type { Check, CompiledChecks } from './compile';
import type { Finder, Span } from './find';
import { CheckMatcher, type Outcome, type Problem } from './match';
import { nearestMiss } from './nearest-miss';
import { normalize } from './normalize';

/** Both count from 1. As in LLVM, a column counts bytes, and a run of spaces as one. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

interface InputRange extends Position {
  /** The last line that the range has a part of. */
  readonly endLine: number;
}

export interface CheckResult {
  /** Such as `CHECK-NEXT`. */
  readonly name: string;
  readonly pattern: string;
  /** In the check file. A pattern from the command line has none. */
  readonly position?: Position;
  /** A check is skipped when one before it in its block has failed. */
  readonly verdict: 'passed' | 'failed' | 'skipped';
  readonly searched?: InputRange;
  /** Also present for a match that must not be there, or that is on the wrong line. */
  readonly matched?: InputRange;
  readonly message?: string;
  readonly nearestMiss?: InputRange;
  /** The variables that a failed check used, with their values. */
  readonly values?: readonly (readonly [name: string, value: string])[];
}

export interface CheckReport {
  /** In the order of the check file, then the implicit checks that failed. */
  readonly results: readonly CheckResult[];
  /** In the order they were found. The input passes if there are none. */
  readonly failures: readonly CheckResult[];
}

export function reportChecks(compiled: CompiledChecks, text: string): CheckReport {
  const input = new SourceText(normalize(text, compiled.options.strictWhitespace));
  const matcher = new CheckMatcher(compiled, input.text);
  const describer = new Describer(compiled.source, input, matcher.finder);
  const tried = new Map<Check, CheckResult>();
  const failures: CheckResult[] = [];
  for (const outcome of matcher.outcomes()) {
    const result = describer.tried(outcome);
    if (!tried.has(outcome.check)) tried.set(outcome.check, result);
    if (outcome.problem) failures.push(result);
  }
  const inFile = compiled.checks.map((check) => tried.get(check) ?? describer.skipped(check));
  return { results: [...inFile, ...failures.filter(({ position }) => !position)], failures };
}

class Describer {
  constructor(
    private readonly source: SourceText,
    private readonly input: SourceText,
    private readonly finder: Finder,
  ) {}

  skipped({ name, text, offset }: Check): CheckResult {
    const position = offset === undefined ? undefined : this.source.positionOf(offset);
    return { name, pattern: textOfBytes(text), position, verdict: 'skipped' };
  }

  /** Must be called before matching goes on, while the variables are as the check saw them. */
  tried({ check, searched, matched, problem }: Outcome): CheckResult {
    const result: CheckResult = {
      ...this.skipped(check),
      verdict: problem ? 'failed' : 'passed',
      searched: this.rangeOf(searched),
      matched: matched && this.rangeOf(matched),
      message: problem && messageOf(check, problem),
    };
    if (problem?.kind === 'unmatchable' && result.position) {
      const { offset = check.offset ?? 0 } = problem.cause;
      return { ...result, position: this.source.positionOf(offset) };
    }
    return problem?.kind === 'missing' ? { ...result, ...this.clues(check, searched) } : result;
  }

  private clues({ pattern }: Check, searched: Span): Pick<CheckResult, 'values' | 'nearestMiss'> {
    const values = new Map<string, string>();
    let wanted = '';
    for (const part of pattern.parts) {
      if (part.kind === 'text') wanted += part.text;
      if (!('name' in part)) continue;
      const value = this.finder.valueOf(part);
      values.set(part.name, textOfBytes(value));
      wanted += value;
    }
    const miss = nearestMiss(wanted, this.input.text, searched);
    return { values: [...values], nearestMiss: miss && this.rangeOf(miss) };
  }

  private rangeOf({ start, end }: Span): InputRange {
    return {
      ...this.input.positionOf(start),
      endLine: this.input.lineOf(Math.max(start, end - 1)),
    };
  }
}

function messageOf({ kind, count }: Check, problem: Problem): string {
  switch (problem.kind) {
    case 'unmatchable':
      return problem.cause.message;
    case 'forbidden':
      return 'found a match where there must be none';
    case 'missing':
      if (count > 1) return `found only ${problem.timesFound} of ${count} matches`;
      return kind === 'EMPTY' ? 'found no empty line' : 'found no match';
    case 'wrong-line': {
      const { linesApart } = problem;
      const place =
        linesApart === 0 ? 'on the same line as' : `${counted(linesApart, 'line')} after`;
      const wanted = kind === 'SAME' ? 'same' : 'next';
      return `matches ${place} the previous match, not on the ${wanted} line`;
    }
  }
}
