/** The words in which alias questions are answered, and what each analysis of the stack offers. */
import type { IRFunction } from '../../ir/function';
import type { CallLike } from '../../ir/instruction';
import type { MemoryEffects } from '../../ir/memory-effects';
import type { MemoryLocation } from './location';

/** `must` is for two that start at one address, and `partial` for others that surely overlap. */
export type Overlap = 'no' | 'may' | 'partial' | 'must';

export interface AliasResult {
  readonly kind: Overlap;
  /** Where one lies wholly within the other: how many bytes after the first the second starts. */
  readonly offset?: bigint;
}

export const NO_ALIAS: AliasResult = { kind: 'no' };
export const MAY_ALIAS: AliasResult = { kind: 'may' };
export const PARTIAL_ALIAS: AliasResult = { kind: 'partial' };
export const MUST_ALIAS: AliasResult = { kind: 'must' };

/** The answer to the same question with its two locations exchanged. */
export function mirrored(result: AliasResult): AliasResult {
  return result.offset ? { kind: result.kind, offset: -result.offset } : result;
}

/** The whole stack, as one of its analyses sees it. */
export interface AliasStack {
  readonly fn: IRFunction;
  readonly asksCapturedBefore: boolean;
  alias(a: MemoryLocation, b: MemoryLocation): AliasResult;
  effectsOf(call: CallLike): MemoryEffects;
  mayBeErrno(location: MemoryLocation): boolean;
}

/**
 * One analysis. It leaves out the questions that it can never answer. An access, or mod/ref, is
 * bits of `Access`, and what the analyses say of one is intersected.
 */
export interface AliasProvider {
  alias?(a: MemoryLocation, b: MemoryLocation, stack: AliasStack): AliasResult;
  /** Which kinds of access to the location can matter: none, if it never changes. */
  accessMask?(location: MemoryLocation, stack: AliasStack): number;
  mayBeErrno?(location: MemoryLocation, stack: AliasStack): boolean;
  effectsOf?(call: CallLike): MemoryEffects;
  accessThrough?(call: CallLike, index: number): number;
  accessByCall?(call: CallLike, location: MemoryLocation, stack: AliasStack): number;
  /** What `call` may do to the memory that `other` touches. */
  accessBetweenCalls?(call: CallLike, other: CallLike, stack: AliasStack): number;
}
