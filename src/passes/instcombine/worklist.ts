/**
 * The instructions that are still to be visited. It listens to the edits, so a rewrite need not say
 * what it has touched. The order is LLVM's, as it decides which of two rules gets there first.
 */
import type { Instruction } from '../../core/ir/instruction';
import type { EditKind, EditListener, EditSubject } from '../../core/ir/listeners';
import type { Value } from '../../core/ir/values';
import { spendFuel } from '../../core/support/fuel';

export class Worklist implements EditListener {
  private readonly stack: Instruction[] = [];
  private readonly waiting = new Set<Instruction>();
  /** What the rewrite under way has made or changed, and what has lost a use in it. */
  private touched: { readonly inst: Instruction; readonly lostUse: boolean }[] = [];
  /** The new instructions of the rewrite under way. */
  made: Instruction[] = [];

  /** It is visited next, unless it is waiting already. */
  push(value: Value): void {
    if (value.kind !== 'instruction' || this.waiting.has(value)) return;
    this.waiting.add(value);
    this.stack.push(value);
  }

  /** Within a rewrite: what it has just made is not to be visited in this round. */
  passOver(inst: Instruction): void {
    this.touched = this.touched.filter((entry) => entry.inst !== inst);
  }

  pushUsers(value: Value): void {
    for (let use = value.firstUse; use; use = use.next) this.push(use.user);
  }

  pop(): Instruction | undefined {
    for (let inst = this.stack.pop(); inst; inst = this.stack.pop()) {
      spendFuel();
      this.waiting.delete(inst);
      if (inst.parent) return inst;
    }
    return undefined;
  }

  edited(kind: EditKind, subject: EditSubject): void {
    if (subject.kind !== 'instruction') return;
    if (kind === 'inserted') this.made.push(subject);
    if (kind === 'inserted' || kind === 'changed')
      this.touched.push({ inst: subject, lostUse: false });
  }

  operandDropped(_: Instruction, operand: Value): void {
    if (operand.kind === 'instruction') this.touched.push({ inst: operand, lostUse: true });
  }

  /**
   * Ends a rewrite. What it touched is visited next, in the order it was touched, unless `erasedIfDead`
   * takes it. A value that is down to one use may now let a rule apply to that user.
   */
  settle(erasedIfDead: (inst: Instruction) => boolean): void {
    this.made = [];
    const pending: Instruction[] = [];
    const isPending = new Set<Instruction>();
    const add = (value: Value | undefined): void => {
      if (value?.kind !== 'instruction' || isPending.has(value)) return;
      isPending.add(value);
      pending.push(value);
    };
    for (;;) {
      for (const { inst, lostUse } of this.touched) {
        add(inst);
        if (lostUse && inst.hasOneUse) add(inst.firstUse?.user);
      }
      this.touched = [];
      const inst = pending.pop();
      if (!inst) return;
      isPending.delete(inst);
      if (inst.parent && !erasedIfDead(inst)) this.push(inst);
    }
  }
}
