/** The engine as the page sees it. It knows nothing of workers, so tests can call it directly. */
import type {
  Catalog,
  EngineApi,
  Failure,
  Portion,
  RowWindow,
  RunEvent,
  RunRequest,
  SourceRepair,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from './protocol';
import { breathe } from '../shared/breathe';
import { userPass } from '../shared/user-pass';
import { catalog } from './catalog';
import { historyOf } from './history';
import { openTrace } from './open-trace';
import { withoutOptnone } from './optnone';
import { repairSource } from './pasted';
import { portionOf, rowsAround } from './portion';
import { Recording } from './recording';
import type { Trace } from './trace';
import { wholeViewOf, type WholeView } from './view';

/** How long to work before letting messages in. */
const SLICE_MS = 60;
/** Enough for the page to ask for a first look, which would otherwise wait behind a large copy. */
const HEAD_START_MS = 100;

function stoppedResponding(pass: string): Failure {
  return { kind: 'hang', message: `${pass} stopped responding and was ended`, details: [] };
}

export class Engine implements EngineApi {
  private recording: Recording | undefined;
  private currentJob = 0;
  /** The page asks for one view again and again as it scrolls. */
  private shown: { readonly key: string; readonly view: WholeView } | undefined;

  async run(request: RunRequest, emit: (event: RunEvent) => void): Promise<void> {
    const job = ++this.currentJob;
    const { error } = userPass();
    emit({ kind: 'started', passError: error && { text: error.reason, line: error.line } });
    await breathe();
    if (job !== this.currentJob) return;
    try {
      const trace = openTrace(request, emit);
      let milliseconds = 0;
      if (trace) {
        const recording = (this.recording = new Recording(trace));
        this.shown = undefined;
        emit({
          kind: 'loaded',
          steps: trace.steps.map(({ name }) => name),
          functions: trace.input.filter((s) => s.functionId !== undefined).map(({ name }) => name),
          hasOptnone: trace.hasOptnone ?? false,
          isLog: trace.isLog,
          hasFirstLook: trace.firstLook !== undefined,
        });
        if (trace.firstLook) await breathe(HEAD_START_MS);
        if (job !== this.currentJob) return;
        for (let step = 1; !recording.isFinished; step++) {
          const isFatal = step === request.fatalStep;
          const start = performance.now();
          if (!isFatal && !(await this.workOn(trace, job))) return;
          const summary = recording.advance(
            isFatal ? stoppedResponding(trace.steps[step - 1].name) : undefined,
          );
          milliseconds += performance.now() - start;
          emit({ kind: 'step', summary });
          await breathe();
          if (job !== this.currentJob) return;
        }
      }
      emit({ kind: 'done', milliseconds });
    } catch (error) {
      emit({ kind: 'crashed', message: (error instanceof Error && error.stack) || String(error) });
    }
  }

  /** Does most of the next step. Tells whether the job is still wanted. */
  private async workOn(trace: Trace, job: number): Promise<boolean> {
    let pause = performance.now() + SLICE_MS;
    while (trace.work?.()) {
      if (performance.now() < pause) continue;
      await breathe();
      if (job !== this.currentJob) return false;
      pause = performance.now() + SLICE_MS;
    }
    return true;
  }

  private wholeView(recording: Recording, request: ViewRequest): WholeView {
    const key = JSON.stringify([request, recording.listings.length]);
    if (this.shown?.key !== key) {
      this.shown = { key, view: wholeViewOf(recording.sceneOf(request), request) };
    }
    return this.shown.view;
  }

  view(request: ViewRequest, portion: Portion): View | undefined {
    const { recording } = this;
    if (!recording) return undefined;
    const { steps } = recording.trace;
    const onlyStep = request.step ?? (steps.length === 1 ? 1 : 0);
    return {
      ...portionOf(this.wholeView(recording, request), request, portion),
      whenIdle: steps[onlyStep - 1]?.whenIdle,
    };
  }

  rows(request: ViewRequest, aroundRow: number): RowWindow | undefined {
    return this.recording && rowsAround(this.wholeView(this.recording, request), aroundRow);
  }

  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined {
    const { recording } = this;
    if (!recording) return undefined;
    if (typeof value === 'number') return historyOf(recording, value);
    const section = recording
      .sceneOf(request)
      [value.side].find(({ name }) => name === value.section);
    const id = section?.valueIds?.get(value.name);
    return id === undefined ? undefined : historyOf(recording, id, value.name);
  }

  output(step = Infinity): string | undefined {
    return this.recording?.trace.output(Math.min(step, this.recording.goodSteps));
  }

  repair(source: string, choice?: number): SourceRepair | undefined {
    return repairSource(source, choice);
  }

  withoutOptnone(source: string): string {
    return withoutOptnone(source);
  }

  catalog(): Catalog {
    return catalog();
  }
}
