/** What the rest of a loop does to the memory that one instruction touches, by MemorySSA. */
import { AliasAnalysis, locationOf } from '../../../core/analysis/alias';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Loop } from '../../../core/analysis/loops';
import { blockOf, memorySSA, type MemorySSA } from '../../../core/analysis/memory-ssa';
import { clobberOf, readsConstantMemory } from '../../../core/analysis/memory-ssa/walker';
import { comesBefore } from '../../../core/ir/block';
import { integerValue } from '../../../core/ir/constants';
import { mayReadMemory } from '../../../core/ir/effects';
import { is, isCallLike, type Instruction, type Load } from '../../../core/ir/instruction';
import { addressSpaceOf } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { why, type Reason } from '../../reason';

/** Limits on the work for one loop, as in `opt`. Past them, every write is taken to interfere. */
const MAX_ACCESSES = 250;
const MAX_WALKS = 100;

const TOO_MANY = why`the loop has too many accesses to check`;

export class LoopMemory {
  readonly aliases: AliasAnalysis;
  /** As the loop was when licm came to it. */
  readonly isTooLarge: boolean;
  private readonly memory: MemorySSA;
  private walks = 0;

  constructor(private readonly loop: Loop) {
    const { fn } = loop.header;
    this.aliases = new AliasAnalysis(fn);
    this.memory = memorySSA(fn);
    let count = 0;
    for (const block of loop.blocks) {
      count += this.memory.accessesIn(block).length + Number(this.memory.hasPhi(block));
      if (count > MAX_ACCESSES) break;
    }
    this.isTooLarge = count > MAX_ACCESSES;
  }

  get accesses(): Instruction[] {
    return [...this.loop.blocks].flatMap((block) => this.memory.accessesIn(block));
  }

  obstacleToHoisting(inst: Instruction): Reason | undefined {
    const kind = this.memory.kindOf(inst);
    if (!kind || this.readsConstant(inst)) return undefined;
    return kind === 'def' ? this.obstacleToWritingOnce(inst) : this.clobberInLoop(inst);
  }

  /** No alias question helps here: a write in the last iteration may be to any address. */
  obstacleToSinking(inst: Instruction): Reason | undefined {
    if (!this.memory.kindOf(inst) || this.readsConstant(inst)) return undefined;
    if (this.isTooLarge) return TOO_MANY;
    if (!this.hasDefs) return undefined;
    for (const block of this.loop.blocks) {
      const writer = this.memory.defsIn(block).at(-1);
      if (!writer || (block === inst.block && comesBefore(writer, inst))) continue;
      return why`${writer} in ${block} may write memory after it has read`;
    }
    return undefined;
  }

  private get hasDefs(): boolean {
    return this.memory.hasPhi(this.loop.header);
  }

  private readsConstant(inst: Instruction): boolean {
    return readsConstantMemory(inst) || (is(inst, 'load') && isFrozenBefore(inst, this.loop));
  }

  /** Says what else in the loop may write what this instruction touches. */
  private clobberInLoop(inst: Instruction): Reason | undefined {
    if (!this.hasDefs) return undefined;
    if (++this.walks > MAX_WALKS) return TOO_MANY;
    const { loop } = this;
    const { version, writer } = clobberOf(inst, { within: loop, skipsSelf: true });
    const block = blockOf(version);
    if (!block || !loop.has(block)) return undefined;
    // Nothing writes there before the first iteration's load, and its group says that all agree.
    const isInGroup = is(inst, 'load') && inst.metadata('invariant.group');
    if (isInGroup && version === loop.header) return undefined;
    const verb = this.memory.kindOf(inst) === 'def' ? 'writes' : 'reads';
    return writer ? why`${writer} in ${writer.block} may write what it ${verb}` : TOO_MANY;
  }

  /** Writing the same thing again changes nothing, if nothing else looks or writes in between. */
  private obstacleToWritingOnce(inst: Instruction): Reason | undefined {
    if (isCallLike(inst) && mayReadMemory(inst)) return why`it may both read and write memory`;
    if (this.isTooLarge) return TOO_MANY;
    const others = this.accesses.filter((other) => other !== inst);
    if (others.length === 0) return undefined;
    if (is(inst, 'fence')) return why`it orders ${others[0]} in ${others[0].block}`;
    const clobber = this.clobberInLoop(inst);
    if (clobber) return clobber;
    const rival = others.find((other) => {
      if (this.memory.kindOf(other) === 'def') return is(other, 'load') || this.meets(other, inst);
      return this.clobberInLoop(other) !== undefined || !this.memory.dominates(inst, other);
    });
    return rival && why`its order with ${rival} in ${rival.block} may matter`;
  }

  /** Whether a def reads or writes what `writer` writes. */
  private meets(def: Instruction, writer: Instruction): boolean {
    if (is(writer, 'store')) return this.aliases.access(def, locationOf(writer)) !== 0;
    return !isCallLike(writer) || this.aliases.accessAgainstCall(def, writer) !== 0;
  }
}

/** Whether an `llvm.invariant.start` above the loop, which is never ended, covers the load. */
function isFrozenBefore(load: Load, { header }: Loop): boolean {
  const { pointer, size } = locationOf(load);
  if (isConstant(pointer) || typeof size !== 'bigint') return false;
  // A pointer can have very many uses, and most modules never freeze anything.
  const marker = `llvm.invariant.start.p${addressSpaceOf(pointer.type)}`;
  if (!header.fn.module.symbols.get(marker)) return false;
  return pointer.users.some((user) => {
    if (!is(user, 'call') || user.intrinsic !== 'llvm.invariant.start' || user.hasUses) {
      return false;
    }
    const covered = BigInt.asIntN(64, integerValue(user.operand(0)) ?? 0n);
    return size <= covered && dominatorTree(load.fn).strictlyDominates(user.block, header);
  });
}
