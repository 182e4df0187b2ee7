/** The plain data of a hunt: what is asked for, what workers are sent, and what comes back. */
import type { Finding } from '../check/verdict';
import type { Chunk, Fault, Outcome, Plan, Snapshot } from '../reduce/protocol';

/** The kinds of module that the generator makes. Links and commands hold these names. */
export const PROFILE_SUMMARIES = {
  arithmetic: 'Arithmetic with flags',
  shared: 'Shared subexpressions',
  minmax: 'Min/max chains',
  diamonds: 'Diamonds with similar arms',
  switches: 'Switches',
  loops: 'Loops',
  memory: 'Variables, structs and copies',
  calls: 'Calls and recursion',
  vectors: 'Vectors',
  floats: 'Floats with fast-math flags',
  counters: 'Counted loops, fills and copies',
  ranges: 'Tests that bear on each other',
  copies: 'Chains of memcpy and memset',
  program: 'Internal functions and variables',
  exceptions: 'Invokes and landing pads',
  atomics: 'Atomic and volatile accesses',
  metadata: 'Accesses with !tbaa and !range',
  mixed: 'Integers, memory and calls together',
} as const;

export type ProfileName = keyof typeof PROFILE_SUMMARIES;
export const PROFILE_NAMES = Object.keys(PROFILE_SUMMARIES) as ProfileName[];

export const HIGHEST_SEED = 2 ** 32 - 1;
export const USUAL_COUNT = 1000;
/** How long a pipeline may take on one module, unless the user says otherwise. */
export const USUAL_SECONDS = 3;

/** All that a worker needs in order to try seeds. */
export interface HuntPlan {
  readonly pipeline: string;
  /** The flags of `opt` that go with the pipeline. */
  readonly flags: readonly string[];
  /** The files of the user's own passes. */
  readonly plugins?: Plan['plugins'];
  /** Absent for all of them in turn. */
  readonly profile?: ProfileName;
  /** A module to mutate, in place of generating. */
  readonly original?: string;
}

/** What went wrong with one module. */
export interface Symptom {
  /** A `hang` ran out of fuel. A `timeout` had to be stopped from outside. */
  readonly kind: 'counterexample' | 'crash' | 'invalid' | 'hang' | 'timeout';
  /** The same for modules that fail for the same reason, as far as that can be told. */
  readonly cause: string;
  readonly message: string;
  /** The last rewrites of a hang, the stack of a crash, or what the verifier found. */
  readonly details: readonly string[];
  /** For a counterexample, what the checker says. */
  readonly finding?: Finding;
}

export function timeoutAfter(seconds: number): Symptom {
  const message = `the pipeline was still running after ${seconds} s`;
  return { kind: 'timeout', cause: 'timeout', message, details: [] };
}

export interface Examination {
  readonly isChanged: boolean;
  /** On how many inputs a function was defined, and was compared with what became of it. */
  readonly inputs: number;
  readonly symptom?: Symptom;
}

/** How closely to look at what the pipeline makes of a module. */
export interface Scrutiny {
  readonly testing: 'none' | 'brief' | 'quick' | 'thorough';
  /** Decides which inputs are tried. */
  readonly seed: number;
  readonly seconds: number;
}

/**
 * Does the work of a hunt, perhaps in another thread. No call depends on an earlier one, so a
 * hunter that has to be ended can be replaced at any moment.
 */
export interface Hunter {
  moduleOf(seed: number): Promise<Snapshot>;
  /** Gives nothing if the text cannot be read by whoever runs the pipeline. */
  examine(snapshot: Snapshot, scrutiny: Scrutiny): Promise<Examination | undefined>;
  /** The ways to make a module smaller, in order. The next two are as in the reducer's `Tester`. */
  deltas(): Promise<string[]>;
  count(baseline: Snapshot, delta: string): Promise<number | Fault>;
  /** Makes a candidate, and calls any valid one interesting. */
  candidate(baseline: Snapshot, delta: string, chunks: readonly Chunk[]): Promise<Outcome>;
}

/** The modules that fail for one reason, and the smallest form of the first of them. */
export interface Catch {
  readonly seed: number;
  readonly modules: number;
  /** How many lines the module of that seed has. */
  readonly originalLines: number;
  readonly snapshot: Snapshot;
  /** What goes wrong with that snapshot. */
  readonly symptom: Symptom;
  readonly isReduced: boolean;
}

export interface HuntReport {
  readonly tried: number;
  readonly changed: number;
  readonly inputs: number;
  /** Modules that an outside program could not read, or whose testing took too long. */
  readonly skipped: number;
  /** Of the time that it has taken, the part that went to trying seeds. */
  readonly seconds: number;
  readonly catches: readonly Catch[];
  /** Why it has stopped before the last seed, if it has. */
  readonly cutShort?: string;
}

export function modulesPerSecond({ tried, seconds }: HuntReport): number {
  return seconds > 0 ? Math.round(tried / seconds) : 0;
}
