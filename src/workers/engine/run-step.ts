import type { Module } from '../../core/ir/module';
import type { Invocation } from '../../pipeline/invocation';
import { PipelineRun, type ManagerSettings } from '../../pipeline/run';
import type { Pipeline } from '../../pipeline/tree';

export type StepResult = Pick<Invocation, 'remarks' | 'logs' | 'failure'>;

export function* runStepByFunction(
  module: Module,
  step: Pipeline,
  settings?: ManagerSettings,
): Generator<void, StepResult> {
  const all: Invocation[] = [];
  for (const invocation of new PipelineRun(module, step, settings)) yield void all.push(invocation);
  return {
    remarks: all.flatMap(({ remarks }) => remarks),
    logs: all.flatMap(({ logs }) => logs),
    failure: all.at(-1)?.failure,
  };
}

export function runStep(module: Module, step: Pipeline, settings?: ManagerSettings): StepResult {
  const running = runStepByFunction(module, step, settings);
  for (;;) {
    const progress = running.next();
    if (progress.done) return progress.value;
  }
}
