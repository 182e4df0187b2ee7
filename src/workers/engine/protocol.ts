/** The plain data that the page and the engine's worker exchange. */
import type { Diagnostic } from '../../core/support/diagnostic';
import type { TextEdit } from '../../core/support/text-edit';
import type { WrittenRule } from '../../passes/pass';
import type { RunLineCommand } from '../../tools/run-line-command';
import type {
  Outline,
  Place,
  Portion,
  RowWindow,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from '../../trace/protocol';
import type { ChangeText } from '../../trace/handover/changes';
import type { ModuleText } from '../../trace/handover/modules';
import type { Activity, Catalog, RunEvent } from './messages';

export * from '../../trace/protocol';
export * from './messages';
export type { ModuleText, Diagnostic, RunLineCommand, WrittenRule };

export interface Command {
  readonly pipeline: string;
  readonly flags: string;
}

export interface RunRequest extends Command {
  readonly source: string;
  /** Whether a RUN line in the source overrides the pipeline and flags given here. */
  readonly followRunLine: boolean;
  /** A second pipeline, whose result is compared with the first one's. */
  readonly compareWith?: string;
  /** In its place: the log of LLVM's own pipeline on the same text. */
  readonly rivalLog?: string;
  /** What earlier workers last reported before they were ended. It is not run again. */
  readonly fatal?: readonly Activity[];
  /** From this tick on, every invocation is reported, to find the one that hangs. */
  readonly reportsFrom?: number;
}

/** Megabytes take long to send, so a text may come as an edit of that of the job before. */
export type SentRequest = Omit<RunRequest, 'source'> & { readonly source: string | TextEdit };

/** The `group` of the passes that the user has written. */
export const USER_GROUP = 'My pass';

/** Pasted text made to load, or brought nearer to it. */
export interface SourceRepair {
  readonly text: string;
  readonly repairs: readonly string[];
  /** If there were several pieces of IR, a few words on each. `text` is from the `chosen` one. */
  readonly choices: readonly string[];
  readonly chosen: number;
  /** From an `opt` or `llc` command in the prose or the comments. */
  readonly command?: RunLineCommand;
}

/** With neither field, there are no more changes. */
export interface NextChange {
  readonly change?: ChangeText;
  /** Why the changes end before the pipeline does. */
  readonly error?: string;
}

export interface EngineApi {
  /** Supersedes the job before it. Every event, the last included, comes through `emit`. */
  run(request: SentRequest, emit: (event: RunEvent) => void): Promise<void>;
  /** Ends the job after the invocation under way, and keeps what it has done. */
  stop(): void;
  /** Runs `-O2` on the last text, to no end but that the next run is quick. Any other work ends that. */
  warmUp(): void;
  /** These read the last job that loaded. */
  view(request: ViewRequest, portion: Portion): View | undefined;
  outline(name: string): Outline | undefined;
  /** The place before or after the view's, on a path through all passes and their rewrites. */
  walk(request: ViewRequest, distance: 1 | -1): Place | undefined;
  rows(request: ViewRequest, aroundRow: number): RowWindow | undefined;
  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined;
  /** The whole, valid text after a step or an invocation, or after the last one. */
  output(place: Place): string | undefined;
  /** For Graph: the modules before and after a place, or else the results of both pipelines. */
  modulesAt(place: Place, isComparison: boolean): ModuleText[] | undefined;
  /** For Check: the first change after an invocation. It builds on what this reader was last given. */
  changeAfter(reader: string, invocation: number): NextChange;
  /** Gives nothing if there is nothing that it can repair. */
  repair(source: string, choice?: number): SourceRepair | undefined;
  withoutAttributes(source: string, names: readonly ('optnone' | 'noinline')[]): string;
  catalog(): Catalog;
}
