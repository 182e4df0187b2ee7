/** One candidate before its judges. The pipeline runs on it at most once, when one of them asks. */
import { cloneModule } from '../../core/ir/clone';
import type { Module } from '../../core/ir/module';
import { printModule } from '../../core/syntax/print-module';
import type { Step } from '../../pipeline/parse';
import { runStep, type StepResult } from '../../pipeline/run';
import type { Candidate, Objection } from '../../reduce/workbench';

export type Verdict = Objection | undefined;

/** A condition, ready to be asked. The first candidate that it sees is the original. */
export type Judge<Seen = Evidence> = (trial: Seen) => Verdict | Promise<Verdict>;

/** What a judge can ask of a candidate, whatever its language. */
export interface Evidence {
  readonly candidate: { readonly text: string };
  readonly stepRuns: readonly StepReport[];
  readonly failedRun: StepReport | undefined;
  judgeOutput(judge: (text: string) => Verdict): Verdict;
}

export type StepReport = Omit<StepRun, 'edited' | 'logs'> & { readonly edited: readonly unknown[] };

interface StepRun extends StepResult {
  readonly pass: string;
}

export class Trial implements Evidence {
  private runs: StepRun[] | undefined;
  private module: Module | undefined;
  private printed: string | undefined;

  constructor(
    readonly candidate: Candidate<Module>,
    private readonly steps: readonly Step[],
    private readonly needs: { readonly explain: boolean; readonly input: boolean },
  ) {}

  /** What the passes work on: the candidate itself, unless a judge needs that unchanged. */
  private get output(): Module {
    const { subject } = this.candidate;
    return (this.module ??= this.needs.input ? cloneModule(subject) : subject);
  }

  /** What each step did, up to the first that failed. */
  get stepRuns(): readonly StepRun[] {
    if (this.runs) return this.runs;
    this.runs = [];
    for (const step of this.steps) {
      const result = runStep(this.output, step, { verify: true, explain: this.needs.explain });
      this.runs.push({ ...result, pass: step.pass.name });
      if (result.failure) break;
    }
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
