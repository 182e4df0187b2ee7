/** What the traces of one input share, and what of that outlasts an edit to one function. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { present } from '../core/support/invariant';
import { lazy } from '../core/support/lazy';
import { ModuleLister } from '../diff/module-listing';
import { writerById } from '../diff/piece';
import { GlobalSnapshot, snapshotsOf, type ModuleSnapshot } from '../diff/snapshot';
import type { Results } from './turns/turn';

export class Groundwork {
  snapshots: readonly ModuleSnapshot[];
  /** Of the last pipeline of function passes that came to its end. */
  kept: Results | undefined;
  /** The name of the function that was last read again. */
  edited: string | undefined;
  /** The numbers that the input's nodes and attribute groups have. An edit leaves them as they are. */
  readonly slots = lazy(() => new ModuleLister(() => this.snapshots).slots());
  private readonly byId = new Map<number, GlobalSnapshot>();

  constructor(readonly module: Module) {
    this.snapshots = snapshotsOf(module);
    for (const part of this.snapshots) if (part.kind !== 'frame') this.byId.set(part.id, part);
  }

  snapshotOf({ id }: Pick<IRFunction, 'id'>): GlobalSnapshot {
    return present(this.byId.get(id), 'a function of the input');
  }

  /** The function has been read again. */
  replace(fn: IRFunction): void {
    const old = this.snapshotOf(fn);
    const snapshot = new GlobalSnapshot(fn, old, writerById(this.module));
    this.snapshots = this.snapshots.with(this.snapshots.indexOf(old), snapshot);
    this.byId.set(fn.id, snapshot);
    this.edited = snapshot.name;
  }
}
