/** Sets up the reduction of IR or Machine IR on which a real `llc` fails. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { irLanguage } from '../../reduce/ir';
import type { Language } from '../../reduce/language';
import { MACHINE_IR } from '../../reduce/mir';
import { usesPipeline, type Condition, type Plan } from '../../reduce/protocol';
import { Workbench, type Test } from '../../reduce/workbench';
import { Arguments } from '../arguments';
import { LLC_FLAGS } from '../llc-flags';
import { Build } from '../llvm/build';
import { generateCode, type Generation } from '../llvm/llc-run';
import { OutsideRun } from '../llvm/pipeline-run';
import { sentenceOfFault, type Fault, type Programs } from '../llvm/protocol';
import { slicesAround } from '../llvm/slice';
import { PIPELINE_FLAGS } from '../opt-options';
import { ToolError } from '../tool';
import {
  deltasFor,
  evidenceOf,
  hastened,
  judgeUnlessRefused,
  sameFailure,
  type BuildHost,
  type BuildReduction,
} from './build-conditions';
import { commonJudgeOf } from './conditions';
import { directivesOf } from './directives';
import { loadValid } from './open-build';
import { loadMachineInput } from './open-machine';
import { runLineFails } from './run-line';
import type { Judge } from './trial';

/** Of a plan that serves both programs, the flags that are for one of them. */
function flagsFor(tool: 'opt' | 'llc', { flags }: Plan): string[] {
  const { given } = new Arguments(flags, [...PIPELINE_FLAGS, ...LLC_FLAGS]);
  const isOfLlc = (name: string): boolean => LLC_FLAGS.some((flag) => flag.name === name);
  return given
    .filter(({ name }) => isOfLlc(name) === (tool === 'llc'))
    .flatMap(({ words }) => words);
}

/** The pipeline of Machine IR is for `-run-pass`. */
function openLlc(plan: Plan, programs: Programs, host: BuildHost): Promise<Build> {
  if (!looksLikeMir(plan.source)) return Build.open('llc', programs, host, flagsFor('llc', plan));
  const passes = plan.pipeline === '' ? [] : [`-run-pass=${plan.pipeline}`];
  return Build.open('llc', programs, host, [...plan.flags, ...passes]);
}

/** Throws {@link ToolError} if the plan makes no sense, or the input is not interesting. */
export async function openLlcReduction(
  plan: Plan,
  programs: Programs,
  host: BuildHost,
): Promise<BuildReduction> {
  const llc = await openLlc(plan, programs, host);
  const has = (wanted: string): boolean => plan.conditions.some(({ kind }) => kind === wanted);
  const preamble = has('run-line-fails') ? directivesOf(plan.source) : '';
  /** `startsOf` gives the forms of the input to try, the smallest first. */
  async function open<Subject>(
    language: Language<Subject>,
    input: Subject,
    startsOf: (fault?: Fault) => Iterable<Subject>,
  ): Promise<BuildReduction> {
    const fault = has('fails') ? (await generateCode(llc, language.print(input))).fault : undefined;
    if (fault) host.stderr?.(`${sentenceOfFault(fault)}\n`);
    let objection: string | undefined;
    for (const subject of startsOf(fault)) {
      const snapshot = { text: language.print(subject), pipeline: [] };
      const workbench = new Workbench(language, testOf(plan, llc, fault, host), {
        ...snapshot,
        subject,
      });
      objection = await workbench.objectionToBaseline();
      const opening = { snapshot, deltas: deltasFor(language, plan), preamble };
      if (objection === undefined) return { opening, workbench, build: llc };
    }
    throw new ToolError(`the input is not interesting: ${objection}`);
  }
  if (looksLikeMir(plan.source)) {
    const machineModule = loadMachineInput(plan);
    return open(MACHINE_IR, machineModule, () => [machineModule]);
  }
  const module = await loadValid(await optimized(plan, programs, host), plan.fileName);
  return open(irLanguage(plan.settings, llc.print), module, (fault) =>
    slicesAround(module, fault?.name),
  );
}

/** The IR that `llc` is given. A pipeline runs on it once, before the search. */
async function optimized(plan: Plan, programs: Programs, host: BuildHost): Promise<string> {
  if (plan.pipeline === '') return plan.source;
  const opt = await Build.open('opt', programs, host, flagsFor('opt', plan));
  const { fault, output } = await OutsideRun.of(
    opt,
    await opt.readable(plan.source),
    plan.pipeline,
  );
  if (fault) throw new ToolError(`${sentenceOfFault(fault)} before llc can run: leave out -llc`);
  return output;
}

interface LlcTrial {
  readonly text: string;
  readonly generate: () => Promise<Generation>;
}

function testOf<Subject>(
  plan: Plan,
  llc: Build,
  fault: Fault | undefined,
  host: BuildHost,
): Test<Subject> {
  const judgeOf = (condition: Condition): Judge<LlcTrial> => {
    if (condition.kind === 'fails') {
      return async ({ generate }) => sameFailure(fault, (await generate()).fault);
    }
    if (condition.kind === 'run-line-fails') {
      const judge = runLineFails(plan.source, host.testTools);
      return ({ text }) => judge(evidenceOf(text));
    }
    if (!('side' in condition) && condition.kind !== 'program') {
      throw new ToolError(
        "of a real llc's work, irlab can keep only a failure or the text of the output",
      );
    }
    const judge = commonJudgeOf(condition, plan, host);
    return async ({ text, generate }) => {
      return judge(evidenceOf(text, usesPipeline(condition) ? (await generate()).output : ''));
    };
  };
  const judges = plan.conditions.map(judgeOf);
  return {
    readsOnlyText: true,
    onlySearches: false,
    async judge({ text }) {
      let started: Promise<Generation> | undefined;
      const generate = (): Promise<Generation> =>
        (started ??= generateCode(hastened(llc, fault, text), text));
      return judgeUnlessRefused(judges, { text, generate });
    },
  };
}
