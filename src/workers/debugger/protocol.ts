/** The plain data that the Run tab and its worker exchange. */
import type { ObjectView, OutcomeView, Snapshot } from '../../interpreter/inspect';
import type { Scenario } from '../../interpreter/scenario';
import type { Command } from '../engine/protocol';

export type { ObjectView, OutcomeView, Scenario, Snapshot };

/** One of the things to run: a function as it is after some of the pipeline's steps. */
export interface SideSetup {
  readonly label: string;
  /** `@name`. Absent to take `@main`, or else the first function. */
  readonly function?: string;
  readonly stepCount: number;
  /** In place of the typed arguments: a counterexample's. */
  readonly scenario?: Scenario;
  /** In place of the user's text: the second module of a comparison. */
  readonly source?: string;
}

export interface RunSetup extends Command {
  readonly source: string;
  readonly sides: readonly SideSetup[];
  readonly args: readonly string[];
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
  /** Whether it called functions that are only declared, whose results were made up. */
  readonly calledOutside: boolean;
}

export interface RunReport {
  readonly function?: string;
  readonly parameters: readonly Parameter[];
  readonly results: readonly SideResult[];
  /** Why there are no results. */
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
  /** Names the instruction that starts on this line, for a breakpoint. */
  readonly place?: string;
  /** Its latest value in this call; on the `define` line, the arguments. */
  readonly value?: string;
  /** Why that value is poison. */
  readonly poison?: string;
  /** How often it has run so far. */
  readonly count?: number;
  readonly isCurrent: boolean;
}

export interface DebugState {
  readonly snapshot: Snapshot;
  /** The code of the chosen frame. */
  readonly lines: readonly CodeLine[];
}

export interface DebugRequest {
  readonly side: number;
  readonly move: Move;
  readonly breakpoints: readonly string[];
  /** 0 for the innermost call. */
  readonly frame: number;
}

export interface DebuggerApi {
  /** Runs each side to its end. The debugger then stands at the end of each. */
  run(setup: RunSetup): RunReport;
  debug(request: DebugRequest): DebugState | undefined;
}
