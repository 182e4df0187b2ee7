/** What the switches of the engine do. */
import { asBuild, BUILDS, firstEngineOf, type Engine } from '../../link/engines';
import { chooseEngine } from '../clang/made';
import { useResults } from '../results';
import { isInForce } from '../run-line';
import { compareWith } from '../view';
import { editCommand, updateWork, useWork } from '../work';
import { agree, servedAs } from './served';

/** A real build is also given the flags of the RUN line that irlab has had to leave out. */
function sendTo(engine: Engine | undefined): void {
  if (!asBuild(engine)) return;
  const state = useWork.getState();
  const { runLine } = useResults.getState();
  const ignored = runLine && isInForce(runLine, state) ? runLine.ignored : state.work.ignoredFlags;
  const isForBoth = firstEngineOf(state.work) === engine;
  const flags = [state.work.flags ?? '', ...(isForBoth ? (ignored ?? []) : [])].join(' ').trim();
  editCommand({ pipeline: state.work.pipeline, flags });
  agree();
}

/** A comparison goes on only between two builds. */
export function switchFirstEngine(engine: Engine | undefined): void {
  const { work } = useWork.getState();
  const firstEngine = asBuild(engine);
  if (work.compare !== undefined && firstEngine && asBuild(work.engine)) {
    chooseEngine(work.engine);
    updateWork({ firstEngine });
  } else {
    updateWork({ compare: undefined, firstEngine: undefined });
    chooseEngine(engine);
  }
  sendTo(engine);
}

export function switchSecondEngine(engine: Engine | undefined): void {
  chooseEngine(engine);
  if (asBuild(engine)) agree();
}

/** A build is compared with the other build if there are two, and else with itself. */
export function startComparing(rival: string): void {
  const { work } = useWork.getState();
  const firstEngine = asBuild(firstEngineOf(work));
  if (firstEngine) {
    const other = BUILDS.find((name) => name !== firstEngine && servedAs(name));
    updateWork({ firstEngine, engine: other ?? firstEngine, compare: rival });
  }
  compareWith(rival);
}
