/** Hands what a run has recorded to the workers of other tabs, so that they need not make it again. */
import { lazy } from '../../core/support/lazy';
import { ChangeSender } from '../../trace/handover/changes';
import { ModuleSender } from '../../trace/handover/modules';
import { PipelineTrace } from '../../trace/pipeline-trace';
import type { Trace } from '../../trace/trace';
import { statesAt } from '../../trace/view/states';
import type { ModuleText, NextChange, Place } from './protocol';

export class Sharer {
  private readonly modules = lazy(() => new ModuleSender(this.trace));
  private readonly readers = new Map<string, ChangeSender>();

  constructor(
    private readonly trace: PipelineTrace,
    private readonly rival: PipelineTrace | undefined,
  ) {}

  modulesAt(place: Place, isComparison: boolean): ModuleText[] {
    const { trace, rival } = this;
    const { states, recordedId } = statesAt(trace, place);
    if (!isComparison || !rival)
      return states.map((state) => this.modules().textOf(state, recordedId));
    const theirs = new ModuleSender(rival).textOf(rival.recording.stateAt(Infinity));
    return [this.modules().textOf(states[1]), theirs];
  }

  changeAfter(reader: string, invocation: number): NextChange {
    const { recording, summaries } = this.trace;
    let sender = this.readers.get(reader);
    if (sender?.recording !== recording)
      this.readers.set(reader, (sender = new ChangeSender(recording)));
    const change = sender.after(invocation);
    if (change) return { change };
    const failure = summaries.find((summary) => summary?.failure)?.failure;
    const isStopped = summaries.some((summary) => summary?.isPartial ?? true);
    return {
      error:
        failure?.message ?? (isStopped ? 'The passes were stopped before their end.' : undefined),
    };
  }
}

/** A log has no passes to run, and the other workers read it for themselves. */
export function sharerOf(trace: Trace, rival: Trace | undefined): Sharer | undefined {
  if (!(trace instanceof PipelineTrace)) return undefined;
  return new Sharer(trace, rival instanceof PipelineTrace ? rival : undefined);
}
