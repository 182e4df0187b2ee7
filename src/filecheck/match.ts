/**
 * Matches compiled checks against an input. Labels cut the input into blocks. In a block, each
 * ordinary check is looked for after the one before, and DAG and NOT checks apply between them.
 */
import type { Check, CompiledChecks } from './compile';
import { Finder, type Span } from './find';
import { normalize } from './normalize';
import { Unmatchable } from './variables';

export type Problem =
  | { readonly kind: 'missing'; readonly timesFound: number }
  | { readonly kind: 'forbidden' }
  | { readonly kind: 'wrong-line'; readonly linesApart: number }
  | { readonly kind: 'unmatchable'; readonly cause: Unmatchable };

/** What became of one check. Without a problem, it passed. */
export interface Outcome {
  readonly check: Check;
  readonly searched: Span;
  readonly matched?: Span;
  readonly problem?: Problem;
}

/** Whether the input passes. It stops at the first failure and explains nothing, so it is quick. */
export function satisfiesChecks(compiled: CompiledChecks, input: string): boolean {
  const matcher = new CheckMatcher(compiled, normalize(input, compiled.options.strictWhitespace));
  for (const { problem } of matcher.outcomes()) if (problem) return false;
  return true;
}

/** Yields outcomes as it comes to them, and returns where matching goes on, unless it failed. */
type Progress = Generator<Outcome, number | undefined>;

export class CheckMatcher {
  readonly finder: Finder;

  constructor(
    private readonly compiled: CompiledChecks,
    private readonly input: string,
  ) {
    const { predefined, options } = compiled;
    this.finder = new Finder(input, predefined.copy(), options.ignoreCase ?? false);
  }

  /** A failure ends its block, and the next block is still tried. A missing label ends it all. */
  *outcomes(): Generator<Outcome, void> {
    const { checks, options } = this.compiled;
    let rest: Span = { start: 0, end: this.input.length };
    let first = 0;
    for (let index = 0; index <= checks.length; index++) {
      const isLast = index === checks.length;
      if (!isLast && checks[index].kind !== 'LABEL') continue;
      const label = isLast ? undefined : this.attempt(checks[index], rest);
      if (label?.problem) return yield label;
      const end = label?.matched?.end ?? rest.end;
      if (options.enableVarScope && first > 0) this.finder.variables.forgetLocals();
      const block = checks.slice(first, index + 1);
      const reached = yield* this.block(block, { start: rest.start, end }, isLast);
      // The label that closes a failed block was found all the same.
      if (label && reached === undefined) yield label;
      rest = { start: end, end: rest.end };
      first = index + 1;
    }
  }

  private *block(checks: readonly Check[], { start, end }: Span, isLast: boolean): Progress {
    let at: number | undefined = start;
    let between = [...this.compiled.implicitNots];
    for (const check of checks) {
      if (check.kind === 'DAG' || check.kind === 'NOT') {
        between.push(check);
        continue;
      }
      at = yield* this.advance(between, check, { start: at, end });
      if (at === undefined) return undefined;
      between = [...this.compiled.implicitNots];
    }
    return isLast ? yield* this.advance(between, undefined, { start: at, end }) : at;
  }

  /** Matches the DAG and NOT checks `between`, then `next`, or else the end of the input. */
  private *advance(between: readonly Check[], next: Check | undefined, within: Span): Progress {
    const { end } = within;
    let { start } = within;
    let nots: Check[] = [];
    let taken: Span[] = [];
    for (const [index, check] of between.entries()) {
      if (check.kind === 'NOT') {
        nots.push(check);
        continue;
      }
      const outcome = this.attemptInGroup(check, { start, end }, taken);
      yield outcome;
      if (outcome.problem) return undefined;
      if (between[index + 1]?.kind === 'DAG') continue;
      if (!(yield* this.exclude(nots, { start, end: taken[0].start }))) return undefined;
      start = taken.reduce((furthest, span) => Math.max(furthest, span.end), start);
      nots = [];
      taken = [];
    }

    const outcome = next && this.attemptInOrder(next, { start, end });
    if (outcome) yield outcome;
    if (outcome?.problem) return undefined;
    const matched = outcome?.matched ?? { start: end, end };
    return (yield* this.exclude(nots, { start, end: matched.start })) ? matched.end : undefined;
  }

  private *exclude(nots: readonly Check[], searched: Span): Generator<Outcome, boolean> {
    let isClear = true;
    for (const check of nots) {
      const { matched, problem: reason } = this.attempt(check, searched);
      const unmatchable = reason?.kind === 'unmatchable' ? reason : undefined;
      const problem: Problem | undefined = matched ? { kind: 'forbidden' } : unmatchable;
      if (problem) isClear = false;
      yield { check, searched, matched, problem };
    }
    return isClear;
  }

  /** Finds a DAG check clear of the spans that its group has `taken`, which stay in order. */
  private attemptInGroup(check: Check, searched: Span, taken: Span[]): Outcome {
    for (let { start } = searched, index = 0; ; start = taken[index++].end) {
      const { matched, problem } = this.attempt(check, { start, end: searched.end });
      if (!matched) return { check, searched, problem };
      const mayOverlap = this.compiled.options.allowDagOverlap;
      const edge = mayOverlap ? 'start' : 'end';
      while (index < taken.length && taken[index][edge] <= matched.start) index++;
      if (mayOverlap || index === taken.length || matched.end <= taken[index].start) {
        taken.splice(index, 0, matched);
        return { check, searched, matched };
      }
    }
  }

  private attemptInOrder(check: Check, searched: Span): Outcome {
    const first = this.attempt(check, searched);
    let { matched } = first;
    if (!matched) return first;
    for (let timesFound = 1; timesFound < check.count; timesFound++) {
      const next = this.attempt(check, { start: matched.end, end: searched.end });
      if (next.problem?.kind === 'unmatchable') return next;
      if (!next.matched) return { ...next, problem: { kind: 'missing', timesFound } };
      // An empty match would be found in the same place every time.
      if (next.matched.end === matched.end) break;
      matched = { start: matched.start, end: next.matched.end };
    }
    if (check.kind === 'PLAIN' || check.kind === 'LABEL') return { check, searched, matched };

    // The pattern of EMPTY begins with the line break, which is not part of the empty line.
    if (check.kind === 'EMPTY') matched = { start: matched.end, end: matched.end };
    const linesApart = this.input.slice(searched.start, matched.start).split('\n').length - 1;
    if (linesApart === (check.kind === 'SAME' ? 0 : 1)) return { check, searched, matched };
    return { check, searched, matched, problem: { kind: 'wrong-line', linesApart } };
  }

  private attempt(check: Check, searched: Span): Outcome {
    try {
      const matched = this.finder.find(check.pattern, searched);
      if (matched) return { check, searched, matched };
      return { check, searched, problem: { kind: 'missing', timesFound: 0 } };
    } catch (cause) {
      if (!(cause instanceof Unmatchable)) throw cause;
      return { check, searched, problem: { kind: 'unmatchable', cause } };
    }
  }
}
