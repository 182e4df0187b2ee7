/** The plain data of running a real build of LLVM, from the command line or from the page. */
import type { Finding } from '../../check/verdict';

export interface ProgramJob {
  /** The program and its arguments. */
  readonly command: readonly string[];
  readonly input: string;
  readonly seconds: number;
  /** Whether the input is a file whose name comes last, instead of standard input. */
  readonly takesFile?: boolean;
}

export interface ProgramResult {
  /** The exit status, the name of a signal, `timeout`, or `flood` for too much output. */
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

export type RunProgram = (job: ProgramJob) => Promise<ProgramResult>;

/** The programs of one build, each with the arguments that it always gets. */
export interface Programs {
  readonly opt?: readonly string[];
  readonly llc?: readonly string[];
  /** How long one run may take. Absent for a limit that grows with the input. */
  readonly seconds?: number;
}

/** What one invocation of a pass got wrong. */
export interface Fault {
  readonly kind: 'counterexample' | 'crash' | 'hang' | 'invalid';
  /** Its name in `-passes=`, or else its class. Empty if the program did not say. */
  readonly pass: string;
  /** The function, with its `@`. */
  readonly name?: string;
  /** As `-print-pass-numbers` counts. */
  readonly number?: number;
  /** Equal for faults that look like one bug: the pass, and its assertion or top stack frame. */
  readonly cause: string;
  /** The assertion or the verifier's complaint, and the top of the stack. */
  readonly details: readonly string[];
  readonly finding?: Finding;
}

const VERBS = {
  counterexample: 'miscompiles',
  crash: 'crashes on',
  hang: 'hangs on',
  invalid: 'makes invalid IR of',
};

/** `gvn miscompiles @f`. */
export function sentenceOfFault({ kind, pass, name }: Fault): string {
  return `${pass || 'LLVM'} ${VERBS[kind]} ${name ?? 'the module'}`;
}

/** A pipeline as the steps of a trace. */
export interface Dumps {
  /** As far as it got. */
  readonly log: string;
  /** The last thing that happened, if the pipeline did not finish. */
  readonly fault?: Fault;
}

/** All that a report of a bug says. */
export interface Evidence {
  /** What the program says of itself. */
  readonly version: string;
  readonly tool: 'opt' | 'llc';
  /** Its arguments, without the input's name. */
  readonly words: readonly string[];
  readonly pipeline: string;
  readonly input: string;
  readonly output?: string;
  readonly fault: Fault;
  /** The counterexample, or else the details of the fault. */
  readonly lines: readonly string[];
}

/** Where `irlab serve` takes jobs, below the site's own address. */
export const ENDPOINT = 'llvm';

/** A build that the server offers. */
export interface ServedBuild {
  readonly label: string;
  /** The words that stand for its programs. The page never names a path. */
  readonly programs: Programs;
  /** The arguments that the server adds, for a command that others can run. */
  readonly optArguments: readonly string[];
}
