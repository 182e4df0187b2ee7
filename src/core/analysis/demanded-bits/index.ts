/**
 * Which bits of each integer can have any effect on what a function does. It is liveness, bit by
 * bit: demand starts at the instructions with effects and flows backwards until nothing changes.
 *
 *   %s = add i32 %x, %y          ; 0xff: carries only run upwards
 *   %t = trunc i32 %s to i8      ; 0xff
 *   ret i8 %t
 *
 * The lanes of a vector share one mask. The answers are about the function as it was analysed.
 */
import { mayHaveSideEffects } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { scalarType, scalarWidth } from '../../ir/types';
import type { Use } from '../../ir/use';
import type { Value } from '../../ir/values';
import { allOnes } from '../../numeric/integer';
import { Worklist } from '../../support/worklist';
import { operandDemand } from './operands';

export function isIntegerValued({ type }: Value): boolean {
  return scalarType(type).kind === 'integer';
}

function isAlwaysLive(inst: Instruction): boolean {
  return inst.isTerminator || inst.info.pad || mayHaveSideEffects(inst);
}

export class DemandedBits {
  /** Of the instructions that something live uses. Those that are no integers have all or nothing. */
  private readonly masks = new Map<Instruction, bigint>();
  private readonly deadUses = new Set<Use>();

  constructor(fn: IRFunction) {
    const roots = fn.instructions.filter(isAlwaysLive);
    for (const root of roots) this.masks.set(root, isIntegerValued(root) ? 0n : 1n);
    // From the bottom up, so that most values have heard from all their users by their turn.
    const worklist = new Worklist(fn.instructions.reverse());
    for (const user of worklist) {
      if (!this.masks.has(user)) continue;
      for (const use of user.operandUses) {
        const { value } = use;
        if (value.kind !== 'instruction' && value.kind !== 'argument') continue;
        const demanded = isIntegerValued(value) ? this.ofOperand(user, use.index) : 1n;
        if (demanded === 0n) this.deadUses.add(use);
        else this.deadUses.delete(use);
        if (value.kind === 'argument') continue;
        const old = this.masks.get(value);
        const joined = (old ?? 0n) | demanded;
        if (joined === old) continue;
        this.masks.set(value, joined);
        worklist.add(value);
      }
    }
  }

  /** Whether nothing live uses it, even through other instructions. */
  isDead(inst: Instruction): boolean {
    return !this.masks.has(inst);
  }

  /** For an integer. One that is dead or new is not known about, and has all its bits demanded. */
  of(inst: Instruction): bigint {
    return this.masks.get(inst) ?? allOnes(scalarWidth(inst.type));
  }

  /** The bits of an integer operand that this one user needs. */
  ofOperand(user: Instruction, index: number): bigint {
    if (!isIntegerValued(user)) return allOnes(scalarWidth(user.operand(index).type));
    const demanded = this.of(user);
    return demanded === 0n && !isAlwaysLive(user) ? 0n : operandDemand(user, index, demanded);
  }

  /** Whether any integer would do in its place. */
  isDeadUse(use: Use): boolean {
    return this.deadUses.has(use);
  }
}
