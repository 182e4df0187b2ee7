/** The page's end of the engine: sends jobs, and replaces a worker that has died or hung. */
import { proxy, type Remote } from 'comlink';
import { is } from 'valibot';
import { editBetween } from '../../core/support/text-edit';
import EngineWorker from '../engine/engine.worker?worker';
import {
  RUN_EVENT,
  type Activity,
  type EngineApi,
  type RunEvent,
  type RunRequest,
} from '../engine/protocol';
import { PipelineWorker } from './pipeline-worker';
import { ignoreEnded } from './worker-handle';

/** A worker that takes longer than this to pick up a job is dead, or busy with an old one. */
const PICK_UP_MS = 2000;
/** Reading the old job's text cannot be interrupted, and is quicker than warming a new worker. */
const PICK_UP_MS_PER_MEGABYTE = 1000;
/** Passes run out of fuel long before this. It is only the backstop. */
const SILENCE_MS = 30_000;
const SILENCE_MS_PER_MEGABYTE = 10_000;
/** After Stop, an invocation gets this long to end by itself. */
const STOP_MS = 1000;
/** The page hears of what is running no more often than this. */
const ACTIVITY_MS = 200;

interface Job {
  readonly request: RunRequest;
  readonly listener: (event: RunEvent) => void;
  stage: 'sent' | 'loading' | 'running' | 'over';
  /** The last that the worker has reported. */
  activity?: Activity;
  isStopping?: boolean;
  /** How many workers have died on it. */
  readonly deaths: number;
}

const MAX_DEATHS = 2;

export class EngineClient {
  private readonly handle = new PipelineWorker<EngineApi>(
    'engine',
    () => new EngineWorker({ name: 'engine' }),
    () => this.replaceWorker(),
  );
  private job: Job | undefined;
  private hasAnswered = false;
  /** The text that the worker has. */
  private sentSource = '';
  private watchdog: number | undefined;
  private activityTimer: number | undefined;

  /** Supersedes the job before it, whose listener hears nothing more. */
  run(request: RunRequest, listener: (event: RunEvent) => void, deaths = 0): void {
    const job: Job = { request, listener, stage: 'sent', deaths };
    this.job = job;
    if (!this.handle.isCurrent) this.endWorker();
    this.watch(
      this.hasAnswered ? PICK_UP_MS + PICK_UP_MS_PER_MEGABYTE * this.megabytes : this.patience,
    );
    const emit = proxy((event: RunEvent) => this.receive(job, event));
    const source = editBetween(this.sentSource, request.source);
    this.sentSource = request.source;
    void this.handle.begin((engine) => engine.run({ ...request, source }, emit)).catch(ignoreEnded);
  }

  /** Gives nothing if the worker dies first. The job then runs again, and the caller will hear. */
  async ask<T>(question: (engine: Remote<EngineApi>) => Promise<T>): Promise<T | undefined> {
    const timer = setTimeout(
      () => this.job?.stage === 'over' && this.replaceWorker(),
      this.patience,
    );
    return this.handle
      .call(question)
      .catch(ignoreEnded)
      .finally(() => clearTimeout(timer));
  }

  /** Ends the run after the invocation under way, or soon if that does not end. What was done is kept. */
  stop(): void {
    const { job } = this;
    if (job?.stage !== 'running') return this.abandon('Stopped before the text was read.');
    if (!job.isStopping) this.watch(STOP_MS + PICK_UP_MS_PER_MEGABYTE * this.megabytes);
    job.isStopping = true;
    void this.handle.call((engine) => engine.stop()).catch(ignoreEnded);
  }

  private get megabytes(): number {
    return (this.job?.request.source.length ?? 0) / 2 ** 20;
  }

  private get patience(): number {
    return SILENCE_MS + SILENCE_MS_PER_MEGABYTE * this.megabytes;
  }

  private watch(milliseconds: number): void {
    clearTimeout(this.watchdog);
    this.watchdog = window.setTimeout(() => this.replaceWorker(), milliseconds);
  }

  private receive(job: Job, event: RunEvent): void {
    if (job !== this.job) return;
    if (this.handle.isSandboxed && !is(RUN_EVENT, event)) {
      this.abandon('The pass has damaged the engine that it runs in.');
      return;
    }
    this.hasAnswered = true;
    if (event.kind === 'started') job.stage = 'loading';
    if (event.kind === 'loaded') job.stage = 'running';
    if (event.kind === 'done' || event.kind === 'crashed') job.stage = 'over';
    if (job.stage === 'over') clearTimeout(this.watchdog);
    else if (!job.isStopping) this.watch(this.patience);
    if (event.kind === 'running') this.noteActivity(job, event);
    else job.listener(event);
  }

  private noteActivity(job: Job, { tick, pass, isExact }: Activity): void {
    job.activity = { tick, pass, isExact };
    if (this.activityTimer !== undefined) return;
    this.activityTimer = window.setTimeout(() => {
      this.activityTimer = undefined;
      const { stage, activity, listener } = this.job ?? {};
      if (stage === 'running' && activity) listener?.({ kind: 'running', ...activity });
    }, ACTIVITY_MS);
  }

  /**
   * The results went with the worker, so the job runs again, up to the invocation that was fatal. If
   * that is not known, and the user is not waiting, it runs once more to find out.
   */
  private replaceWorker(): void {
    const { job } = this;
    if (!job || job.deaths >= MAX_DEATHS) {
      this.abandon('The engine stopped responding, and did so again after a restart.');
      return undefined;
    }
    this.endWorker();
    const { request, stage, isStopping, deaths } = job;
    const activity = stage === 'running' ? job.activity : undefined;
    const isSought = activity && !activity.isExact && !isStopping && deaths === 0;
    const fatal = [...(request.fatal ?? []), ...(activity && !isSought ? [activity] : [])];
    const reportsFrom = isSought ? activity.tick : request.reportsFrom;
    if (isStopping && !activity) return this.abandon('Stopped before any pass had run.');
    return this.run({ ...request, fatal, reportsFrom }, job.listener, deaths + 1);
  }

  private abandon(message: string): void {
    this.endWorker();
    this.job?.listener({ kind: 'crashed', message });
    this.job = undefined;
  }

  private endWorker(): void {
    clearTimeout(this.watchdog);
    this.handle.end();
    this.hasAnswered = false;
    this.sentSource = '';
  }
}
