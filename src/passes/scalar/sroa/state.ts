/** The slots that are still to be looked at, and what becomes of replaced instructions. */
import { poison, undef } from '../../../core/ir/constants';
import { debugUsers } from '../../../core/ir/debug-record';
import { erase, eraseDebugRecord, replaceAllUses, setUse } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Alloca, type Instruction } from '../../../core/ir/instruction';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { Worklist } from '../../../core/support/worklist';
import type { DataLayout } from '../../../core/target/data-layout';
import { isTriviallyDead } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { Assignments } from './assignments';
import type { SlotUses } from './slices';

export interface Options {
  readonly modifyCfg: boolean;
}

export class State {
  readonly layout: DataLayout;
  readonly mayAddBranches: boolean;
  readonly waiting = new Worklist<Alloca>();
  readonly promotable = new Set<Alloca>();
  /** Slots whose address is kept in a slot that is about to become a value. */
  readonly afterPromotion: Alloca[] = [];
  readonly assignments: Assignments;
  private readonly discarded = new Worklist<Instruction>();

  constructor(
    fn: IRFunction,
    readonly cx: PassContext<Options>,
  ) {
    this.assignments = new Assignments(fn);
    this.layout = fn.module.layout;
    this.mayAddBranches = cx.options.modifyCfg;
  }

  /** The accesses through this pointer have changed, so its slot may split in a new way. */
  revisit(pointer: Value): void {
    const slot = slotBehind(pointer);
    if (slot?.block.isEntry) this.waiting.add(slot);
  }

  /** The instruction stays until {@link sweep}, since other pieces may still need to read it. */
  discard(inst: Instruction): void {
    this.discarded.add(inst);
  }

  isDiscarded(inst: Instruction): boolean {
    return this.discarded.has(inst);
  }

  discardIfUnused(value: Value): void {
    if (isInstruction(value) && isTriviallyDead(value)) this.discard(value);
  }

  sweep(): void {
    for (const inst of this.discarded) {
      if (!inst.parent) continue;
      const { operands } = inst;
      if (inst.opcode === 'alloca') {
        for (const record of debugUsers(inst)) eraseDebugRecord(record);
      }
      if (inst.hasUses || inst.metadataUses) replaceAllUses(inst, undef(inst.type));
      erase(inst);
      for (const operand of operands) this.discardIfUnused(operand);
    }
  }

  removePointlessUses(alloca: Alloca, { deadUsers, deadOperands }: SlotUses): void {
    const users = [...deadUsers, ...deadOperands.map(({ user }) => user)];
    this.cx.rewrite(why`Nothing inside ${alloca} is read or changed through ${users}`, () => {
      for (const user of deadUsers) {
        if (user.hasUses) replaceAllUses(user, poison(user.type));
        this.discard(user);
      }
      for (const use of deadOperands) {
        const { value } = use;
        setUse(use, poison(value.type));
        this.discardIfUnused(value);
      }
      this.sweep();
    });
  }
}

/** The alloca that a pointer is inside, if casts and `inbounds` steps lead to one. */
export function slotBehind(pointer: Value): Alloca | undefined {
  if (pointer.type.kind !== 'pointer' || pointer.kind !== 'instruction') return undefined;
  // Code that never runs can compute a pointer from itself.
  const chain = new Set<Value>([pointer]);
  for (const value of chain) {
    if (is(value, 'alloca')) return value;
    if (isConstant(value)) break;
    if (is(value, 'bitcast') || is(value, 'addrspacecast')) chain.add(value.value);
    if (is(value, 'getelementptr') && value.has(Flag.inbounds)) chain.add(value.pointer);
  }
  return undefined;
}
