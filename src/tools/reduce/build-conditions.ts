/** The conditions of a reduction, where a real `opt` runs the pipeline. Each run costs a process. */
import { type Checker } from '../../check/pairs';
import type { Module } from '../../core/ir/module';
import { definitionsByName } from '../../core/syntax/value-labels';
import type { Language } from '../../reduce/language';
import {
  PAIRS_DELTA,
  TIDY_DELTA,
  usesPipeline,
  type Condition,
  type Plan,
} from '../../reduce/protocol';
import type { Candidate, Test } from '../../reduce/workbench';
import type { Build } from '../llvm/build';
import { courseOf, firstWrong, type Located } from '../llvm/course';
import { firstChangedUnit } from '../llvm/culprit';
import { OutsideRun, Refused } from '../llvm/pipeline-run';
import { sentenceOfFault, type Fault } from '../llvm/protocol';
import { ToolError, type Host } from '../tool';
import { commonJudgeOf } from './conditions';
import { staysDefined } from './meaning';
import type { Reduction } from './open';
import { runLineFails } from './run-line';
import { firstObjection, type Evidence, type Judge, type Verdict } from './trial';

export interface BuildHost extends Partial<
  Pick<Host, 'runProgram' | 'stderr' | 'status' | 'solve'>
> {
  /** What stands for `opt` and `llc` in RUN lines, which have flags of their own. */
  readonly testTools?: readonly Build[];
}

export type BuildReduction = Reduction & { readonly build: Build };

/** The fault to keep. For a miscompilation, `check` is the least that shows it. */
export type Goal = Located & { readonly check?: Checker };

/** Each candidate that still runs for ever costs a whole time limit, so theirs is shorter. */
const HASTE = 8;

/** These take many runs, and seldom make a text shorter. */
const COSTLY = [PAIRS_DELTA, 'operands-one', 'operands-nan', 'operands-poison'];

/** Bodies go before functions: a call of a deleted function is undefined, and hides a miscompilation. */
export function deltasFor<Subject>({ deltas }: Language<Subject>, { settings }: Plan): string[] {
  const skipped = [TIDY_DELTA, ...(settings?.isExhaustive ? [] : COSTLY)];
  const names = deltas.map(({ name }) => name).filter((name) => !skipped.includes(name));
  const isFirst = (name: string): number => Number(name === 'function-bodies');
  return names.toSorted((a, b) => isFirst(b) - isFirst(a));
}

export function hastened(build: Build, fault: Fault | undefined, text: string): Build {
  return fault?.kind === 'hang' ? build.within(Math.max(1, build.secondsFor(text) / HASTE)) : build;
}

/** What the conditions on text may ask. The output of a real program includes what it says besides. */
export function evidenceOf(text: string, output = ''): Evidence {
  return {
    candidate: { text },
    stepRuns: [],
    failedRun: undefined,
    judgeOutput: (judge) => judge(output),
  };
}

export function sameFailure(wanted: Fault | undefined, found: Fault | undefined): Verdict {
  if (!found) return () => 'it finishes, and its output is valid';
  if (found.cause === wanted?.cause) return undefined;
  return () => `it fails in another way: ${[sentenceOfFault(found), ...found.details].join('\n')}`;
}

/** A candidate that the program will not read is of no interest. */
export function judgeUnlessRefused<Seen>(
  judges: readonly Judge<Seen>[],
  trial: Seen,
): Promise<Verdict> {
  return firstObjection(judges, trial).catch((error: unknown) => {
    if (error instanceof Refused) return () => error.message;
    throw error;
  });
}

interface Setting {
  readonly build: Build;
  readonly goal: Goal | undefined;
  /** The module that the search starts from. */
  readonly start: Module;
}

/** One candidate. `opt` runs on it at most once, when a judge asks. */
class BuildTrial {
  private started: Promise<OutsideRun> | undefined;

  constructor(
    readonly candidate: Candidate<Module>,
    readonly build: Build,
  ) {}

  get run(): Promise<OutsideRun> {
    const { text, pipeline } = this.candidate;
    return (this.started ??= OutsideRun.of(this.build, text, pipeline.join()));
  }
}

export function buildTestOf(plan: Plan, setting: Setting, host: BuildHost): Test<Module> {
  const { build, goal } = setting;
  const needsRun = (condition: Condition): number => Number(usesPipeline(condition));
  const conditions = plan.conditions.toSorted((a, b) => needsRun(a) - needsRun(b));
  const judges = [
    keepsFunction(setting),
    ...conditions.map((one) => judgeOf(one, plan, setting, host)),
  ];
  const hasPipeline = conditions.some(usesPipeline);
  return {
    readsOnlyText: true,
    onlySearches: false,
    async judge(candidate) {
      if (hasPipeline && candidate.pipeline.length === 0) return () => 'no pass is left';
      const trial = new BuildTrial(candidate, hastened(build, goal?.fault, candidate.text));
      return judgeUnlessRefused(judges, trial);
    },
  };
}

/** A module without the guilty function is not worth a run. Once it is small, the name may change. */
function keepsFunction({ goal, start }: Setting): Judge<BuildTrial> {
  const name = goal?.fault.name ?? '';
  // An unnamed function has another number whenever one before it goes.
  if (!definitionsByName(start).has(name) || /^@\d+$/.test(name)) return () => undefined;
  return ({ candidate: { subject } }) => {
    const isKept = definitionsByName(subject).has(name) || hasTidyNames(subject, start);
    return isKept ? undefined : () => `it does not define ${name}`;
  };
}

function hasTidyNames({ definitions }: Module, start: Module): boolean {
  return definitions.some(({ name }) => !start.symbols.get(name));
}

function judgeOf(
  condition: Condition,
  plan: Plan,
  setting: Setting,
  host: BuildHost,
): Judge<BuildTrial> {
  const { build, goal } = setting;
  switch (condition.kind) {
    case 'fails':
      return async ({ run }) => sameFailure(goal?.fault, (await run).fault);
    case 'miscompiles':
      return async ({ run }) => miscompiles(await run, goal);
    case 'stays-defined':
      return staysDefined();
    case 'changes':
      return async ({ candidate: { text, pipeline } }) => {
        const unit = await firstChangedUnit(build, text, pipeline.join(), condition.pass);
        return unit === undefined
          ? () => `${condition.pass} changes nothing, or does not run`
          : undefined;
      };
    case 'rewrites':
      throw new ToolError('a real opt gives no reasons for its rewrites: keep its change instead');
    case 'run-line-fails':
      return runLineFails(plan.source, host.testTools);
    default: {
      const judge = commonJudgeOf(condition, plan, host);
      return async (trial) => {
        const run = usesPipeline(condition) ? await trial.run : undefined;
        return judge(evidenceOf(trial.candidate.text, run && run.output + run.messages));
      };
    }
  }
}

/** The same pass must be wrong, and on the same function while that has its name. */
async function miscompiles(run: OutsideRun, goal: Goal | undefined): Promise<Verdict> {
  const objection = (): string => 'checking finds nothing that the pipeline gets wrong';
  if (!goal?.check) throw new ToolError('keep a failure or a miscompilation, not both');
  const { pass, name: wanted = '' } = goal.fault;
  const course = run.invocations.some((own) => own.pass === pass) && (await courseOf(run));
  if (!course) return objection;
  const isRenamed = !course.names.includes(wanted) || /^@\d+$/.test(wanted);
  const changes = course.changes((name, { text }) => {
    return (isRenamed || name === wanted) && (text === pass || !course.isStepwise);
  });
  return (await firstWrong(changes, goal.check)) ? undefined : objection;
}
