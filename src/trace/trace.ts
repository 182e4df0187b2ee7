/** A source of changes that the Passes tab can show: irlab's passes, the legalizer, or a log. */
import type { ChangeCount, Matching, Pair } from '../diff/align';
import type { Lister } from '../diff/listing';
import type { Account, Failure, Phrase, Place, StepSummary } from './protocol';
import type { Entry, Recording, Snapshot, State } from './recording';
import type { SourcePlaces } from '../core/ir/source-places';

export interface TraceStep {
  /** As it is written in a pipeline. */
  readonly name: string;
  /** What a log calls it, where that is another name. */
  readonly alias?: string;
  /** Ends the sentence "It changed nothing: ...". */
  readonly whenIdle?: string;
  /** Unset for a step that takes turns with others. */
  readonly hasModuleAfter: boolean;
  readonly isLoopPass?: boolean;
}

/**
 * Is told of each invocation before it runs, and what it runs on. If it gives a failure, the
 * invocation does not run, and has failed so.
 */
export type Monitor = (pass: string, subject: () => string) => Failure | undefined;

/** One rewrite, seen in a run that was made again. */
export interface Replay<S> {
  /** The parts that the rewrite's change touches, just before it and just after. */
  readonly parts: ReadonlyMap<string, Pair<S>>;
  /** Its reason, with the numbers that values had at that moment. */
  readonly phrases?: readonly Phrase[];
  /** Values that a replay makes have new ids. This gives those that were recorded. */
  readonly recordedId?: (id: number) => number;
}

export interface Trace<S extends Snapshot = Snapshot> {
  readonly steps: readonly TraceStep[];
  /** After a failure, it may be replaced by that of the steps before the one that failed. */
  readonly recording: Recording<S>;
  readonly matching: Matching;
  readonly hasOptnone?: boolean;
  /** Whether the pipeline inlines, and every function is `noinline`. */
  readonly hasNoinline?: boolean;
  readonly account?: Account;
  /** Where its instructions are in the source program. */
  readonly places?: SourcePlaces;
  readonly isLog?: boolean;
  /** The function that the user has last edited, if that is known. */
  readonly edited?: string;
  /** How much is done, from 0 to 1. */
  readonly share: number;
  /** For each step. One that has not begun has none. */
  readonly summaries: readonly (StepSummary | undefined)[];
  /** Set if the recording is that of fewer steps than there are. */
  readonly keptSteps?: number;

  /** Does all the work. It yields wherever it may be left, for a while or for good. */
  record(monitor: Monitor): Generator<void>;
  /** `subject` names the one function that will be listed, if it is only one. */
  listerOf(state: () => State<S>, subject?: string): Lister<S>;
  count(pair: Pair<S>): ChangeCount;
  /** The whole text after a place. */
  output(place: Place): string;
  /** What a place from a link means. */
  resolve?(place: Place): Place;
  replay?(rewrite: Entry): Replay<S> | undefined;
  /** Work that makes `replay` quick for this rewrite and those near it. */
  prepareReplay?(rewrite: Entry): Generator<void>;
  /** Set if it takes long, and one function can go ahead. Without a name, it chooses one. */
  readonly firstLook?: (name: string | undefined) => FirstLook | undefined;
}

/** All steps, run on one function alone. */
export interface FirstLook {
  readonly name: string;
  readonly trace: Trace;
}

/** Records it all at once. */
export function recordAll<T extends Pick<Trace, 'record'>>(trace: T): T {
  for (const _ of trace.record(() => undefined));
  return trace;
}

/** A larger module opens on one function, so that its first diff arrives quickly. */
const MAX_LINES_SHOWN_WHOLE = 3000;

/** Looks at no more parts than it takes to tell. */
export function isLarge(parts: Iterable<Snapshot>): boolean {
  let sum = 0;
  for (const { lineCount } of parts) if ((sum += lineCount) > MAX_LINES_SHOWN_WHOLE) return true;
  return false;
}
