/** One run of one pass on one unit. A pipeline's run is a stream of these. */
import type { Loop } from '../core/analysis/loops';
import type { IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import type { LogLine, Pass } from '../passes/pass';
import type { Remark } from './remarks';
import type { Step } from './tree';

export type Unit =
  | { readonly kind: 'module' }
  | { readonly kind: 'scc'; readonly functions: readonly IRFunction[] }
  | { readonly kind: 'function'; readonly fn: IRFunction }
  | { readonly kind: 'loop'; readonly fn: IRFunction; readonly loop: Loop };

export interface Failure {
  readonly kind: 'hang' | 'crash' | 'invalid';
  /** Names the pass and the function. */
  readonly message: string;
  /** The last rewrites of a hang, the stack of a crash, or what the verifier found. */
  readonly details: readonly string[];
  /** Whether irlab declines the input, so that this is no bug either. */
  readonly isRefusal?: boolean;
  /** Whether the pass is a user's own, so that this is no bug in irlab. */
  readonly isInUserCode?: boolean;
  /** Where in the user's file it was, if that is known. */
  readonly line?: number;
}

/** What is known of an invocation before it runs. */
export interface Call {
  /** Its place in the stream, counted from 1. */
  readonly number: number;
  readonly step: Step;
  /** The step's own, or the `loop-simplify` or `lcssa` that runs ahead of a loop pass. */
  readonly pass: Pass;
  readonly unit: Unit;
  /** The number that `-opt-bisect-limit` gives it, if it gives one. */
  readonly bisectNumber: number | undefined;
  /** Why the pass does not run. */
  readonly skipped: 'optnone' | 'disabled' | 'past the limit' | 'omitted' | undefined;
}

/**
 * What an invocation did, once the IR has been verified. A loop pass that is alone in its adaptor
 * makes one change for each function, so that many loops do not cost a look at the function each.
 */
export interface Change {
  /** The first invocation that made a rewrite. */
  readonly first: Call;
  /** The pass that answers for it. */
  readonly pass: Pass;
  /** The functions and variables that were edited, made or erased. */
  readonly edited: readonly GlobalValue[];
  /** How many rewrites the step had made before, on all units, and how many it made here. */
  readonly rewritesBefore: number;
  readonly rewriteCount: number;
}

export interface Invocation extends Call {
  readonly remarks: readonly Remark[];
  readonly logs: readonly LogLine[];
  readonly hasRewritten: boolean;
  readonly change: Change | undefined;
  /** After a failure the module may be half rewritten, and the stream ends. */
  readonly failure: Failure | undefined;
}
