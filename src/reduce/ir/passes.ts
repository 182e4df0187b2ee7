/** Deltas that let irlab's own passes do the simplifying. */
import type { IRFunction } from '../../core/ir/function';
import { PASSES } from '../../passes';
import type { Pass } from '../../passes/pass';
import { simplifycfgOf } from '../../passes/scalar/simplifycfg';
import { parsePipeline } from '../../pipeline/parse';
import { runPipeline } from '../../pipeline/run';
import { keepSteps, type Pipeline } from '../../pipeline/tree';
import { editDelta, type IRDelta } from './delta';

/** What llvm-reduce runs unless told otherwise, as far as irlab has it. */
const USUAL_PASSES = ['sroa', 'instcombine', 'gvn', 'simplifycfg', 'infer-address-spaces']
  .filter((name) => PASSES.some((pass) => pass.name === name))
  .join();

/** Each pass as a pipeline of its own. */
function stepsOf(pipeline: string, own: readonly Pass[] = []): Pipeline[] {
  const parsed = parsePipeline(pipeline, undefined, own);
  if ('error' in parsed) throw new Error(parsed.error);
  return parsed.steps.map((step) => keepSteps(parsed, (other) => other === step));
}

function runOn(fn: IRFunction, step: Pipeline): void {
  const failure = runPipeline(fn.module, step, { only: fn });
  if (failure) throw new Error(failure.message);
}

export function irPasses(pipeline = USUAL_PASSES): IRDelta {
  return editDelta('ir-passes', 'Run passes on functions', (module) => {
    const steps = stepsOf(pipeline);
    return module.definitions.flatMap((fn) => steps.map((step) => () => runOn(fn, step)));
  });
}

export const simplifyBlocks = editDelta(
  'simplify-cfg',
  'Run simplifycfg on single blocks',
  (module) =>
    module.definitions.flatMap((fn) =>
      fn.blocks.map((block) => () => {
        // Simplifying an earlier block may have removed this one.
        if (block.parent) runOn(fn, stepsOf('simplifycfg', [simplifycfgOf(block)])[0]);
      }),
    ),
);
