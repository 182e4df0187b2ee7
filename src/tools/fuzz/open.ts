/** Sets a hunter up from its plan. The command line and every worker each do this once. */
import { SourceText } from '../../core/support/diagnostic';
import { outermostParts } from '../../pipeline/syntax';
import { examineSteps, readModule } from '../../fuzz/examine';
import { generateModule } from '../../fuzz/generate';
import { newHunter, printBriefly } from '../../fuzz/hunter';
import { mutatorOf } from '../../fuzz/mutate';
import { dialectOf, outsideExaminer, type OutsideOpt } from '../../fuzz/outside';
import type { Hunter, HuntPlan } from '../../fuzz/protocol';
import type { Pipeline } from '../../pipeline/tree';
import { Arguments } from '../arguments';
import { loadSource } from '../input';
import { MemoryHost } from '../memory-host';
import { OPT_OPTIONS, partsOf, pipelineOf } from '../opt-options';
import { pluginPasses } from '../plugins';
import { passFlagsOf } from '../reduce/options';
import { ToolError, Unsupported, type Host } from '../tool';

const TRIVIAL_MODULE = 'define void @f(ptr %p) {\n  ret void\n}\n';

/** The module of each seed. Throws {@link ToolError} if there is nothing to mutate. */
export async function moduleMakerOf({
  profile,
  original,
}: HuntPlan): Promise<(seed: number) => string> {
  if (original === undefined) return (seed) => generateModule(seed, profile);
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
export async function openHunter(plan: HuntPlan): Promise<Hunter> {
  const plugins = await pluginPasses(plan.plugins);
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

/** `command` is the outside `opt` and its first arguments. */
export async function openOutsideHunter(
  plan: HuntPlan,
  command: readonly string[],
  seconds: number,
  { runProgram }: Host,
): Promise<Hunter> {
  const [name] = command;
  if (!runProgram) throw new Unsupported(`only irlab's command line can run '${name}'`);
  const opt: OutsideOpt = (text, pipeline, limit) =>
    runProgram([...command, ...plan.flags, '-S', `-passes=${pipeline}`], text, limit);
  const trial = await opt(TRIVIAL_MODULE, plan.pipeline, seconds);
  if (trial.status !== 0 || !trial.stdout.includes('@f')) {
    const said = trial.output.trim() && `, and said:\n${trial.output.trimEnd()}`;
    const ending = trial.status === 'timeout' ? `took over ${seconds} s` : 'did not print it back';
    throw new ToolError(`given a module of one instruction, ${name} ${ending}${said}`);
  }
  return newHunter({
    pipeline: outermostParts(plan.pipeline),
    textOf: await moduleMakerOf(plan),
    examine: outsideExaminer(name, opt),
    inDialect: await dialectOf(opt, seconds),
  });
}
