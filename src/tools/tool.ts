/** What a tool is: a function of its arguments and of a host that has files and streams. */
import type { Solver } from '../check/solver';
import type { CheckReport } from '../filecheck/report';
import type { HuntPlan } from '../fuzz/protocol';
import type { StartedHunter } from '../fuzz/watchdog';
import type { Plan, Tester } from '../reduce/protocol';
import type { Arguments, OptionSpec } from './arguments';
import type { RunProgram } from './llvm/protocol';
import type { Pass } from '../passes/pass';
import type { PluginFile } from '../plugin/protocol';

export interface Host {
  readStdin(): Promise<string>;
  /** As many bytes as have arrived on standard input, once there are some. None at its end. */
  readSomeStdin?(): Promise<string>;
  /** Throws {@link ToolError} if the file cannot be read. */
  readFile(path: string): Promise<string>;
  /** A failure or an interruption leaves the old text whole. */
  writeFile(path: string, text: string): Promise<void>;
  /** The files in a folder and below it, by their paths from it. Nothing, if it is no folder. */
  filesIn(path: string): Promise<string[] | undefined>;
  stdout(text: string): void;
  stderr(text: string): void;
  /** Runs Z3. A host without it can test a transformation, but not prove one. */
  readonly solve?: Solver;
  /** Runs plugins, with all the rights of the program that runs irlab. The site has no such thing. */
  readonly loadPlugins?: (files: readonly PluginFile[]) => Promise<Pass[]>;
  /** Hears what FileCheck found, for a host that shows more than its messages. */
  checked?(run: CheckRun): void;
  /** Shows a line of progress, which the next line or any other output replaces. */
  status?(line: string): void;
  /** Runs an outside program, such as a real `opt`. */
  readonly runProgram?: RunProgram;
  /** Starts threads that judge candidates for the reducer. */
  startTesters?(plan: Plan, count: number): Promise<Testers>;
  /** Starts a thread that hunts for the fuzzer. */
  startHunter?(plan: HuntPlan): StartedHunter;
  /** Hears that a tool stopped for want of a feature, which the exit status does not tell. */
  lacks?(error: Unsupported): void;
}

export interface Testers {
  readonly testers: Tester[];
  stop(): Promise<void>;
}

export interface CheckRun {
  readonly checkPath: string;
  readonly input: string;
  readonly report: CheckReport;
}

export interface Tool {
  readonly name: string;
  readonly summary: string;
  /** What follows the name in the usage line. */
  readonly usage: string;
  readonly options: readonly OptionSpec[];
  /** Whether the words after its input file are for that program, even those with a dash. */
  readonly passesOnArguments?: boolean;
  /** Turns spellings that only this tool allows into the usual ones. */
  readonly respell?: (words: readonly string[]) => string[];
  /** More text for the end of `--help`. */
  readonly epilogue?: string;
  /** Gives the exit status. */
  run(args: Arguments, host: Host): Promise<number>;
}

export const Status = { success: 0, badInput: 1, bugInIrlab: 70 } as const;

/** Ends a tool with a message about its command line or its input. */
export class ToolError extends Error {
  constructor(
    message: string,
    readonly status: number = Status.badInput,
  ) {
    super(message);
  }
}

/** The command asks for what irlab does not have. A RUN line that meets this is never a pass. */
export class Unsupported extends ToolError {}

/** By name. A tool is loaded when it is asked for, so that none waits for the others' code. */
export type ToolTable = Readonly<Record<string, () => Promise<Tool>>>;
