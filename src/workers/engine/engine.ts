/** The engine as the page sees it. It knows nothing of workers, so tests can call it directly. */
import type {
  Catalog,
  EngineApi,
  Failure,
  RunEvent,
  RunRequest,
  SourceRepair,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from '../protocol';
import { userPass } from '../user-pass';
import { catalog } from './catalog';
import { historyOf } from './history';
import { openTrace } from './open-trace';
import { withoutOptnone } from './optnone';
import { repairSource } from './pasted';
import { Recording } from './recording';
import { viewOf } from './view';

/** Lets waiting messages in: a request for a view, or a newer job. */
export function breathe(): Promise<void> {
  return new Promise((resume) => setTimeout(resume));
}

function stoppedResponding(pass: string): Failure {
  return { kind: 'hang', message: `${pass} stopped responding and was ended`, details: [] };
}

export class Engine implements EngineApi {
  private recording: Recording | undefined;
  private currentJob = 0;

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
        emit({
          kind: 'loaded',
          steps: trace.steps.map(({ name }) => name),
          functions: trace.input.filter((s) => s.functionId !== undefined).map(({ name }) => name),
          hasOptnone: trace.hasOptnone ?? false,
          isLog: trace.isLog,
        });
        for (let step = 1; !recording.isFinished; step++) {
          const isFatal = step === request.fatalStep;
          const start = performance.now();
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

  view(request: ViewRequest): View | undefined {
    const { recording } = this;
    if (!recording) return undefined;
    const { steps } = recording.trace;
    const onlyStep = request.step ?? (steps.length === 1 ? 1 : 0);
    return {
      ...viewOf(recording.sceneOf(request), request),
      whenIdle: steps[onlyStep - 1]?.whenIdle,
    };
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
