/** The module as it is before and after a place in a pipeline, for whatever needs live IR. */
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import { Replayer } from './replay';
import { firstSteps, stepsWithModuleAfter } from './tree';

/** All count from 1. With none, the place is the whole pipeline. */
export interface Place {
  readonly step?: number;
  /** One invocation of the step. A change has the number of its first. */
  readonly invocation?: number;
  /** One rewrite, among all that the step made, in their order. It wins over `invocation`. */
  readonly rewrite?: number;
}

export type Modules = [before: Module, after: Module];

/** Says why a place has no IR that loads. */
export class NoModule extends Error {}

/**
 * Anything that has IR at its places: a pipeline, or a log of dumps. Nobody may edit that IR. Where
 * there is none, it throws {@link NoModule}.
 */
export interface Stages {
  /** The two share the ids of what they have in common. */
  modulesAt(place: Place): Modules;
}

export function stagesOf(replayer: Replayer): Stages {
  return { modulesAt: (place) => modulesAt(replayer, place) };
}

/**
 * The module after the first steps. A step that fails ends the pipeline: the steps before it are
 * kept, or, where steps take turns, the changes before it.
 */
function resultOf(replayer: Replayer, stepCount: number): Module {
  const { input, pipeline } = replayer;
  if (stepCount === 0) return input;
  const run = replayer.runFirstSteps(stepCount, { verify: true });
  for (const { step, failure } of run) {
    if (!failure) continue;
    if (stepsWithModuleAfter(pipeline).has(step.number)) return resultOf(replayer, step.number - 1);
    const again = new Replayer(input, firstSteps(pipeline, stepCount));
    let last = 0;
    for (const { change } of again.run({ verify: true })) last = change?.first.number ?? last;
    return aroundInvocation(again, last)?.modules[1] ?? input;
  }
  return run.module;
}

/** A step that takes turns with others has no module after it, and stands for its first change. */
function modulesAt(replayer: Replayer, { step, invocation, rewrite }: Place): Modules {
  const { input, pipeline } = replayer;
  const { length } = pipeline.steps;
  if (step === undefined || step > length) return [input, resultOf(replayer, length)];
  const replay =
    rewrite && replayer.aroundRewrite({ step, rewrite }, cloneModule, { verify: true });
  if (replay && !replay.last.failure) return [replay.before, replay.after];
  const around = invocation && aroundInvocation(replayer, invocation);
  if (around && around.step === step) return around.modules;
  if (stepsWithModuleAfter(pipeline).has(step)) {
    return [resultOf(replayer, step - 1), resultOf(replayer, step)];
  }
  const run = replayer.run({ verify: true });
  for (const { change } of run) {
    const own =
      change?.first.step.number === step && aroundInvocation(replayer, change.first.number);
    if (own) return own.modules;
  }
  const result = resultOf(replayer, length);
  return [result, result];
}

function aroundInvocation(
  replayer: Replayer,
  wanted: number,
): { step: number; modules: Modules } | undefined {
  let found: { step: number; before: Module } | undefined;
  const run = replayer.runTowards(wanted, {
    verify: true,
    before({ number, step }) {
      if (number === wanted) found = { step: step.number, before: cloneModule(run.module) };
    },
  });
  for (const { number, hasRewritten, change, failure } of run) {
    if (!found && number > wanted) break;
    if (!found) continue;
    const { step, before } = found;
    if (failure || (number === wanted && !hasRewritten)) return { step, modules: [before, before] };
    if (change) return { step, modules: [before, run.module] };
  }
  return undefined;
}
