/** The module just before and just after a place. */
import type { Place } from '../protocol';
import type { Entry, Run, Snapshot, State } from '../recording';
import type { Replay, Trace } from '../trace';
import { findPlace } from './place';

export type States<S> = readonly [before: State<S>, after: State<S>];

export function aroundRewrite<S extends Snapshot>(
  { steps, recording }: Trace<S>,
  { run: { step, invocation } }: Entry,
  { parts }: Replay<S>,
): States<S> {
  const base = steps[step - 1].hasModuleAfter
    ? recording.stateWith((v) => v.step < step || (v.step === step && v.time < invocation))
    : recording.stateBefore(invocation);
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const state = new Map(base);
    for (const [name, { [side]: snapshot }] of parts) {
      if (snapshot) state.set(name, snapshot);
      else state.delete(name);
    }
    return state;
  });
  return [before, after];
}

function aroundRun<S extends Snapshot>({ recording }: Trace<S>, run: Run): States<S> {
  return [recording.stateBefore(run.invocation), recording.stateAt(run.invocation)];
}

/** For a step with a module after it, or else for all steps. */
export function aroundStep<S extends Snapshot>({ recording }: Trace<S>, step?: number): States<S> {
  if (step === undefined) return [recording.stateAt(0), recording.stateAt(Infinity)];
  const after = (last: number): State<S> => recording.stateWith((v) => v.step <= last);
  return [after(step - 1), after(step)];
}

/** A step that takes turns with others has no module after it, and stands for its first change. */
export function statesAt<S extends Snapshot>(
  trace: Trace<S>,
  place: Place,
): { readonly states: States<S>; readonly recordedId?: Replay<S>['recordedId'] } {
  const { step, run, rewrite } = findPlace(trace, place);
  const replay = rewrite && trace.replay?.(rewrite);
  if (replay)
    return { states: aroundRewrite(trace, rewrite, replay), recordedId: replay.recordedId };
  if (step === undefined || trace.steps[step - 1].hasModuleAfter) {
    return { states: aroundStep(trace, step) };
  }
  const shown = run ?? trace.recording.runsOfStep(step).find(({ edits }) => edits.length > 0);
  if (shown) return { states: aroundRun(trace, shown) };
  const last = trace.recording.stateAt(Infinity);
  return { states: [last, last] };
}
