/** A log of dumps. Each pass that it names is a step, and each banner an invocation. */
import { countChanges, type ChangeCount, type Pair } from '../../diff/align';
import type { Lister } from '../../diff/listing';
import type { Banner } from '../../paste/dumps';
import type { Place, StepSummary } from '../protocol';
import type { Recording, State } from '../recording';
import type { Trace, TraceStep } from '../trace';
import { assemble, inModuleOrder } from './assemble';
import { EARLIER_PASSES } from './blame';
import type { TextSnapshot } from './dump-text';
import { bannersOfSteps } from './first-release';
import { LogReader } from './reader';
import { passNamed } from './units';

export class LogTrace implements Trace<TextSnapshot> {
  readonly matching = 'text';
  readonly isLog = true;
  readonly steps: readonly TraceStep[];
  readonly recording: Recording<TextSnapshot>;
  private readonly reader: LogReader;
  private bannersRead = 0;
  private oldSteps: readonly number[] | undefined;

  constructor(private readonly banners: readonly Banner[]) {
    const titles = new Set(banners.flatMap(({ when, pass }) => (when === 'after' ? pass : [])));
    const aliases = new Map(Array.from(titles, (title) => [passNamed(title), title]));
    const names = [...aliases.keys(), EARLIER_PASSES];
    const numbers = new Map(names.map((name, index) => [name, index + 1]));
    this.steps = names.map((name) => ({ name, alias: aliases.get(name), hasModuleAfter: false }));
    this.reader = new LogReader(banners, (pass) => numbers.get(pass) ?? names.length);
    this.recording = this.reader.recording;
  }

  get share(): number {
    return this.bannersRead / this.banners.length;
  }

  get summaries(): StepSummary[] {
    const isPartial = this.share < 1;
    return this.steps.map((_, index) => ({ ...this.recording.totalOf(index + 1), isPartial }));
  }

  *record(): Generator<void> {
    for (const banner of this.banners) {
      this.reader.read(banner);
      this.bannersRead++;
      yield;
    }
  }

  /** The invocation decides. A banner that says nothing of a pass stands for the next. */
  resolve({ step, invocation }: Place): Place {
    if (invocation === undefined && step === undefined) return {};
    const wanted = invocation ?? (this.oldSteps ??= bannersOfSteps(this.banners))[(step ?? 0) - 1];
    const run = this.recording.runs.find((own) => own.invocation >= wanted);
    return { step: run?.step, invocation: run?.invocation };
  }

  listerOf(state: () => State<TextSnapshot>): Lister<TextSnapshot> {
    return { sectionOf: (snapshot) => snapshot, listing: () => inModuleOrder(state()) };
  }

  count(pair: Pair<TextSnapshot>): ChangeCount {
    return countChanges(pair, this.matching);
  }

  /** The module at that time, if one dump has all of it. */
  wholeTextAt(time: number): string | undefined {
    return this.reader.wholeTexts.findLast((own) => own.time <= time)?.text;
  }

  output(place: Place): string {
    const { invocation = Infinity } = this.resolve(place);
    return this.textAt(invocation);
  }

  /** The module at that time, put together from its parts if need be. */
  textAt(time: number): string {
    return this.wholeTextAt(time) ?? assemble(this.recording.stateAt(time));
  }
}
