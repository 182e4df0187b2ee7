/**
 * Memory is blocks and offsets, after Alive2 (Lopes et al., PLDI 2021; Lee et al., CAV 2021). Each
 * object that the function names or makes is a region with a history of its own. All that it only
 * has pointers to is one more region, `outside`, in which two pointers alias if their addresses
 * overlap. That allows more than any real memory does, so what is proved holds of the real one.
 */
import type { GlobalValue } from '../../../core/ir/globals';
import { concat } from '../terms/bits';
import { constant, node, Trait, type Term } from '../terms/term';

export interface Region {
  /** Equal for objects that are the same on both sides. */
  readonly id: number;
  /**
   * `exclusive` is what a `noalias` argument or result points to. `fixed` is never written: a constant, a
   * function, or the empty object at null.
   */
  readonly kind: 'outside' | 'exclusive' | 'global' | 'fixed' | 'stack' | 'heap';
  readonly space: number;
  readonly base: Term;
  readonly size: Term;
  readonly align: number;
  readonly global?: GlobalValue;
  /** How many objects its side had made before it. */
  readonly birth?: number;
  /** For the object of a call's `noalias` result, which nobody else knows of until it escapes. */
  readonly isFresh?: boolean;
  /** What may free a heap object. */
  readonly family?: string;
}

export const OBJECT_WIDTH = 16;
export const NULL_ID = 0;

export function isLocal({ kind }: Region): boolean {
  return kind === 'stack' || kind === 'heap';
}

/** An address that is plainly aligned, and plainly not null unless it may be. */
export function baseAddress(id: number, align: number, width: number, mayBeNull: boolean): Term {
  const zeros = Math.min(Math.log2(align), width - 1);
  const high = node('unknown', width - zeros, [], 0n, `base ${id}`, mayBeNull ? 0 : Trait.nonzero);
  return zeros === 0 ? high : concat([high, constant(0, zeros)]);
}

/** A region that has no bounds of its own. */
export function openRegion(id: number, kind: 'outside' | 'exclusive', space = 0): Region {
  return { id, kind, space, base: constant(0, 1), size: constant(0, 1), align: 1 };
}

/** Whether any code at all may have a pointer into it. */
export function isShared({ kind }: Region): boolean {
  return kind === 'outside' || kind === 'global';
}
