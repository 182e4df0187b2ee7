/** What is known of the number of times that a loop goes round before it leaves. */
import type { Loop } from '../../loops';
import type { Expression } from '../expressions';
import { buildSequentialMinimum } from '../extrema';
import type { ScalarEvolution } from '../index';

export interface Count {
  readonly exact?: Expression | undefined;
  /** An upper bound that is a number. */
  readonly constantMax?: bigint | undefined;
  /** The best upper bound, which may depend on values. */
  readonly symbolicMax?: Expression | undefined;
  /** Whether the count is `constantMax` or else zero. */
  readonly isMaxOrZero?: boolean | undefined;
}

export const UNKNOWN: Count = {};

export interface Exit {
  readonly loop: Loop;
  /** With no other way out, what would keep this test from ever leaving cannot happen. */
  readonly isOnly: boolean;
}

export function exactly(se: ScalarEvolution, count: Expression, bound?: bigint): Count {
  const constantMax = count.constant ?? bound ?? se.bounds(count, 'unsigned')[1];
  const exact = constantMax === 0n ? se.constant(0n, count.width) : count;
  return { exact, constantMax, symbolicMax: exact };
}

export function atMost(se: ScalarEvolution, bound: bigint, width: number): Count {
  const symbolicMax = se.constant(bound, width);
  return bound === 0n ? exactly(se, symbolicMax) : { constantMax: bound, symbolicMax };
}

/** The least of some counts. A later one may be poison when an earlier test has already left. */
export function earliest(
  se: ScalarEvolution,
  counts: readonly Expression[],
  isSequential = true,
): Expression | undefined {
  if (counts.length === 0) return undefined;
  const width = Math.max(...counts.map((count) => count.width));
  const widened = counts.map((count) => se.resize('unsigned', count, width));
  return isSequential ? buildSequentialMinimum(se, widened) : se.extremum('umin', widened);
}
