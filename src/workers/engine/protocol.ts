/** The plain data that the page and the engine's worker exchange. */
import type { Diagnostic } from '../../core/support/diagnostic';
import type { ChangeCount } from '../../diff/align';
import type { Clutter } from '../../diff/hide';
import type { LogLine } from '../../passes/pass';
import type { Phrase } from '../../pipeline/remarks';
import type { Failure } from '../../pipeline/invocation';
import type { RunLineCommand } from '../../tools/run-line-command';

export type { ChangeCount, Clutter, Diagnostic, Failure, LogLine, Phrase, RunLineCommand };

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
  /** The step, counted from 1, that killed the last worker. It is reported, not run again. */
  readonly fatalStep?: number;
}

export interface StepSummary extends ChangeCount {
  readonly failure?: Failure;
  /** What a user's pass wrote to its console. */
  readonly logs?: readonly LogLine[];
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
      /** Whether the steps were read from a log, and not run. */
      readonly isLog?: boolean;
      /** Whether a view of one function can be had before the steps have run on the others. */
      readonly hasFirstLook?: boolean;
    }
  | { readonly kind: 'step'; readonly summary: StepSummary }
  | { readonly kind: 'done'; readonly milliseconds: number }
  /** A bug in irlab outside any pass. */
  | { readonly kind: 'crashed'; readonly message: string };

/** In place of a function's name: every function, with the globals and metadata. */
export const WHOLE_MODULE = '*';

export interface ViewRequest {
  /** Counted from 1. Absent for the whole pipeline, from the input to the last result so far. */
  readonly step?: number;
  /** One rewrite of that step, counted from 1. */
  readonly rewrite?: number;
  /** Shows the results of the two pipelines, in place of a step. */
  readonly compare?: boolean;
  /** Absent to let the engine choose. */
  readonly function?: string;
  readonly hidden: readonly Clutter[];
  /** The folds that the user has opened. */
  readonly unfolded: readonly string[];
  /** The id of a value whose line is to be found, and taken out of its fold. */
  readonly spotlight?: number;
}

/** How much of a view to send. */
export interface Portion {
  /** A row that is on screen. Absent for the view's `anchor`. */
  readonly aroundRow?: number;
  readonly reasonCount: number;
}

export interface Cell {
  readonly number: number;
  readonly text: string;
  /** The ids of the values that the line defines. */
  readonly ids: readonly number[];
}

export interface LineRow {
  readonly kind: 'same' | 'changed' | 'removed' | 'added';
  readonly section: string;
  readonly before?: Cell;
  readonly after?: Cell;
  /** The reasons of the last few rewrites that touched this line. */
  readonly causes: readonly string[];
}

interface FoldRow {
  readonly kind: 'fold';
  readonly key: string;
  readonly lineCount: number;
  /** The function that goes on below the fold, if its first line is hidden. */
  readonly inside?: string;
}

export type Row = LineRow | FoldRow;

export interface RemarkView {
  readonly kind: 'rewrite' | 'missed' | 'note' | 'output';
  readonly step: number;
  /** Which rewrite of the step it is, counted from 1. */
  readonly rewrite?: number;
  readonly function: string;
  readonly phrases: readonly Phrase[];
}

/** Some rows of a view: enough to fill the screen and to scroll a little. */
export interface RowWindow {
  readonly start: number;
  readonly rows: readonly Row[];
}

export interface ListedRemark extends RemarkView {
  /** Which of the view's rewrites it is, counted from 1. */
  readonly number?: number;
}

export interface Reasons {
  readonly rewriteCount: number;
  readonly missCount: number;
  /** Those that were asked for, with `current` among them. */
  readonly listed: readonly ListedRemark[];
  readonly hasMore: boolean;
  /** The rewrite that is shown alone, and its neighbours. Without one, `next` is the first. */
  readonly current?: ListedRemark;
  readonly previous?: ListedRemark;
  readonly next?: ListedRemark;
}

export interface View {
  /** The function that is shown, or {@link WHOLE_MODULE}. */
  readonly function: string;
  readonly functions: readonly (ChangeCount & { readonly name: string })[];
  /** Set while the passes have run on this function alone. The others then count no changes. */
  readonly isFirstLook: boolean;
  readonly rowCount: number;
  readonly lastLineNumber: number;
  /** The row to scroll to: the spotlight's, or else the first change. */
  readonly anchor: number;
  readonly isSpotlit: boolean;
  readonly window: RowWindow;
  readonly hasChanges: boolean;
  readonly reasons: Reasons;
  /** Why a pass of this kind usually changes nothing. */
  readonly whenIdle?: string;
}

export function rowDefines(row: Row, id: number): boolean {
  return row.kind !== 'fold' && [row.before, row.after].some((cell) => cell?.ids.includes(id));
}

/** A value as it is written on one side of a view. */
export interface ValueName {
  readonly side: 'before' | 'after';
  readonly section: string;
  readonly name: string;
}

export interface HistoryEvent {
  readonly what: 'made' | 'moved' | 'changed' | 'replaced' | 'erased';
  readonly remark: RemarkView;
  /** What took over its uses. */
  readonly replacement?: { readonly name: string; readonly id: number };
}

export interface ValueHistory {
  readonly id: number;
  readonly name: string;
  readonly isInInput: boolean;
  readonly events: readonly HistoryEvent[];
}

export interface PassInfo {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  /** Each as it is written between `<` and `>` to change its default. */
  readonly parameters: readonly { readonly text: string; readonly summary: string }[];
}

/** The `group` of the passes that the user has written. */
export const USER_GROUP = 'My pass';

export interface Catalog {
  readonly passes: readonly PassInfo[];
  readonly pipelines: readonly { readonly name: string; readonly pipeline: string }[];
  readonly flags: readonly { readonly text: string; readonly summary: string }[];
  readonly llcFlags: Catalog['flags'];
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
  /** These read the last job that loaded. */
  view(request: ViewRequest, portion: Portion): View | undefined;
  rows(request: ViewRequest, aroundRow: number): RowWindow | undefined;
  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined;
  /** The whole, valid text after a step, or after the last one. */
  output(step?: number): string | undefined;
  /** Gives nothing if there is nothing that it can repair. */
  repair(source: string, choice?: number): SourceRepair | undefined;
  withoutOptnone(source: string): string;
  catalog(): Catalog;
}
