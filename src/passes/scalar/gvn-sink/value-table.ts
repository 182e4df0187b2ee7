/**
 * Value numbering by uses. Ordinary value numbering calls two instructions equal if they have the
 * same operands. Here they are equal if they do the same thing and equal instructions *use* them,
 * because operands that differ can be merged by a phi and users that differ cannot.
 *
 *   a:    %x = add i32 %n, 1
 *   b:    %y = add i32 %m, 2                     %x and %y get one number:
 *   join: %r = phi i32 [ %x, %a ], [ %y, %b ]    each is an add that only %r uses
 */
import type { BasicBlock } from '../../../core/ir/block';
import { isComputation, mayTouchMemory, mayWriteMemory } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';

/** The number of everything in dead code, where an instruction may even use itself. */
const DEAD = -1;

/** Any other instruction gets a number of its own, and so never matches. */
function canMatch(inst: Instruction): boolean {
  if (inst.opcode === 'load' || inst.opcode === 'store') return !inst.details.ordering;
  if (inst.opcode === 'freeze' || inst.opcode === 'extractvalue') return false;
  return inst.opcode === 'call' || inst.opcode === 'invoke' || isComputation(inst);
}

function accessesMemory(inst: Instruction): boolean {
  const isAccess = inst.opcode === 'load' || inst.opcode === 'store' || isCallLike(inst);
  return isAccess && mayTouchMemory(inst);
}

export class ValueTable {
  private readonly numbers = new Map<Instruction, number>();
  private readonly numbersByKey = new Map<string, number>();
  private readonly nextWrites = new Map<Instruction, Instruction | undefined>();
  private lastNumber = 0;

  constructor(private readonly reachable: ReadonlySet<BasicBlock>) {}

  /** Numbers the users first. They end at phis, which need nothing, so there is no cycle. */
  numberOf(root: Instruction): number {
    const stack = [root];
    for (let inst = stack.at(-1); inst; inst = stack.at(-1)) {
      spendFuel();
      const waiting = this.numbers.has(inst) ? [] : this.dependencies(inst);
      const unnumbered = waiting.filter((other) => !this.numbers.has(other));
      for (const other of unnumbered) stack.push(other);
      if (unnumbered.length > 0) continue;
      if (!this.numbers.has(inst)) this.numbers.set(inst, this.newNumber(inst));
      stack.pop();
    }
    return this.known(root);
  }

  private known(inst: Instruction | undefined): number {
    return (inst && this.numbers.get(inst)) ?? 0;
  }

  private dependencies(inst: Instruction): Instruction[] {
    if (!this.reachable.has(inst.block) || !canMatch(inst)) return [];
    const write = this.nextWrite(inst);
    return [...inst.users.filter(isInstruction), ...(write ? [write] : [])];
  }

  private newNumber(inst: Instruction): number {
    if (!this.reachable.has(inst.block)) return DEAD;
    if (!canMatch(inst)) return ++this.lastNumber;
    const users = inst.users.filter(isInstruction).map((user) => this.known(user));
    const key = [
      inst.opcode,
      inst.details.predicate,
      inst.type.id,
      inst.has(Flag.volatile),
      inst.opcode === 'shufflevector' ? inst.details.positions : '',
      // Two accesses match only if matching writes follow them.
      this.known(this.nextWrite(inst)),
      users.sort((a, b) => a - b),
    ].join(' ');
    const number = this.numbersByKey.get(key) ?? ++this.lastNumber;
    this.numbersByKey.set(key, number);
    return number;
  }

  /** For an access, the next instruction of its block that may write memory. */
  private nextWrite(access: Instruction): Instruction | undefined {
    if (!accessesMemory(access)) return undefined;
    if (!this.nextWrites.has(access)) {
      let write: Instruction | undefined;
      for (let inst = access.block.last; inst; inst = inst.previous) {
        this.nextWrites.set(inst, write);
        const writes = inst.opcode === 'store' || (inst.opcode === 'call' && mayWriteMemory(inst));
        if (writes) write = inst;
      }
    }
    return this.nextWrites.get(access);
  }

  /** To be called when instructions have moved, since that changes what follows what. */
  forgetOrder(): void {
    this.nextWrites.clear();
  }
}
