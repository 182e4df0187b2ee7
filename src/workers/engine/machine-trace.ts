import type { Listing, Section } from '../../diff/listing';
import { idBase, machineSection } from '../../diff/machine-listing';
import type { MachineFunction } from '../../mir/function';
import { legalize, type LegalizerFailure } from '../../mir/legalize';
import type { MachineModule } from '../../mir/module';
import { printMachineModule } from '../../mir/syntax/print';
import { remarksOfStep } from '../../pipeline/legalizer-remarks';
import type { Remark } from '../../pipeline/remarks';
import type { LlcJob } from '../../tools/llc-options';
import type { Failure } from './protocol';
import type { Replay, StepOutcome, Trace, TraceStep } from './trace';

const LEGALIZER: TraceStep = {
  name: 'legalizer',
  whenIdle: 'every instruction is already legal on this CPU',
};

interface Run extends StepOutcome {
  readonly functions: MachineFunction[];
  /** How many steps each function took. */
  readonly stepCounts: readonly number[];
}

/** Machine IR going through the legalizer. Every run works on copies of the functions. */
export class MachineTrace implements Trace {
  readonly matching = 'identity';
  readonly steps: readonly TraceStep[];
  readonly input: Listing;
  readonly rival: (() => StepOutcome) | undefined;
  private run: Run | undefined;

  /** `onStuck` hears of each function that stays illegal. */
  constructor(
    private readonly module: MachineModule,
    private readonly job: LlcJob,
    rivalJob: LlcJob | undefined,
    private readonly onStuck: (failures: readonly LegalizerFailure[]) => void,
  ) {
    this.steps = job.legalizes ? [LEGALIZER] : [];
    this.input = module.functions.map((fn, index) => machineSection(fn, index, job));
    this.rival = rivalJob && (() => this.legalizeAll(rivalJob, []));
  }

  advance(): StepOutcome {
    const failures: LegalizerFailure[] = [];
    this.run = this.legalizeAll(this.job, failures);
    if (failures.length > 0) this.onStuck(failures);
    return this.run;
  }

  replay(_step: number, rewrite: number): Replay {
    const { listing = this.input, remarks = [], stepCounts = [] } = this.run ?? {};
    let [index, count] = [0, rewrite];
    while (count > stepCounts[index]) count -= stepCounts[index++];
    const after = (steps: number): Section[] => {
      const fn = this.module.functions[index].clone();
      legalize(fn, this.job.settingsFor(fn), steps);
      const section = machineSection(fn, index, this.job);
      return [...listing.slice(0, index), section, ...this.input.slice(index + 1)];
    };
    let seen = 0;
    const last = remarks.findIndex(({ kind }) => kind === 'rewrite' && ++seen === rewrite);
    return { before: after(count - 1), after: after(count), remarks: remarks.slice(0, last + 1) };
  }

  output(stepCount: number): string {
    const { functions } = (stepCount > 0 && this.run) || this.module;
    return printMachineModule({ ...this.module, functions }, this.job);
  }

  /** Where `llc` stops at the first function that stays illegal, this goes on to show them all. */
  private legalizeAll(job: LlcJob, failures: LegalizerFailure[]): Run {
    const functions = this.module.functions.map((fn) => fn.clone());
    const stepCounts: number[] = [];
    const remarks = functions.flatMap((fn, index): Remark[] => {
      const { steps, failure } = legalize(fn, job.settingsFor(fn));
      const base = idBase(index);
      if (failure) failures.push(failure);
      // A run that went round in circles has more steps than anybody could look at.
      const shown = failure?.kind === 'hang' ? [] : steps;
      stepCounts.push(shown.length);
      const own = shown.flatMap((step) => remarksOfStep(step, base - 1, base));
      const phrases = failure && [{ text: sentenceOfFailure(failure) }];
      return phrases ? [...own, { kind: 'note', functionId: base - 1, phrases, edits: [] }] : own;
    });
    const fatal = failures.find(({ kind }) => job.whenStuck === 'fail' || kind === 'invalid');
    const listing = functions.map((fn, index) => machineSection(fn, index, job));
    return { functions, stepCounts, listing, remarks, failure: fatal && failureOf(fatal) };
  }
}

export function sentenceOfFailure({ message, details }: LegalizerFailure): string {
  return details.length === 1 ? `${message}: ${details[0]}` : message;
}

/** The page takes details as a sign of a bug in irlab. */
function failureOf(failure: LegalizerFailure): Failure {
  const { kind, message, details } = failure;
  if (kind === 'hang' || kind === 'invalid') return { kind, message, details };
  return { kind: 'invalid', message: sentenceOfFailure(failure), details: [] };
}
