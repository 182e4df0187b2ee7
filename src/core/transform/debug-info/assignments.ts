/**
 * With assignment tracking, each write to a variable has a `!DIAssignID`, and the `#dbg_assign`
 * records with that ID, its markers, say what the variable becomes.
 */
import { DebugRecord } from '../../ir/debug-record';
import { eraseDebugRecord, setMetadata } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import { addTo } from '../../support/lists';

/** It reads the function when it is first asked, so code without assignment tracking pays nothing. */
export class AssignmentIndex {
  private known: Map<MDNode, (DebugRecord | Instruction)[]> | undefined;

  constructor(private readonly fn: IRFunction) {}

  private get holders(): Map<MDNode, (DebugRecord | Instruction)[]> {
    if (this.known) return this.known;
    this.known = new Map();
    for (const inst of this.fn.instructions) {
      for (const holder of [...inst.debugRecords, inst]) this.add(holder);
    }
    return this.known;
  }

  /** For a new record or write. */
  add(holder: DebugRecord | Instruction): void {
    const id = holder instanceof DebugRecord ? holder.assignId : holder.metadata('DIAssignID');
    if (id && this.known) addTo(this.known, id, holder);
  }

  markersOf(inst: Instruction): DebugRecord[] {
    const id = inst.metadata('DIAssignID');
    const holders = (id && this.holders.get(id)) ?? [];
    return holders.filter((holder) => holder instanceof DebugRecord).filter(({ owner }) => owner);
  }

  /** For a write that does the work of several: they and their markers all get one ID. */
  merge(write: Instruction, replaced: readonly Instruction[]): void {
    const ids = new Set(replaced.flatMap((inst) => inst.metadata('DIAssignID') ?? []));
    const [kept, ...others] = ids;
    for (const holder of others.flatMap((id) => this.holders.get(id) ?? []))
      this.relabel(holder, kept);
    if (ids.size > 0) this.relabel(write, kept);
  }

  private relabel(holder: DebugRecord | Instruction, id: MDNode): void {
    if (!(holder instanceof DebugRecord)) {
      if (holder.parent) setMetadata(holder, 'DIAssignID', id);
      return this.add(holder);
    }
    const { contents } = holder;
    if (!holder.owner || !contents.assignment) return;
    const record = new DebugRecord('assign', {
      ...contents,
      assignment: { ...contents.assignment, id },
    });
    eraseDebugRecord(holder, record);
    this.add(record);
  }
}
