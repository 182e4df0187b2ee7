/** The plain data that the Run tab and its worker exchange. */
import type { ObjectView, OutcomeView, Snapshot } from '../../interpreter/inspect';
import type { Scenario } from '../../interpreter/scenario';
import type { Command, Focus } from '../engine/protocol';

export type { ObjectView, OutcomeView, Scenario, Snapshot };

/** One of the things to run: a function as it is at some point of the pipeline. */
export interface SideSetup {
  readonly label: string;
  /** `@name`. Absent to take `@main`, or else the first function. */
  readonly function?: string;
  /** Absent for the input. */
  readonly at?: { readonly side: 'before' | 'after'; readonly focus: Focus };
  /** In place of the typed arguments: a counterexample's. */
  readonly scenario?: Scenario;
  /** In place of the user's text: the second module of a comparison. */
  readonly source?: string;
}

export interface RunSetup extends Command {
  readonly source: string;
  readonly sides: readonly SideSetup[];
  readonly args: readonly string[];
  /** The words after the program's name, quoted as in a shell. */
  readonly argv: string;
  readonly stdin: string;
  readonly maxSteps: number;
}

export interface Parameter {
  readonly name: string;
  readonly type: string;
  readonly placeholder: string;
}

export interface SideResult {
  readonly label: string;
  readonly outcome: OutcomeView;
  /** The line of the user's text where the run ended, if that instruction came from there. */
  readonly line?: number;
  readonly output: string;
  readonly steps: number;
  readonly countsByOpcode: Readonly<Record<string, number>>;
  /** The functions and variables whose results or contents were made up. */
  readonly madeUp: readonly string[];
}

export interface RunReport {
  readonly function?: string;
  readonly parameters: readonly Parameter[];
  /** Whether it is a `main` with `argc` and `argv`. */
  readonly takesCommandLine?: boolean;
  /** Whether the module mentions standard input, or a function that reads it. */
  readonly readsInput?: boolean;
  /** Those of the first sides, as far as they could be run. */
  readonly results: readonly SideResult[];
  /** Why the next side could not. */
  readonly error?: string;
}

export type Move =
  | 'start'
  | 'back-to-breakpoint'
  | 'back'
  | 'step'
  | 'over'
  | 'continue'
  | 'end'
  | 'stay';

export interface CodeLine {
  readonly text: string;
  /** Which of the function's instructions starts on this line. */
  readonly index?: number;
  /** Its latest value in this call; on the `define` line, the arguments. */
  readonly value?: string;
  /** Why that value is poison. */
  readonly poison?: string;
  /** How often it has run so far. */
  readonly count?: number;
  /** The line of the source program that it came from. */
  readonly sourceLine?: number;
  readonly isCurrent: boolean;
}

/** An instruction, by its place in its function as that was when the breakpoint was set. */
export interface Breakpoint {
  readonly function: string;
  readonly listing: readonly string[];
  readonly index: number;
}

export interface DebugState {
  readonly snapshot: Snapshot;
  /** The code of the chosen frame. */
  readonly lines: readonly CodeLine[];
  /** With the index of one of those lines, this makes a breakpoint. */
  readonly shown: Omit<Breakpoint, 'index'>;
  /** Where each breakpoint of the request now is in its function, if it is there. */
  readonly indexes: readonly (number | undefined)[];
}

export interface DebugRequest {
  readonly side: number;
  readonly move: Move;
  readonly breakpoints: readonly Breakpoint[];
  /** 0 for the innermost call. */
  readonly frame: number;
}

export interface DebuggerApi {
  /** Runs each side to its end. The debugger then stands at the end of each. */
  run(setup: RunSetup): RunReport;
  debug(request: DebugRequest): DebugState | undefined;
}
