/** The plain data that the page and the engine's worker exchange. */
import type { Diagnostic } from '../../core/support/diagnostic';
import type { WrittenRule } from '../../passes/pass';
import type { RunLineCommand } from '../../tools/run-line-command';
import type {
  Account,
  LogLine,
  Outline,
  Place,
  Portion,
  RowWindow,
  StepSummary,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from '../../trace/protocol';

export * from '../../trace/protocol';
export type { Diagnostic, RunLineCommand, WrittenRule };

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

/** The invocation that is about to run. */
export interface Activity {
  /** Counts all the invocations of a job, and is the same when the job runs again. */
  readonly tick: number;
  readonly pass: string;
  /** Whether the next will be reported too, so that silence after this one is due to this one. */
  readonly isExact: boolean;
}

export type RunEvent =
  /** The worker is alive and has taken up the job. If the user's pass did not load, it says why. */
  | { readonly kind: 'started'; readonly passError?: LogLine }
  | {
      readonly kind: 'command';
      readonly command: Command;
      readonly runLine?: RunLineCommand;
      /** What is wrong with the pipeline or the flags. */
      readonly error?: string;
      /** Which of them. Absent for the pipeline. */
      readonly errorIn?: 'flags' | 'compare';
      /** Then the pipeline is the pass that `llc` runs, and the flags are `llc`'s. */
      readonly isMachineIr?: boolean;
      /** If it is only that irlab lacks some of LLVM's passes: the pipeline without them. */
      readonly rest?: string;
    }
  /** If any is an error, nothing runs, and the last good result stays. */
  | { readonly kind: 'diagnostics'; readonly diagnostics: readonly Diagnostic[] }
  | {
      readonly kind: 'loaded';
      readonly steps: readonly string[];
      readonly functions: readonly string[];
      /** Whether the passes will skip some functions because they are `optnone`. */
      readonly hasOptnone: boolean;
      /** Whether the inliner will find every function `noinline`. */
      readonly hasNoinline?: boolean;
      /** Whether the steps were read from a log, and not run. */
      readonly isLog?: boolean;
      /** Whether a view of one function can be had before the steps have run on the others. */
      readonly hasFirstLook?: boolean;
    }
  | ({ readonly kind: 'running' } & Activity)
  /** There is more to show. A step that has not begun has no summary. */
  | {
      readonly kind: 'progress';
      readonly share: number;
      readonly summaries: readonly (StepSummary | undefined)[];
    }
  | {
      readonly kind: 'done';
      readonly milliseconds: number;
      readonly isStopped?: boolean;
      readonly account?: Account;
    }
  /** A bug in irlab outside any pass. */
  | { readonly kind: 'crashed'; readonly message: string };

export interface PassInfo {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  /** Each as it is written between `<` and `>` to change its default. */
  readonly parameters: readonly { readonly text: string; readonly summary: string }[];
}

/** The `group` of the passes that the user has written. */
export const USER_GROUP = 'My pass';

export interface PresetInfo {
  /** `default<O2>`. */
  readonly name: string;
  readonly summary: string;
  /** Its passes written out, a line for each. */
  readonly expanded: string;
  /** In what that text does not do the same, or empty. */
  readonly caveat: string;
  /** Those that can be switched off. */
  readonly passes: readonly string[];
}

export interface Catalog {
  readonly presets: readonly PresetInfo[];
  readonly passes: readonly PassInfo[];
  readonly pipelines: readonly { readonly name: string; readonly pipeline: string }[];
  readonly flags: readonly { readonly text: string; readonly summary: string }[];
  readonly llcFlags: Catalog['flags'];
  /** Those of the user's passes. */
  readonly rules: readonly WrittenRule[];
}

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

export interface EngineApi {
  /** Supersedes the job before it. Every event, the last included, comes through `emit`. */
  run(request: RunRequest, emit: (event: RunEvent) => void): Promise<void>;
  /** Ends the job after the invocation under way, and keeps what it has done. */
  stop(): void;
  /** These read the last job that loaded. */
  view(request: ViewRequest, portion: Portion): View | undefined;
  outline(name: string): Outline | undefined;
  /** The place before or after the view's, on a path through all passes and their rewrites. */
  walk(request: ViewRequest, distance: 1 | -1): Place | undefined;
  rows(request: ViewRequest, aroundRow: number): RowWindow | undefined;
  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined;
  /** The whole, valid text after a step or an invocation, or after the last one. */
  output(place: Place): string | undefined;
  /** Gives nothing if there is nothing that it can repair. */
  repair(source: string, choice?: number): SourceRepair | undefined;
  withoutAttributes(source: string, names: readonly ('optnone' | 'noinline')[]): string;
  catalog(): Catalog;
}
