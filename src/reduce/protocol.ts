/** The plain data of a reduction: what is asked for, what workers are sent, and what comes back. */

/** What is being made smaller: a text, and the passes that run on it. */
export interface Snapshot {
  readonly text: string;
  readonly pipeline: readonly string[];
}

/** Equal snapshots have equal keys. */
export function keyOf({ text, pipeline }: Snapshot): string {
  return `${pipeline.join()}\n${text}`;
}

/** Whether a condition looks at the candidate itself, or at what the pipeline makes of it. */
export type Side = 'input' | 'output';

/** Something that must stay true while the module shrinks. */
export type Condition =
  | { readonly kind: 'contains'; readonly side: Side; readonly text: string }
  // `flags` are FileCheck's. Without them, the prefix is found by looking at `checks`.
  | {
      readonly kind: 'matches';
      readonly side: Side;
      readonly checks: string;
      readonly flags?: readonly string[];
    }
  | { readonly kind: 'changes'; readonly pass: string }
  // `reason` is a part of the rewrite's sentence, in which `*` stands for any text.
  | { readonly kind: 'rewrites'; readonly pass: string; readonly reason: string }
  | { readonly kind: 'fails' }
  | { readonly kind: 'run-line-fails' }
  | { readonly kind: 'miscompiles' }
  | { readonly kind: 'stays-defined' }
  | {
      readonly kind: 'program';
      readonly command: readonly string[];
      readonly seconds: number;
    };

export function usesPipeline(condition: Condition): boolean {
  if ('side' in condition) return condition.side === 'output';
  return ['changes', 'rewrites', 'fails', 'miscompiles'].includes(condition.kind);
}

/** Whether it only looks through the candidate's own text. */
export function isSearch(condition: Condition): boolean {
  return 'side' in condition && condition.side === 'input';
}

export interface DeltaSettings {
  /** The pipeline of the `ir-passes` delta. */
  readonly irPasses?: string;
  /** The most instructions that `inline-call-sites` copies; -1 for any number. */
  readonly inlineThreshold?: number;
  /** Whether `named-metadata` also shortens lists whose meaning it does not know. */
  readonly anyNamedMetadata?: boolean;
  /** Whether a reduction in a real LLVM also has the deltas that take many runs for little gain. */
  readonly isExhaustive?: boolean;
}

/** All that a worker needs in order to judge candidates. */
export interface Plan {
  /** The file as the user wrote it, comments and all. */
  readonly source: string;
  readonly fileName: string;
  readonly pipeline: string;
  /** The flags of `opt` that go with the pipeline. */
  readonly flags: readonly string[];
  /** The files of the user's own passes, which the pipeline may name. */
  readonly plugins?: readonly { readonly name: string; readonly text: string }[];
  readonly conditions: readonly Condition[];
  readonly settings?: DeltaSettings;
  /** Whether to verify even the candidates that a quick look at their text would refuse. */
  readonly verifyAll?: boolean;
}

/** The targets of a delta from `start` up to, but without, `end`. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
}

export type Outcome =
  | { readonly kind: 'interesting'; readonly snapshot: Snapshot }
  | { readonly kind: 'uninteresting' }
  | Fault;

/** A bug in a delta. It costs one candidate. */
export interface Fault {
  readonly kind: 'invalid' | 'threw';
  readonly detail: string;
}

/** Makes and judges candidates from one baseline. It may live in another thread. */
export interface Tester {
  /** If the text is not valid, says why and keeps the baseline that it had. */
  load(baseline: Snapshot): Promise<string | undefined>;
  /** How many things the delta could change in the baseline. */
  count(delta: string): Promise<number | Fault>;
  attempt(delta: string, chunks: readonly Chunk[]): Promise<Outcome>;
  /** Judges the baseline afresh, and says why it is not interesting if it is not. */
  objectionToBaseline(): Promise<string | undefined>;
}

/** Where a reduction starts. */
export interface Opening {
  readonly snapshot: Snapshot;
  /** The deltas that apply, in their usual order. */
  readonly deltas: readonly string[];
  /** Comments that belong above every result. */
  readonly preamble: string;
}

export type Progress =
  | { readonly kind: 'started'; readonly delta: string; readonly round: number }
  | { readonly kind: 'attempted' }
  | { readonly kind: 'improved'; readonly delta: string; readonly snapshot: Snapshot }
  | { readonly kind: 'fault'; readonly delta: string; readonly fault: Fault }
  /** The test failed on a text that it had passed. */
  | { readonly kind: 'flaky' }
  /** No text that passed the test does so any more, not even the input. Nothing follows this. */
  | { readonly kind: 'gave up' };

/** The delta that drops passes from the pipeline. */
export const PIPELINE_DELTA = 'pipeline';
/** The delta that tries two targets of another at a time, once no round gains anything. */
export const PAIRS_DELTA = 'pairs';
/** The delta that runs once, at the end, if it is asked for. */
export const TIDY_DELTA = 'tidy-names';

export function lineCount(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The prefixes of llvm-reduce's tests, such as `INTERESTING` and `CHECK-INTERESTINGNESS`. */
export function interestingPrefixes(text: string): string[] {
  const lines = text.matchAll(/^[ \t;#]*((?:CHECK-)?INTERESTING(?:NESS)?)(?:-[A-Z\d-]+)?:/gm);
  return [...new Set(Array.from(lines, ([, prefix]) => prefix))];
}
