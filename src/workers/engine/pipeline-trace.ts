import { cloneModule } from '../../core/ir/clone';
import type { Module } from '../../core/ir/module';
import { present } from '../../core/support/invariant';
import { printModule } from '../../core/syntax/print-module';
import { isLongerThan, type Listing } from '../../diff/listing';
import { ModuleLister } from '../../diff/module-listing';
import type { Pipeline } from '../../pipeline/tree';
import type { Remark } from '../../pipeline/remarks';
import { runPipeline } from '../../pipeline/run';
import { keepSteps } from '../../pipeline/tree';
import { runStep, runStepByFunction, type StepResult } from './run-step';
import { canGoAhead, firstLookAt } from './first-look';
import type { Replay, StepOutcome, Trace, TraceStep } from './trace';
import { MAX_LINES_SHOWN_WHOLE } from './view';

/** A module going through passes. The module itself is never edited: every run has a copy. */
export class PipelineTrace implements Trace {
  readonly matching = 'identity';
  readonly steps: readonly TraceStep[];
  readonly input: Listing;
  readonly hasOptnone: boolean;
  readonly rival: (() => StepOutcome) | undefined;
  readonly firstLook: Trace['firstLook'];
  private readonly lister = new ModuleLister();
  /** The copy that the steps edit. It is made for the first, so a first look can go before it. */
  private copy: Module | undefined;
  private latest: Listing;
  private done = 0;
  private readonly pipeline: readonly Pipeline[];
  private running: Generator<void, StepResult> | undefined;
  private result: StepResult | undefined;
  /** The module before the step whose rewrites were last stepped through, and what was said. */
  private checkpoint: { step: number; module: Module; remarks: readonly Remark[] } | undefined;

  constructor(
    private readonly original: Module,
    whole: Pipeline,
    rivalPipeline?: Pipeline,
  ) {
    const pipeline = (this.pipeline = whole.steps.map((step) =>
      keepSteps(whole, (other) => other === step),
    ));
    this.steps = whole.steps.map(({ text, pass }) => ({ name: text, whenIdle: pass.whenIdle }));
    this.input = this.latest = this.lister.listLazily(original);
    this.hasOptnone = original.definitions.some((fn) => fn.attributes.fn.has('optnone'));
    this.rival = rivalPipeline && (() => this.resultOf(rivalPipeline));
    if (!isLongerThan(this.input, MAX_LINES_SHOWN_WHOLE) || !canGoAhead(whole)) return;
    this.firstLook = (name, step) => {
      const start = { module: original, input: this.input };
      return firstLookAt(start, name, pipeline.slice(0, step), (step ?? 1) - 1);
    };
  }

  private get module(): Module {
    return (this.copy ??= cloneModule(this.original));
  }

  work(): boolean {
    if (this.result) return false;
    const settings = { explain: true, verify: true };
    this.running ??= runStepByFunction(this.module, this.pipeline[this.done], settings);
    const progress = this.running.next();
    if (progress.done) this.result = progress.value;
    return !progress.done;
  }

  advance(): StepOutcome {
    while (this.work());
    const { remarks, logs, failure } = present(this.result, 'the result of a step');
    this.done++;
    this.running = this.result = undefined;
    const isChanged = remarks.some(({ kind }) => kind === 'rewrite');
    if (isChanged && !failure) this.latest = this.lister.list(this.module);
    return { listing: this.latest, remarks: failure ? [] : remarks, logs, failure };
  }

  replay(stepNumber: number, rewrite: number): Replay {
    if (this.checkpoint?.step !== stepNumber) {
      const module = cloneModule(this.original);
      const earlier = this.pipeline.slice(0, stepNumber - 1);
      const remarks = earlier.flatMap((step) => runStep(module, step, { explain: true }).remarks);
      this.checkpoint = { step: stepNumber, module, remarks };
    }
    const module = cloneModule(this.checkpoint.module);
    const lister = new ModuleLister();
    let before: Listing = [];
    const stop = {
      stopAfter: { step: stepNumber, rewrite },
      beforeLast: () => void (before = lister.list(module)),
    };
    const { remarks } = runStep(module, this.pipeline[stepNumber - 1], { explain: true, ...stop });
    return { before, after: lister.list(module), remarks: this.checkpoint.remarks.concat(remarks) };
  }

  output(stepCount: number): string {
    const module = cloneModule(this.original);
    for (const step of this.pipeline.slice(0, stepCount)) runStep(module, step);
    return printModule(module);
  }

  private resultOf(pipeline: Pipeline): StepOutcome {
    const module = cloneModule(this.original);
    const failure = runPipeline(module, pipeline);
    if (failure) return { listing: this.input, remarks: [], failure };
    return { listing: new ModuleLister().list(module), remarks: [] };
  }
}
