/** One finished run of one side, with what it did to memory. */
import { isTaggedConstant } from '../core/analysis/alias/tags';
import { TRUE } from '../core/ir/constants';
import type { IRFunction } from '../core/ir/function';
import { intrinsicOf, type Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import { accessedType } from '../core/ir/memory-operations';
import type { Type } from '../core/ir/types';
import { Machine } from '../interpreter/machine';
import type { MemoryObject, Place } from '../interpreter/memory';
import type { Scenario } from '../interpreter/scenario';
import type { Outcome } from '../interpreter/stop';

const MAX_BYTES = 16 * 1024 * 1024;

/** The types that each object was accessed as, by offset. */
type Accesses = Map<MemoryObject, Map<number, Type>>;

/** Who last touched a byte, by what its metadata says of aliasing. */
interface Claim {
  readonly key: string;
  readonly hasWritten: boolean;
}

export class Run {
  readonly machine: Machine;
  readonly outcome: Outcome;
  readonly loads: Accesses = new Map();
  readonly stores: Accesses = new Map();
  private readonly claims = new Map<MemoryObject, Map<number, Claim>>();

  constructor(fn: IRFunction, scenario: Scenario, steps: number) {
    this.machine = new Machine(fn, scenario, {
      limits: { steps, bytes: MAX_BYTES },
      onAccess: (inst, place, size, access) => this.watch(inst, place, size, access),
    });
    if (fn.attributes.fn.string('no-signed-zeros-fp-math') === 'true') {
      this.machine.approximate('the sign of a zero, which the function says does not matter');
    }
    this.outcome = this.machine.finish();
  }

  private watch(inst: Instruction, place: Place, size: number, access: number): void {
    const { object, offset } = place;
    if (inst.opcode === 'load' || inst.opcode === 'store') {
      const table = inst.opcode === 'load' ? this.loads : this.stores;
      const type = accessedType(inst);
      table.set(object, (table.get(object) ?? new Map<number, Type>()).set(offset, type));
    }
    if (intrinsicOf(inst)?.startsWith('llvm.mem') && inst.operands[3] === TRUE) {
      this.machine.approximate('which accesses a volatile copy or fill is made of');
    }
    if (inst.attachments.length === 0) return;
    for (const kind of ['invariant.load', 'invariant.group']) {
      if (inst.metadata(kind)) this.machine.approximate(`the promise of !${kind}`);
    }
    if (isTaggedConstant(inst)) this.machine.approximate('the promise of a constant !tbaa tag');
    const key = aliasingKey(inst);
    if (key === '' || this.machine.approximation) return;
    // Accesses that overlap although their metadata differs may be undefined behaviour.
    const claims = this.claims.get(object) ?? new Map<number, Claim>();
    this.claims.set(object, claims);
    const writes = (access & Access.write) !== 0;
    for (let at = offset; at < offset + size; at++) {
      const earlier = claims.get(at);
      const isMixed = earlier !== undefined && earlier.key !== key;
      const hasWritten = writes || earlier?.hasWritten === true;
      if (isMixed && hasWritten) this.machine.approximate('what metadata promises of aliasing');
      claims.set(at, { key: isMixed ? 'several' : key, hasWritten });
    }
  }
}

function aliasingKey(inst: Instruction): string {
  const nodes = ['tbaa', 'alias.scope', 'noalias'].map((kind) => inst.metadata(kind));
  return nodes.some(Boolean) ? nodes.map((node) => node?.id).join() : '';
}
