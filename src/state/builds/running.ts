/** Keeps the dumps of the user's own builds in step with the work. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { asBuild, firstEngineOf, type BuildName, type Engine } from '../../link/engines';
import type { Work } from '../../link/work';
import type { BuildResult, DumpRequest, Fault } from '../../workers/build/protocol';
import { buildWorker } from '../../workers/client/build-client';
import { WorkerEnded } from '../../workers/client/worker-handle';
import { irOf, useMade } from '../clang/made';
import { isBlank, useWork } from '../work';
import { accessTo, useBuilds } from './served';

const TYPING_PAUSE_MS = 250;

type Job = readonly [BuildName, DumpRequest];

/** For the main pipeline and for the second one. What differs between two runs of `llc` is the flags. */
function jobsOf(work: Work): (Job | undefined)[] {
  const { pipeline = '', flags = '', compare, engine } = work;
  const ir = irOf(work);
  const job = (own: Engine | undefined, changes: Partial<DumpRequest>): Job | undefined => {
    const name = asBuild(own);
    return name && accessTo(name) && !isBlank(ir)
      ? [name, { ir, pipeline, flags, ...changes }]
      : undefined;
  };
  const first = job(firstEngineOf(work), {});
  if (compare === undefined || !asBuild(engine)) return [first, undefined];
  return [first, job(engine, looksLikeMir(ir) ? { flags: compare } : { pipeline: compare })];
}

async function resultOf(job: Job | undefined): Promise<BuildResult | undefined> {
  const access = job && accessTo(job[0]);
  return access && buildWorker.call((remote) => remote.dump(job[1], access));
}

async function bisect(job: Job | undefined): Promise<Fault | undefined> {
  const access = job && accessTo(job[0]);
  return access && buildWorker.call((remote) => remote.bisect(job[1], access));
}

async function run(jobs: readonly (Job | undefined)[]): Promise<void> {
  const ir = irOf(useWork.getState().work);
  try {
    const [first, second] = await Promise.all(jobs.map(resultOf));
    useMade.setState({ dumps: { ir, first, second } });
    useBuilds.setState({ status: 'idle' });
    const fault = first?.lacksModules && (await bisect(jobs[0]));
    if (fault) useMade.setState({ dumps: { ir, first: { ...first, fault }, second } });
  } catch (error) {
    if (error instanceof WorkerEnded) return;
    useMade.setState({ dumps: { ir, first: { log: '', error: String(error) } } });
    useBuilds.setState({ status: 'idle' });
  }
  isUnderWay = false;
}

let timer: number | undefined;
let isUnderWay = false;
let last: { readonly setting: string; readonly inputs: readonly unknown[] } | undefined;

function callOff(): void {
  clearTimeout(timer);
  if (isUnderWay) buildWorker.end();
  isUnderWay = false;
}

export function stopBuilds(): void {
  callOff();
  useBuilds.setState({ status: 'stopped' });
}

function follow(): void {
  const { work, edition } = useWork.getState();
  const jobs = jobsOf(work);
  const setting = JSON.stringify([edition, ...jobs.map((job) => job?.[0])]);
  const requests = jobs.flatMap((job) => (job ? Object.values(job[1]) : []));
  const inputs = [useBuilds.getState().round, ...requests];
  const isTyping = last?.setting === setting;
  if (isTyping && inputs.every((input, index) => input === last?.inputs[index])) return;
  last = { setting, inputs };
  callOff();
  // What another build made, or this one of other work, must not pass for the result.
  if (!isTyping) useMade.setState({ dumps: undefined });
  const hasJobs = jobs.some(Boolean);
  useBuilds.setState({ status: hasJobs ? 'running' : 'idle' });
  if (!hasJobs) return;
  timer = window.setTimeout(
    () => {
      isUnderWay = true;
      void run(jobs);
    },
    isTyping ? TYPING_PAUSE_MS : 0,
  );
}

export function startFollowing(): void {
  for (const store of [useWork, useMade, useBuilds]) store.subscribe(follow);
  follow();
}
