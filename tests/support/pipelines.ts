import type { Module } from '../../src/core/ir/module';
import type { Pass } from '../../src/passes/pass';
import { parsePipeline } from '../../src/pipeline/parse';
import { PipelineRun, type ManagerSettings } from '../../src/pipeline/run';

/** A pass given as an object need not be in the table. */
export function pipelineOf(passes: string | Pass, flags = new Map<string, boolean | number>()) {
  const isText = typeof passes === 'string';
  const parsed = parsePipeline(isText ? passes : passes.name, flags, isText ? [] : [passes]);
  if ('error' in parsed) throw new Error(parsed.error);
  return parsed;
}

/** Edits the module, and gives all that the passes said. */
export function runPasses(module: Module, passes: string | Pass, settings: ManagerSettings = {}) {
  const invocations = [...new PipelineRun(module, pipelineOf(passes), settings)];
  const remarks = invocations.flatMap((invocation) => invocation.remarks);
  return { invocations, remarks, failure: invocations.at(-1)?.failure };
}
