/** Sets a reduction up from its plan. The command line and every worker each do this once. */
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { invariant } from '../../core/support/invariant';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { printModule } from '../../core/syntax/print-module';
import type { Pass } from '../../passes/pass';
import type { Pipeline } from '../../pipeline/tree';
import { irDeltas, irLanguage, printerForOlderLlvm } from '../../reduce/ir';
import {
  isSearch,
  PIPELINE_DELTA,
  usesPipeline,
  type Condition,
  type Opening,
  type Plan,
  type Tester,
} from '../../reduce/protocol';
import { Workbench, type Test } from '../../reduce/workbench';
import { Arguments } from '../arguments';
import { loadSource } from '../input';
import { MemoryHost } from '../memory-host';
import { OPT_OPTIONS, partsOf, pipelineOf } from '../opt-options';
import { ToolError, type Host } from '../tool';
import { judgeOf } from './conditions';
import { passFlagsOf } from './options';
import { directivesOf } from './directives';
import { firstObjection, Trial } from './trial';

export interface Reduction {
  readonly opening: Opening;
  readonly workbench: Tester;
}

/** Throws {@link ToolError} if the plan makes no sense, or the input is not interesting. */
export async function openReduction(
  plan: Plan,
  plugins: readonly Pass[],
  host: Partial<Pick<Host, 'runProgram' | 'stderr'>> = {},
): Promise<Reduction> {
  if (looksLikeMir(plan.source)) {
    return (await import('./open-machine')).openMachineReduction(plan, host);
  }
  const reader = new MemoryHost('', new Map());
  const module = await loadSource(new SourceText(plan.source), plan.fileName, reader);
  if (!module) throw new ToolError(`the input is not valid\n${reader.errors.trimEnd()}`);
  host.stderr?.(reader.errors);
  const hasPipeline = plan.conditions.some(usesPipeline);
  const args = new Arguments([...plan.flags, `-passes=${plan.pipeline}`], OPT_OPTIONS);
  if (hasPipeline) pipelineOf(args, plugins);
  const pipeline = hasPipeline ? partsOf(args) : [];
  const deltas = irDeltas().map(({ name }) => name);
  if (hasPipeline) deltas.unshift(PIPELINE_DELTA);
  const isTest = plan.conditions.some(({ kind }) => kind === 'run-line-fails');
  const preamble = isTest ? directivesOf(plan.source) : '';

  // An outside program may be an older LLVM, or a script that looks for what the newest prints.
  const isOutside = plan.conditions.some(({ kind }) => kind === 'program');
  const printers = isOutside ? [printerForOlderLlvm(plan.source), printModule] : [printModule];
  const test = await testOf(plan, plugins, host);
  const tried = new Map<string, string>();
  for (const print of printers) {
    const language = irLanguage(plan.settings, print);
    const snapshot = { text: print(module), pipeline };
    if (tried.has(snapshot.text)) continue;
    // Passes must see the module as they would see the result: read back from its text.
    const read = test.readsOnlyText ? { subject: module } : language.read(snapshot.text);
    invariant('subject' in read, 'a printed module can be read back');
    const workbench = new Workbench(language, test, { ...snapshot, subject: read.subject });
    const objection = await workbench.objectionToBaseline();
    if (objection === undefined) return { opening: { snapshot, deltas, preamble }, workbench };
    tried.set(snapshot.text, objection);
  }
  throw new ToolError(`the input is not interesting: ${[...tried.values()][0]}`);
}

function parse(pipeline: string, flags: readonly string[], plugins: readonly Pass[]): Pipeline {
  return pipelineOf(new Arguments([...flags, `-passes=${pipeline}`], OPT_OPTIONS), plugins);
}

async function testOf(
  plan: Plan,
  plugins: readonly Pass[],
  host: Pick<Host, 'runProgram'>,
): Promise<Test<Module>> {
  const { conditions } = plan;
  // A flag such as `-gvn-sink` names a pass, and that is in the candidate's pipeline already.
  const flags = passFlagsOf(new Arguments(plan.flags, OPT_OPTIONS));
  if (conditions.length === 0) throw new ToolError('say what the result must keep');
  const judges = await Promise.all(conditions.map((condition) => judgeOf(condition, plan, host)));
  const has = (wanted: Condition['kind']): boolean =>
    conditions.some(({ kind }) => kind === wanted);
  const needs = { explain: has('rewrites'), input: has('miscompiles') || has('stays-defined') };
  const parsed = new Map<string, Pipeline>();
  const readsOnlyText = !conditions.some(usesPipeline);
  return {
    readsOnlyText,
    onlySearches: conditions.every(isSearch) && !plan.verifyAll,
    async judge(candidate) {
      const pipeline = candidate.pipeline.join();
      const steps = parsed.get(pipeline) ?? parse(pipeline, flags, plugins);
      parsed.set(pipeline, steps);
      return firstObjection(judges, new Trial(candidate, steps, needs));
    },
  };
}
