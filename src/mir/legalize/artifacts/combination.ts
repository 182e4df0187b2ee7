import type { Instruction, Register } from '../../instruction';
import type { Context } from '../actions/action';
import { throughCopies } from '../copies';

export interface CombineContext extends Context {
  /** Has everything that reads `old` read `register` instead. */
  replace(old: Register, register: Register): void;
  /** Ends a step that leaves the artifact in place, to be looked at again. */
  progress(reason: string): void;
}

/**
 * Defines or replaces all the results of an artifact by way of what feeds it, and says why that is
 * right. Gives nothing if it cannot.
 */
export type Combination = (cx: CombineContext) => string | undefined;

/** The instruction that an artifact's operand comes from, whatever copies lie between. */
export function feederOf({ sources }: Instruction): Instruction | undefined {
  return throughCopies(sources[0]).definition;
}

export const CASTS: readonly string[] = ['G_TRUNC', 'G_ANYEXT', 'G_ZEXT', 'G_SEXT'];
export const MERGES: readonly string[] = ['G_MERGE_VALUES', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'];
