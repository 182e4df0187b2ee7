/**
 * Sets up a reduction in a real `opt`. It first finds the guilty invocation. If that pass shows the
 * same fault alone, on the module that it was given, the search starts from there. Otherwise it
 * starts from the input, and cuts the whole pipeline down.
 */
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { readModule } from '../../fuzz/examine';
import { irLanguage } from '../../reduce/ir';
import { PIPELINE_DELTA, usesPipeline, type Plan } from '../../reduce/protocol';
import { Workbench } from '../../reduce/workbench';
import { loadSource } from '../input';
import { Build } from '../llvm/build';
import { locateFailure, locateMiscompilation, placesOfChange } from '../llvm/culprit';
import { OutsideRun } from '../llvm/pipeline-run';
import { sentenceOfFault, type Programs } from '../llvm/protocol';
import { expandPipeline, partsOfPipeline, singlePassForms } from '../llvm/single-pass';
import { slicesAround } from '../llvm/slice';
import { MemoryHost } from '../memory-host';
import { ToolError } from '../tool';
import {
  buildTestOf,
  deltasFor,
  type BuildHost,
  type BuildReduction,
  type Goal,
} from './build-conditions';
import { directivesOf } from './directives';

interface Start {
  readonly module: Module;
  readonly pipeline: string;
  /** What to tell the user, if the search starts here. */
  readonly news?: string;
}

/** Throws {@link ToolError} if the plan makes no sense, or the input is not interesting. */
export async function openBuildReduction(
  plan: Plan,
  programs: Programs,
  host: BuildHost,
): Promise<BuildReduction> {
  const build = await Build.open('opt', programs, host, plan.flags);
  const source = await build.readable(plan.source);
  const hasPipeline = plan.conditions.some(usesPipeline);
  if (hasPipeline && plan.pipeline === '') throw new ToolError('say what to run, with -passes');
  const run = hasPipeline ? await OutsideRun.of(build, source, plan.pipeline) : undefined;
  const goal = run && (await goalOf(run, plan, host));
  if (goal) host.stderr?.(`${sentenceOfFault(goal.fault)}\n`);

  const language = irLanguage(plan.settings, build.print);
  const deltas = [...(hasPipeline ? [PIPELINE_DELTA] : []), ...deltasFor(language, plan)];
  const isTest = plan.conditions.some(({ kind }) => kind === 'run-line-fails');
  const preamble = isTest ? directivesOf(plan.source) : '';
  let objection: string | undefined;
  for await (const { module, pipeline, news } of startsOf(plan, run, goal)) {
    const snapshot = { text: build.print(module), pipeline: partsOfPipeline(pipeline) };
    const test = buildTestOf(plan, { build, goal, start: module }, host);
    const workbench = new Workbench(language, test, { ...snapshot, subject: module });
    objection = await workbench.objectionToBaseline();
    if (objection !== undefined) continue;
    if (news) host.stderr?.(`${news}\n`);
    return { opening: { snapshot, deltas, preamble }, workbench, build };
  }
  const doubt = goal ? ' once irlab has read and printed it' : '';
  throw new ToolError(`the input is not interesting${doubt}: ${objection}`);
}

/** Nothing, if the plan is about no fault. */
async function goalOf(run: OutsideRun, plan: Plan, host: BuildHost): Promise<Goal | undefined> {
  const has = (wanted: string): boolean => plan.conditions.some(({ kind }) => kind === wanted);
  const refusal = (cause: string): ToolError =>
    new ToolError(`the input is not interesting: ${cause}`);
  if (has('fails')) {
    if (!run.fault) throw refusal('the pipeline finishes, and its output is valid');
    return locateFailure(run, run.fault);
  }
  if (!has('miscompiles')) return undefined;
  await loadValid(run.input, plan.fileName);
  const found = await locateMiscompilation(run, host);
  if (found) return found;
  throw refusal(
    run.fault
      ? `${sentenceOfFault(run.fault)}, which is for -keep-failure`
      : 'checking finds nothing that the pipeline gets wrong',
  );
}

/** The smallest first. */
async function* startsOf(plan: Plan, run?: OutsideRun, goal?: Goal): AsyncGenerator<Start> {
  if (!run) return yield { module: await loadValid(plan.source, plan.fileName), pipeline: '' };
  const expanded = await expandPipeline(run.build, plan.pipeline);
  const pass = goal?.fault.pass ?? plan.conditions.find((one) => one.kind === 'changes')?.pass;
  const places = goal
    ? [{ before: goal.before, name: goal.fault.name }]
    : placesOfChange(run, pass);
  for await (const { before, name } of places) {
    const module = before !== undefined && readModule(before);
    if (module && pass) yield* singlePassStarts(module, name, singlePassForms(expanded, pass));
  }
  const input = await loadValid(plan.source, plan.fileName);
  const news = pass && `${pass} alone does not do that, so starting from the input`;
  for (const module of slicesAround(input, goal?.fault.name)) {
    for (const pipeline of new Set([expanded, plan.pipeline])) yield { module, pipeline, news };
  }
}

function* singlePassStarts(
  before: Module,
  name: string | undefined,
  forms: readonly string[],
): Generator<Start> {
  for (const module of slicesAround(before, name)) {
    for (const pipeline of forms) {
      yield {
        module,
        pipeline,
        news: `Starting from the IR just before it, with ${pipeline} alone`,
      };
    }
  }
}

export async function loadValid(text: string, fileName: string): Promise<Module> {
  const reader = new MemoryHost('', new Map());
  const module = await loadSource(new SourceText(text), fileName, reader);
  if (module) return module;
  throw new ToolError(
    `irlab cannot read the input, so it cannot reduce it\n${reader.errors.trimEnd()}`,
  );
}
