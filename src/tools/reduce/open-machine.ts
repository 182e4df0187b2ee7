/** Sets up the reduction of a `.mir` file. Its pipeline is always the legalizer. */
import { split } from 'shlex';
import { formatDiagnostic, SourceText } from '../../core/support/diagnostic';
import { legalize } from '../../mir/legalize';
import { loadMachineModule } from '../../mir/load';
import type { MachineModule } from '../../mir/module';
import { printMachineModule } from '../../mir/syntax/print';
import { remarksOfStep } from '../../pipeline/legalizer-remarks';
import { MACHINE_IR } from '../../reduce/mir';
import { TIDY_DELTA, usesPipeline, type Plan } from '../../reduce/protocol';
import { Workbench, type Candidate, type Test } from '../../reduce/workbench';
import { llcJobOfFlags, type LlcJob } from '../llc-options';
import { llcRunLine } from '../llc-run-line';
import { ToolError, type Host } from '../tool';
import { commonJudgeOf } from './conditions';
import type { Reduction } from './open';
import { directivesOf } from './directives';
import { firstObjection, type Evidence, type StepReport, type Verdict } from './trial';

/** Throws {@link ToolError} if the plan makes no sense, or the input is not interesting. */
export async function openMachineReduction(
  plan: Plan,
  host: Pick<Host, 'runProgram'>,
): Promise<Reduction> {
  const module = loadMachineInput(plan);
  const snapshot = { text: MACHINE_IR.print(module), pipeline: [] };
  const test = testOf(plan, module, host);
  const workbench = new Workbench(MACHINE_IR, test, { ...snapshot, subject: module });
  const objection = await workbench.objectionToBaseline();
  if (objection !== undefined) throw new ToolError(`the input is not interesting: ${objection}`);
  const deltas = MACHINE_IR.deltas.map(({ name }) => name).filter((name) => name !== TIDY_DELTA);
  const isTest = plan.conditions.some(({ kind }) => kind === 'run-line-fails');
  const preamble = isTest ? directivesOf(plan.source) : '';
  return { opening: { snapshot, deltas, preamble }, workbench };
}

export function loadMachineInput(plan: Plan): MachineModule {
  const source = new SourceText(plan.source);
  const { module, diagnostics } = loadMachineModule(source);
  if (module) return module;
  const messages = diagnostics.map((found) =>
    formatDiagnostic(plan.fileName || 'input', source, found),
  );
  throw new ToolError(`the input is not valid\n${messages.join('').trimEnd()}`);
}

function testOf(
  plan: Plan,
  module: MachineModule,
  host: Pick<Host, 'runProgram'>,
): Test<MachineModule> {
  const { conditions, source } = plan;
  if (conditions.length === 0) throw new ToolError('say what the result must keep');
  const judges = conditions.map((condition) => {
    if (condition.kind !== 'miscompiles' && condition.kind !== 'stays-defined') {
      return commonJudgeOf(condition, plan, host);
    }
    throw new ToolError('irlab does not run Machine IR, so it cannot keep what the code means');
  });
  const hasCommand = plan.flags.length > 0 || plan.pipeline !== '';
  const flags = hasCommand ? plan.flags : split(llcRunLine(source)?.flags ?? '');
  const job = conditions.some(usesPipeline)
    ? llcJobOfFlags(plan.pipeline || 'legalizer', flags, module)
    : undefined;
  return {
    readsOnlyText: job === undefined,
    onlySearches: false,
    judge: (candidate) => firstObjection(judges, new MachineTrial(candidate, job)),
  };
}

/** The legalizer runs on a candidate at most once, when a judge asks. */
class MachineTrial implements Evidence {
  private reports: StepReport[] | undefined;

  constructor(
    readonly candidate: Candidate<MachineModule>,
    private readonly job: LlcJob | undefined,
  ) {}

  /** One for each function, up to the first that fails. */
  get stepRuns(): readonly StepReport[] {
    const { job } = this;
    if (this.reports || !job?.legalizes) return this.reports ?? [];
    this.reports = [];
    for (const fn of this.candidate.subject.functions) {
      const { steps, failure } = legalize(fn, job.settingsFor(fn));
      this.reports.push({
        pass: 'legalizer',
        remarks: steps.flatMap((step) => remarksOfStep(step, 0, 0)),
        edited: steps.length > 0 ? [fn] : [],
        failure: failure && { ...failure, kind: failure.kind === 'hang' ? 'hang' : 'invalid' },
      });
      if (failure && job.whenStuck === 'fail') break;
    }
    return this.reports;
  }

  get failedRun(): StepReport | undefined {
    return this.stepRuns.find(({ failure }) => failure);
  }

  judgeOutput(judge: (text: string) => Verdict): Verdict {
    const failure = this.failedRun?.failure;
    if (failure && this.job?.whenStuck === 'fail') {
      return () => `the legalizer has no output: ${failure.message}`;
    }
    return judge(printMachineModule(this.candidate.subject, this.job));
  }
}
