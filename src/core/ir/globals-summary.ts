/**
 * What `require<globals-aa>` found out about a module. As in `opt`, it is not worked out again when
 * the code changes, so it cannot be derived from the IR and is kept with it. It names values by
 * their ids, so a clone can share it.
 */
import type { Module } from './module';
import { writable } from './writable';

/** What a function may do, counting all that it calls. A set of variables is a mask of their bits. */
export interface Footprint {
  /** Bits of `Access`, for any memory at all. */
  readonly access: number;
  readonly reads: bigint;
  readonly writes: bigint;
}

export interface GlobalsSummary {
  /** The internal globals whose addresses never escape, each with its bit. */
  readonly confined: ReadonlyMap<number, bigint>;
  /** A function that may call something unknown has none. */
  readonly footprints: ReadonlyMap<number, Footprint>;
  /** The variables that hold the only pointers to some allocations. */
  readonly owners: ReadonlySet<number>;
  /** The owner of each of those allocations. */
  readonly allocations: ReadonlyMap<number, number>;
  /** Whether the address of no internal function escapes. */
  readonly knowsAllCallers: boolean;
}

/** It changes no IR, but makes stale whatever rests on alias analysis. */
export function setGlobalsSummary(module: Module, summary: GlobalsSummary | undefined): void {
  if (summary === module.globalsSummary) return;
  writable(module).globalsSummary = summary;
  writable(module).version += 1;
  writable(module).declarationsVersion += 1;
}
