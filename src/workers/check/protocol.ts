/** The plain data that the page exchanges with the worker that checks, and with Z3's. */
import type { ProofLimits } from '../../check/proof/limits';
import type { RuleReview } from '../../check/rules/review';
import type { Solver } from '../../check/solver';
import type { Counterexample, Fact, Finding, Side, Verdict } from '../../check/verdict';
import type { Command, NextChange } from '../engine/protocol';

export type { Counterexample, Fact, Finding, ProofLimits, RuleReview, Side, Solver, Verdict };
export { harder, HIGHEST_LIMITS, USUAL_LIMITS } from '../../check/proof/limits';
export type { ByteView, Moment, ObjectPicture } from '../../check/verdict';
export { exampleIn, isSettled, worstFirst } from '../../check/verdict';

/** What the text is compared with: each step's result, its own `@tgt`, or another module. */
export type CheckSubject =
  | ({ readonly kind: 'steps' } & Command)
  | { readonly kind: 'pairs' }
  | { readonly kind: 'module'; readonly after: string };

export interface CheckRequest {
  readonly source: string;
  readonly subject: CheckSubject;
  /** The usual ones, if left out. */
  readonly limits?: ProofLimits;
  /** Says that only the limits differ from the request before, whose settled verdicts then stand. */
  readonly isRetry?: boolean;
}

export type CheckEvent =
  /** Work on this function has begun. */
  | { readonly kind: 'checking'; readonly name: string }
  | { readonly kind: 'finding'; readonly finding: Finding }
  /** How much has been checked, from 0 to 1. */
  | { readonly kind: 'progress'; readonly share: number }
  /** Always the last. `error` says what cut the check short. */
  | { readonly kind: 'done'; readonly error?: string };

/** Asks the engine for the first change after an invocation. */
export type ChangeSource = (invocation: number) => Promise<NextChange>;

export interface CheckApi {
  /** Supersedes the job before it. Without a solver it only tests, and briefly. */
  check(
    request: CheckRequest,
    emit: (event: CheckEvent) => void,
    changeAfter: ChangeSource,
    solve?: Solver,
  ): Promise<void>;
  reviewRule(text: string, solve: Solver): Promise<RuleReview>;
}

export interface SolverApi {
  readonly solve: Solver;
}
