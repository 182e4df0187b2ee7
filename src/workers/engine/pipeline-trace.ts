import { cloneModule } from '../../core/ir/clone';
import type { Module } from '../../core/ir/module';
import { printModule } from '../../core/syntax/print-module';
import type { Listing } from '../../diff/listing';
import { ModuleLister } from '../../diff/module-listing';
import type { Step } from '../../pipeline/parse';
import { runStep } from '../../pipeline/run';
import type { Replay, StepOutcome, Trace, TraceStep } from './trace';

/** A module going through passes. Everything but the first run starts again from a copy of it. */
export class PipelineTrace implements Trace {
  readonly matching = 'identity';
  readonly steps: readonly TraceStep[];
  readonly input: Listing;
  readonly hasOptnone: boolean;
  readonly rival: (() => StepOutcome) | undefined;
  private readonly lister = new ModuleLister();
  private readonly module: Module;
  private latest: Listing;
  private done = 0;

  constructor(
    private readonly original: Module,
    private readonly pipeline: readonly Step[],
    rivalPipeline?: readonly Step[],
  ) {
    this.module = cloneModule(original);
    this.steps = pipeline.map(({ text, pass }) => ({ name: text, whenIdle: pass.whenIdle }));
    this.input = this.latest = this.lister.list(this.module);
    this.hasOptnone = original.definitions.some((fn) => fn.attributes.fn.has('optnone'));
    this.rival = rivalPipeline && (() => this.resultOf(rivalPipeline));
  }

  advance(): StepOutcome {
    const step = this.pipeline[this.done++];
    const { remarks, logs, failure } = runStep(this.module, step, { explain: true, verify: true });
    const isChanged = remarks.some(({ kind }) => kind === 'rewrite');
    if (isChanged && !failure) this.latest = this.lister.list(this.module);
    return { listing: this.latest, remarks: failure ? [] : remarks, logs, failure };
  }

  replay(stepNumber: number, rewrite: number): Replay {
    const module = cloneModule(this.original);
    const lister = new ModuleLister();
    let before: Listing = [];
    const stop = { stopAfter: rewrite, beforeLast: () => void (before = lister.list(module)) };
    const remarks = this.pipeline.slice(0, stepNumber).flatMap((step, index) => {
      return runStep(module, step, { explain: true, ...(index === stepNumber - 1 && stop) })
        .remarks;
    });
    return { before, after: lister.list(module), remarks };
  }

  output(stepCount: number): string {
    const module = cloneModule(this.original);
    for (const step of this.pipeline.slice(0, stepCount)) runStep(module, step);
    return printModule(module);
  }

  private resultOf(pipeline: readonly Step[]): StepOutcome {
    const module = cloneModule(this.original);
    for (const step of pipeline) {
      const { failure } = runStep(module, step, { verify: true });
      if (failure) return { listing: this.input, remarks: [], failure };
    }
    return { listing: new ModuleLister().list(module), remarks: [] };
  }
}
