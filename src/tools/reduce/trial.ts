/** One candidate before its judges. The pipeline runs on it at most once, when one of them asks. */
import { cloneModule } from '../../core/ir/clone';
import type { GlobalValue } from '../../core/ir/globals';
import type { Module } from '../../core/ir/module';
import { printModule } from '../../core/syntax/print-module';
import type { Pipeline } from '../../pipeline/tree';
import type { Failure } from '../../pipeline/invocation';
import type { Remark } from '../../pipeline/remarks';
import { PipelineRun } from '../../pipeline/run';
import type { Candidate, Objection } from '../../reduce/workbench';

export type Verdict = Objection | undefined;

/** A condition, ready to be asked. The first candidate that it sees is the original. */
export type Judge<Seen = Evidence> = (trial: Seen) => Verdict | Promise<Verdict>;

/** The judges are asked in order, and the first that objects settles it. */
export async function firstObjection<Seen>(
  judges: readonly Judge<Seen>[],
  trial: Seen,
): Promise<Verdict> {
  for (const judge of judges) {
    const objection = await judge(trial);
    if (objection) return objection;
  }
  return undefined;
}

/** What a judge can ask of a candidate, whatever its language. */
export interface Evidence {
  readonly candidate: { readonly text: string };
  readonly stepRuns: readonly StepReport[];
  readonly failedRun: StepReport | undefined;
  judgeOutput(judge: (text: string) => Verdict): Verdict;
}

/** What one invocation did. */
export interface StepReport<Edited = unknown> {
  readonly pass: string;
  readonly remarks: readonly Remark[];
  readonly edited: readonly Edited[];
  readonly failure?: Failure;
}

type StepRun = StepReport<GlobalValue>;

export class Trial implements Evidence {
  private runs: StepRun[] | undefined;
  private module: Module | undefined;
  private printed: string | undefined;

  constructor(
    readonly candidate: Candidate<Module>,
    private readonly pipeline: Pipeline,
    private readonly needs: { readonly explain: boolean; readonly input: boolean },
  ) {}

  /** What the passes work on: the candidate itself, unless a judge needs that unchanged. */
  private get output(): Module {
    const { subject } = this.candidate;
    return (this.module ??= this.needs.input ? cloneModule(subject) : subject);
  }

  /** What each invocation did, up to the first that failed. */
  get stepRuns(): readonly StepRun[] {
    if (this.runs) return this.runs;
    const run = new PipelineRun(this.output, this.pipeline, {
      verify: true,
      explain: this.needs.explain,
    });
    this.runs = Array.from(run, ({ step, remarks, change, failure }) => {
      return { pass: step.pass.name, remarks, edited: change?.edited ?? [], failure };
    });
    return this.runs;
  }

  get failedRun(): StepRun | undefined {
    return this.stepRuns.find(({ failure }) => failure);
  }

  /** Judges the pipeline's output, if it has one. */
  judgeOutput(judge: (text: string) => Verdict): Verdict {
    const failure = this.failedRun?.failure;
    if (failure) return () => `the pipeline has no output, because ${failure.message}`;
    return judge((this.printed ??= printModule(this.output)));
  }
}
