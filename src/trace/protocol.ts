/** What the page is shown of a trace, as plain data. */
import type { ChangeCount } from '../diff/align';
import type { Clutter } from '../diff/hide';
import type { LogLine } from '../passes/pass';
import type { Failure } from '../pipeline/invocation';
import type { Place } from '../pipeline/places';
import type { Phrase } from '../pipeline/remarks';
import type { Ledger } from '../passes/reason';

export type { ChangeCount, Clutter, Failure, Ledger, LogLine, Phrase, Place };

export interface StepSummary extends ChangeCount {
  /** Set while the step has run on only some of its units. */
  readonly isPartial?: boolean;
  readonly failure?: Failure;
  /** What a user's pass wrote to its console. */
  readonly logs?: readonly LogLine[];
}

/** What is known of a pipeline's run once it has ended. */
export interface Account {
  /** The passes that irlab does not have, and that could have changed the result. */
  readonly omitted: readonly string[];
  /** How many runs of passes `-opt-bisect-limit` counts. */
  readonly runCount: number;
  /** The pass and unit of the last one before that limit. */
  readonly lastRun?: string;
}

/** In place of a function's name: every function, with the globals and metadata. */
export const WHOLE_MODULE = '*';

/** With no step, it is for the whole pipeline, from the input to the last result so far. */
export interface ViewRequest extends Place {
  /** Shows the results of the two pipelines, in place of a step. */
  readonly compare?: boolean;
  /** Absent to let the engine choose. */
  readonly function?: string;
  readonly hidden: readonly Clutter[];
  /** Set where the screen has few lines: a rewrite then has less around its changes. */
  readonly isTight?: boolean;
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
  /** The line of the source program that it came from. */
  readonly sourceLine?: number;
}

export interface LineRow {
  readonly kind: 'same' | 'changed' | 'removed' | 'added';
  readonly section: string;
  /** Which of the changes it is in, where a view has several. */
  readonly part?: number;
  readonly before?: Cell;
  readonly after?: Cell;
  /** The reasons of the last few rewrites that touched this line. */
  readonly causes: readonly string[];
}

export interface FoldRow {
  readonly kind: 'fold';
  readonly key: string;
  readonly lineCount: number;
  /** The function that goes on below the fold, if its first line is hidden. */
  readonly inside?: string;
}

/** Heads one change, where a view has several. */
export interface TitleRow {
  readonly kind: 'title';
  readonly text: string;
  readonly place: Place;
}

export type Row = LineRow | FoldRow | TitleRow;

export interface RemarkView {
  readonly kind: 'rewrite' | 'missed' | 'note' | 'output';
  readonly step: number;
  /** Set where the step takes turns with others, or does not take the functions in their order. */
  readonly invocation?: number;
  readonly pass: string;
  /** Which rewrite of the step it is, counted from 1. */
  readonly rewrite?: number;
  readonly function: string;
  readonly phrases: readonly Phrase[];
  readonly ledgers?: readonly Ledger<string>[];
  /** The line of the source program that it is about. */
  readonly sourceLine?: number;
}

/** Some rows of a view: enough to fill the screen and to scroll a little. */
export interface RowWindow {
  readonly start: number;
  readonly rows: readonly Row[];
}

interface ListedRemark extends RemarkView {
  /** Which of the view's rewrites it is, counted from 1. */
  readonly number?: number;
}

export interface Reasons {
  readonly rewriteCount: number;
  readonly missCount: number;
  /** Those that were asked for, with `current` among them. */
  readonly listed: readonly ListedRemark[];
  readonly hasMore: boolean;
  /** The rewrite that is shown alone. */
  readonly current?: ListedRemark;
  /** Its neighbours, which may be in other passes. Without one, `next` is the view's first. */
  readonly previous?: Place;
  readonly next?: Place;
}

/** The counts are those of the view. */
export interface FunctionInfo extends ChangeCount {
  readonly name: string;
  /** How often it changes in the whole trace. */
  readonly changeCount: number;
}

/** Where Graph and Run find the IR of a view. */
export interface Focus extends Place {
  /** Set if a step failed, and the trace is that of the steps before it. */
  readonly stepCount?: number;
}

export interface View {
  /** What is shown: that which was asked for, as far as the trace has it. */
  readonly place: Place;
  readonly focus: Focus;
  /** What to call the place, and the focus: `licm`, `licm on loop %body`. Absent for all steps. */
  readonly title?: string;
  readonly focusTitle?: string;
  /** The function that is shown, or {@link WHOLE_MODULE}. */
  readonly function: string;
  readonly functions: readonly FunctionInfo[];
  /** Set while the passes have run on this function alone. The others then count no changes. */
  readonly isFirstLook: boolean;
  readonly rowCount: number;
  readonly lastLineNumber: number;
  /** The row to scroll to: the spotlight's, or else the first change. */
  readonly anchor: number;
  /** The last row that should be in sight with it: for one rewrite, its last new line. */
  readonly anchorEnd: number;
  readonly isSpotlit: boolean;
  readonly window: RowWindow;
  readonly hasChanges: boolean;
  readonly reasons: Reasons;
  /** Whether the passes of the view have run to their end. */
  readonly isComplete: boolean;
  /** Set if they have, and changed nothing. */
  readonly idle?: Pick<OutlineRow, 'status' | 'why'>;
  /** What a log cannot tell about the change, or where irlab and LLVM part. */
  readonly notes: readonly string[];
}

export function rowDefines(row: Row, id: number): boolean {
  return 'section' in row && [row.before, row.after].some((cell) => cell?.ids.includes(id));
}

/** A value as it is written on one side of a view. */
export interface ValueName {
  readonly side: 'before' | 'after';
  readonly section: string;
  readonly part?: number;
  readonly name: string;
}

export interface HistoryEvent {
  readonly what: 'made' | 'moved' | 'changed' | 'replaced' | 'erased' | 'inlined';
  readonly remark: RemarkView;
  /** What took over its uses, or stands for it where it was inlined. */
  readonly replacement?: Lead;
  /** The callee's value that it is a copy of. */
  readonly original?: Lead;
}

/** A value to go on with. */
export interface Lead {
  readonly name: string;
  readonly id: number;
  /** Set if it is in another function. */
  readonly function?: string;
}

export interface ValueHistory {
  readonly id: number;
  readonly name: string;
  readonly isInInput: boolean;
  readonly events: readonly HistoryEvent[];
  /** What passes said of it when they left it alone. */
  readonly nearMisses?: readonly RemarkView[];
}

/** One line of the list of steps: a whole step, or one of its invocations. */
export interface OutlineRow extends ChangeCount {
  readonly step: number;
  readonly invocation?: number;
  readonly pass: string;
  /** What a log calls the pass; for an uncertain change, all the passes that may have made it. */
  readonly alias?: string;
  /** The header of the loop, or the functions, that it ran on, where the list does not already say. */
  readonly unit?: string;
  /** `uncertain` is a change of which a log cannot tell which pass made it. */
  readonly status:
    | 'changed'
    | 'uncertain'
    | 'idle'
    | 'not run'
    | 'not shown'
    | 'waiting'
    | 'failed';
  /** Why it changed nothing, or did not run. */
  readonly why?: string;
  /** How many instructions there are after it, if there is such a moment. */
  readonly size?: number;
}

/** More steps than this are a list. */
export const MAX_STEPS_IN_STRIP = 5;

/** The steps of one function, or of the whole module, in the order in which they happened. */
export interface Outline {
  /** A name, or {@link WHOLE_MODULE}. */
  readonly function: string;
  /** Unset for a few steps that each have a module after them, which are a strip of buttons. */
  readonly isList: boolean;
  /** In instructions: at the start, and as far as the trace has come. */
  readonly inputSize: number;
  readonly outputSize: number;
  readonly rows: readonly OutlineRow[];
}

/** Whether the list shows the row even while the idle ones are folded. */
export function isEventful({ status }: OutlineRow): boolean {
  return status === 'changed' || status === 'uncertain' || status === 'failed';
}

/** The row that stands for a place, or -1. A step without an invocation finds none of several. */
export function rowAt(rows: readonly OutlineRow[], { step, invocation }: Place): number {
  const own = [...rows.keys()].filter((at) => rows[at].step === step);
  const exact = own.find((at) => rows[at].invocation === invocation);
  if (exact !== undefined) return exact;
  const isWhole = own.length === 1 && (invocation === undefined || !rows[own[0]].invocation);
  return isWhole ? own[0] : -1;
}
