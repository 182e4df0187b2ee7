/** Keeps what clang has made in step with the work. Clang is fetched when it is first needed. */
import { proxy } from 'comlink';
import type { Work } from '../../link/work';
import type { ClangApi } from '../../workers/clang/protocol';
import { clangWorker } from '../../workers/client/clang-client';
import { WorkerEnded } from '../../workers/client/worker-handle';
import { IS_EMBEDDED } from '../embedding';
import { isBlank, useWork } from '../work';
import { irOf, isBusy, levelOf, NOTHING_MADE, useMade } from './made';

const TYPING_PAUSE_MS = 250;
/** A compilation that has taken longer than this is given up for a newer text. */
const PATIENCE_MS = 15_000;

let mayFetch = !IS_EMBEDDED;
let loading: Promise<void> | undefined;
/** The requests whose answers the store holds. */
let done = { compiled: '', optimized: '' };
let startedAt = 0;

function compileRequestOf({
  source,
  language,
  compilerFlags: flags = '',
  pipeline,
}: Work): Parameters<ClangApi['compile']>[0] | undefined {
  const level = /default<(O[sz])>/.exec(pipeline ?? '')?.[1] ?? 'O2';
  return language && { source, language, flags, level };
}

/** In a comparison it is the second pipeline that LLVM runs. */
function optimizeRequestOf(work: Work): Parameters<ClangApi['optimize']>[0] | undefined {
  const level = work.engine === 'clang' && levelOf(work.compare ?? work.pipeline);
  const ir = irOf(work);
  return level && !isBlank(ir) ? { ir, level, flags: work.flags ?? '' } : undefined;
}

const keyOf = (request: object | undefined): string => JSON.stringify(request) ?? '';

function isUpToDate(work: Work): boolean {
  return (
    keyOf(compileRequestOf(work)) === done.compiled &&
    keyOf(optimizeRequestOf(work)) === done.optimized
  );
}

/** Runs `job` as the one thing that clang does. Nothing, if it was stopped or could not be fetched. */
async function withClang<T>(job: () => Promise<T>): Promise<T | undefined> {
  try {
    if (!loading) useMade.setState({ status: 'fetching', share: 0 });
    await (loading ??= clangWorker.call((clang) =>
      clang.load(proxy((share) => useMade.setState({ share }))),
    ));
    return await job();
  } catch (error) {
    if (error instanceof WorkerEnded && useMade.getState().status === 'stopped') return undefined;
    endWorker();
    useMade.setState({ status: 'unavailable' });
    return undefined;
  }
}

function endWorker(): void {
  loading = undefined;
  clangWorker.end();
}

/** Does one request after another until none is left, so that typing never queues up work. */
async function catchUp(): Promise<void> {
  for (let { work } = useWork.getState(); !isUpToDate(work); { work } = useWork.getState()) {
    startedAt = Date.now();
    const { edition } = useWork.getState();
    const [compiling, optimizing] = [compileRequestOf(work), optimizeRequestOf(work)];
    if (keyOf(compiling) !== done.compiled) {
      useMade.setState({ status: 'compiling' });
      const compilation =
        compiling && (await clangWorker.call((clang) => clang.compile(compiling)));
      if (edition !== useWork.getState().edition) continue;
      done.compiled = keyOf(compiling);
      useMade.setState(compilation ?? { ir: undefined, located: undefined, diagnostics: [] });
    } else {
      useMade.setState({ status: 'optimizing' });
      const optimization =
        optimizing && (await clangWorker.call((clang) => clang.optimize(optimizing)));
      if (edition !== useWork.getState().edition) continue;
      done.optimized = keyOf(optimizing);
      useMade.setState({ optimization: optimization && { ...optimization, ir: optimizing.ir } });
    }
  }
  useMade.setState({ status: 'idle' });
}

function forget(): void {
  done = { compiled: '', optimized: '' };
  useMade.setState({
    ...NOTHING_MADE,
    status: isBusy(useMade.getState()) ? useMade.getState().status : 'idle',
  });
}

function update(): void {
  const { work } = useWork.getState();
  const made = useMade.getState();
  if (!work.language && work.engine !== 'clang') {
    if (isBusy(made)) stopClang();
    forget();
  } else if (!mayFetch) useMade.setState({ status: 'asking' });
  else if (!isBusy(made)) {
    if (!isUpToDate(work)) void withClang(catchUp);
  } else if (made.status !== 'fetching' && Date.now() - startedAt > PATIENCE_MS) {
    stopClang();
    setTimeout(update);
  }
}

/** For a click that agrees to the download, or asks for another try. */
export function startClang(): void {
  mayFetch = true;
  update();
}

export function stopClang(): void {
  useMade.setState({ status: 'stopped' });
  endWorker();
}

/** Nothing if it was stopped. */
export async function disassemble(bitcode: Uint8Array): Promise<string | Error | undefined> {
  return withClang(async () => {
    useMade.setState({ status: 'compiling' });
    const text = await clangWorker.call((clang) =>
      clang.disassemble(bitcode).catch((error: Error) => error),
    );
    useMade.setState({ status: 'idle' });
    return text;
  });
}

let timer: number | undefined;

useWork.subscribe(({ work, edition }, previous) => {
  const isOtherText =
    edition !== previous.edition &&
    (work.source !== previous.work.source || work.language !== previous.work.language);
  if (isOtherText) forget();
  const wasNeeded = previous.work.language ?? previous.work.engine;
  const inputs = (each: Work): string =>
    keyOf([
      compileRequestOf(each),
      each.engine && [each.source, each.pipeline, each.compare, each.flags],
    ]);
  if (!(work.language ?? work.engine ?? wasNeeded) || inputs(work) === inputs(previous.work))
    return;
  clearTimeout(timer);
  timer = window.setTimeout(update, isOtherText ? 0 : TYPING_PAUSE_MS);
});

/** For the work that was open when this module was loaded. */
export { update as followWork };
