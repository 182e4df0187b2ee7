/** The fuzzer's workers. All of them hold the user's pass as it was when the hunt began. */
import { present } from '../../core/support/invariant';
import { Hunt, type HuntSettings } from '../../fuzz/hunt';
import { USUAL_SECONDS, type Hunter } from '../../fuzz/protocol';
import type { StartedHunter } from '../../fuzz/watchdog';
import type { Access } from '../build/protocol';
import FuzzWorker from '../fuzz/fuzz.worker?worker';
import type { FuzzApi, HuntRequest } from '../fuzz/protocol';
import { workerFor } from './pipeline-worker';
import { poolSize } from './pool-size';
import type { WorkerHandle } from './worker-handle';

const MAX_WORKERS = 8;

/** The request makes no sense. */
export class CannotHunt extends Error {}

const spawn = (): Worker => new FuzzWorker({ name: 'fuzz' });

async function open(
  handle: WorkerHandle<FuzzApi>,
  request: HuntRequest,
  access?: Access,
): Promise<Hunter> {
  const objection = await handle.call((remote) => remote.open(request, access));
  if (objection !== undefined) throw new CannotHunt(objection);
  return {
    moduleOf: (seed) => handle.call((remote) => remote.moduleOf(seed)),
    examine: (snapshot, scrutiny) => handle.call((remote) => remote.examine(snapshot, scrutiny)),
    deltas: () => handle.call((remote) => remote.deltas()),
    count: (baseline, delta) => handle.call(async (remote) => remote.count(baseline, delta)),
    candidate: (...all) => handle.call(async (remote) => remote.candidate(...all)),
  };
}

export function newHunt(
  request: HuntRequest,
  settings: Pick<HuntSettings, 'firstSeed' | 'count'>,
  access?: Access,
): Hunt {
  // While one worker reduces a catch, the others hunt on.
  const workers = poolSize(MAX_WORKERS);
  const idle = Array.from({ length: workers }, () => workerFor<FuzzApi>('fuzz', spawn, access));
  const startHunter = (): StartedHunter => {
    const handle = present(idle.pop(), 'a worker for each hunter');
    const end = (): void => {
      handle.end();
      idle.push(handle);
    };
    return { ready: open(handle, request, access), end };
  };
  return new Hunt({ ...settings, seconds: USUAL_SECONDS, workers, startHunter });
}
