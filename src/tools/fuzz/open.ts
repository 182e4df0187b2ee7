/** Sets a hunter up from its plan. The command line and every worker each do this once. */
import { SourceText } from '../../core/support/diagnostic';
import { examineSteps, readModule } from '../../fuzz/examine';
import { generateModule } from '../../fuzz/generate';
import { profilesSuitedTo, suitedProfile } from '../../fuzz/generate/suited';
import { newHunter, printBriefly } from '../../fuzz/hunter';
import { mutatorOf } from '../../fuzz/mutate';
import type { Hunter, HuntPlan } from '../../fuzz/protocol';
import type { Pass } from '../../passes/pass';
import type { Pipeline } from '../../pipeline/tree';
import { Arguments } from '../arguments';
import { loadSource } from '../input';
import type { Build } from '../llvm/build';
import { OutsideRun } from '../llvm/pipeline-run';
import { sentenceOfFault } from '../llvm/protocol';
import { OWN_RELEASE } from '../llvm/releases';
import { expandPipeline, partsOfPipeline } from '../llvm/single-pass';
import { MemoryHost } from '../memory-host';
import { OPT_OPTIONS, partsOf, pipelineOf } from '../opt-options';
import { passFlagsOf } from '../reduce/options';
import { ToolError } from '../tool';
import { outsideExaminer } from './outside';

const TRIVIAL_MODULE = 'define void @f(ptr %p) {\n  ret void\n}\n';

/** The module of each seed. Throws {@link ToolError} if there is nothing to mutate. */
export async function moduleMakerOf({
  pipeline,
  profile,
  original,
}: HuntPlan): Promise<(seed: number) => string> {
  const suited = profilesSuitedTo(pipeline);
  if (original === undefined)
    return (seed) => generateModule(seed, profile ?? suitedProfile(seed, suited));
  const reader = new MemoryHost('', new Map());
  const module = await loadSource(new SourceText(original), 'input', reader);
  if (!module) throw new ToolError(`the input is not valid\n${reader.errors.trimEnd()}`);
  if (module.definitions.length === 0) {
    throw new ToolError('the input defines no function to mutate');
  }
  module.identifier = '';
  const mutated = mutatorOf(module);
  return (seed) => printBriefly(mutated(seed));
}

/** Throws {@link ToolError} if the plan makes no sense. */
export async function openHunter(plan: HuntPlan, plugins: readonly Pass[]): Promise<Hunter> {
  const parse = (pipeline: string, flags: readonly string[]): Pipeline =>
    pipelineOf(new Arguments([...flags, `-passes=${pipeline}`], OPT_OPTIONS), plugins);
  if (parse(plan.pipeline, plan.flags).steps.length === 0)
    throw new ToolError('the pipeline has no pass to hunt in');
  const pipeline = partsOf(new Arguments([...plan.flags, `-passes=${plan.pipeline}`], OPT_OPTIONS));
  // A flag such as `-gvn-sink` names a pass, and that is in each snapshot's pipeline already.
  const flags = passFlagsOf(new Arguments(plan.flags, OPT_OPTIONS));
  const parsed = new Map<string, Pipeline>();
  return newHunter({
    pipeline,
    textOf: await moduleMakerOf(plan),
    async examine(snapshot, scrutiny) {
      const text = snapshot.pipeline.join();
      const steps = parsed.get(text) ?? parse(text, flags);
      parsed.set(text, steps);
      const module = readModule(snapshot.text);
      return module && examineSteps(module, steps, scrutiny);
    },
  });
}

/** Throws {@link ToolError} if the program cannot run the pipeline at all. */
export async function openOutsideHunter(plan: HuntPlan, build: Build): Promise<Hunter> {
  const { fault } = await OutsideRun.of(build, TRIVIAL_MODULE, plan.pipeline);
  if (fault) {
    const words = [sentenceOfFault(fault), ...fault.details].join('\n');
    throw new ToolError(`given a module of one instruction, ${words}`);
  }
  const textOf = await moduleMakerOf(plan);
  return newHunter({
    pipeline: partsOfPipeline(await expandPreset(build, plan.pipeline)),
    textOf(seed) {
      const text = textOf(seed);
      const module = build.release < OWN_RELEASE && readModule(text);
      return module ? build.print(module) : text;
    },
    examine: outsideExaminer(build),
    print: build.print,
  });
}

/** A preset is written out, so that a finding can be cut down to its pass. */
async function expandPreset(build: Build, pipeline: string): Promise<string> {
  return /<O\w>/.test(pipeline) ? expandPipeline(build, pipeline) : pipeline;
}
