/** One finished run of one side, with what it did to memory. */
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import { accessedType } from '../core/ir/memory-operations';
import type { Type } from '../core/ir/types';
import { Machine } from '../interpreter/machine';
import type { MemoryObject, Place } from '../interpreter/memory';
import type { Scenario } from '../interpreter/scenario';
import type { Outcome } from '../interpreter/stop';
import { Poison } from '../interpreter/values';

const MAX_BYTES = 16 * 1024 * 1024;

/** The types that each object was accessed as, by offset. */
type Accesses = Map<MemoryObject, Map<number, Type>>;

export class Run {
  readonly machine: Machine;
  readonly outcome: Outcome;
  readonly loads: Accesses = new Map();
  readonly stores: Accesses = new Map();
  /** For each object, the first byte that was accessed in any way and the one after the last. */
  readonly touched = new Map<MemoryObject, [number, number]>();
  /** Whether `memcpy` or the like has read a poison byte. */
  hasCopiedPoison = false;
  /** Whether a load has read bytes of which only some were poison. */
  hasSpreadPoison = false;

  constructor(fn: IRFunction, scenario: Scenario, steps: number) {
    this.machine = new Machine(fn, scenario, {
      limits: { steps, bytes: MAX_BYTES },
      onAccess: (inst, place, size, access) => this.watch(inst, place, size, access),
    });
    this.outcome = this.machine.finish();
  }

  /** Whether it has met anything that was made up, other than its arguments. */
  get hasUsedSurroundings(): boolean {
    const { outside, scenario } = this.machine;
    if (outside.isSeedUsed || outside.events.length > 0) return true;
    return [...this.touched.keys()].some(({ id, kind, isConstant, origin }) => {
      const input = scenario.objects?.[id];
      const isFixed = isConstant && typeof origin === 'object' && !input?.bytes;
      return input && (kind === 'input' || (!isFixed && (input.isShared || input.bytes)));
    });
  }

  private watch(inst: Instruction, { object, offset }: Place, size: number, access: number): void {
    const range = this.touched.get(object);
    if (!range) this.touched.set(object, [offset, offset + size]);
    else [range[0], range[1]] = [Math.min(range[0], offset), Math.max(range[1], offset + size)];
    if (inst.opcode === 'load' || inst.opcode === 'store') {
      const table = inst.opcode === 'load' ? this.loads : this.stores;
      const types = table.get(object) ?? new Map<number, Type>();
      table.set(object, types.set(offset, accessedType(inst)));
    }
    if (access !== Access.read || !object.marks) return;
    let poisoned = 0;
    for (let at = offset; at < offset + size; at++)
      if (object.marks[at] instanceof Poison) poisoned++;
    if (inst.opcode === 'load') this.hasSpreadPoison ||= poisoned > 0 && poisoned < size;
    else this.hasCopiedPoison ||= poisoned > 0;
  }
}
