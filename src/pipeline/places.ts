/** The module as it is before and after a place in a pipeline, for whatever needs live IR. */
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import type { Replayer } from './replay';
import { PipelineRun } from './run';
import { firstSteps, type Pipeline } from './tree';

/** All count from 1. With none, the place is the whole pipeline. */
export interface Place {
  readonly step?: number;
  /** One change that the step made, by the number of its first invocation. */
  readonly invocation?: number;
  /** One rewrite, among all that the step made. It wins over `invocation`. */
  readonly rewrite?: number;
}

/** A step that fails ends the pipeline, and the steps before it are kept. */
export function resultOf(input: Module, pipeline: Pipeline): Module {
  const module = cloneModule(input);
  for (const { step, failure } of new PipelineRun(module, pipeline, { verify: true })) {
    if (failure) return resultOf(input, firstSteps(pipeline, step.number - 1));
  }
  return module;
}

/** A step by itself is seen through the pipelines that end just before it, and with it. */
export function modulesAt(replayer: Replayer, place: Place): [before: Module, after: Module] {
  const { input, pipeline } = replayer;
  const { step, invocation, rewrite } = place;
  if (step === undefined || step > pipeline.steps.length) return [input, resultOf(input, pipeline)];
  const replay =
    rewrite && replayer.aroundRewrite({ step, rewrite }, cloneModule, { verify: true });
  if (replay && !replay.last.failure) return [replay.before, replay.after];
  const around = invocation && aroundChange(replayer, step, invocation);
  if (around) return around;
  return [
    resultOf(input, firstSteps(pipeline, step - 1)),
    resultOf(input, firstSteps(pipeline, step)),
  ];
}

function aroundChange(
  replayer: Replayer,
  step: number,
  first: number,
): [Module, Module] | undefined {
  let before: Module | undefined;
  const run = replayer.runTowards(first, {
    verify: true,
    beforeChange(call) {
      if (call.number === first && call.step.number === step) before = cloneModule(run.module);
    },
  });
  for (const { number, change } of run) {
    if (number >= first && !before) break;
    if (before && change) return [before, run.module];
  }
  return undefined;
}
