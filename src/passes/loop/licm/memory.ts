/** What the rest of a loop does to the memory that one instruction touches. */
import { AliasAnalysis, locationOf, type MemoryLocation } from '../../../core/analysis/alias';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Loop } from '../../../core/analysis/loops';
import { asAddress } from '../../../core/analysis/pointers';
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import { comesBefore } from '../../../core/ir/block';
import { integerValue } from '../../../core/ir/constants';
import { mayReadMemory, mayTouchMemory, mayWriteMemory } from '../../../core/ir/effects';
import { is, isCallLike, type Instruction, type Load } from '../../../core/ir/instruction';
import { addressSpaceOf } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { why, type Reason } from '../../reason';

/** Limits on the work for one loop, as in `opt`. Past them, every write is taken to interfere. */
const MAX_ACCESSES = 250;
const MAX_QUESTIONS = 100;

export class LoopMemory {
  readonly aliases: AliasAnalysis;
  private readonly all: Instruction[];
  private readonly allWriters: Instruction[];
  private questions = 0;

  constructor(private readonly loop: Loop) {
    this.aliases = new AliasAnalysis(loop.header.fn);
    this.all = [...loop.blocks].flatMap((block) => block.instructions.filter(isAccess));
    this.allWriters = this.all.filter(mayWriteMemory);
  }

  get isTooLarge(): boolean {
    return this.all.length > MAX_ACCESSES;
  }

  /** Those that are still in the loop. */
  get accesses(): Instruction[] {
    return this.all.filter((inst) => this.isInside(inst));
  }

  obstacleToHoisting(inst: Instruction): Reason | undefined {
    if (!isAccess(inst) || this.readsConstant(inst)) return undefined;
    if (mayWriteMemory(inst)) return this.obstacleToWritingOnce(inst);
    const writer = this.writerOf(inst);
    if (writer && this.questions > MAX_QUESTIONS) {
      return why`the loop has too many accesses to check`;
    }
    return writer && why`${writer} in ${writer.block} may write what it reads`;
  }

  obstacleToSinking(inst: Instruction): Reason | undefined {
    if (!isAccess(inst) || this.readsConstant(inst)) return undefined;
    if (this.isTooLarge) return why`the loop has too many accesses to check`;
    const isAbove = (other: Instruction): boolean =>
      other.block === inst.block && comesBefore(other, inst);
    const writer = this.allWriters.find((other) => this.isInside(other) && !isAbove(other));
    return writer && why`${writer} in ${writer.block} may write memory after it has read`;
  }

  private isInside({ parent }: Instruction): boolean {
    return parent !== undefined && this.loop.has(parent);
  }

  private readsConstant(inst: Instruction): boolean {
    if (!is(inst, 'load')) return false;
    if (inst.metadata('invariant.load') || this.aliases.isConstant(locationOf(inst))) return true;
    return isFrozenBefore(inst, this.loop);
  }

  /** Another instruction of the loop that may write what this one touches. */
  private writerOf(inst: Instruction): Instruction | undefined {
    const isAffordable = ++this.questions <= MAX_QUESTIONS;
    const location = (is(inst, 'load') || is(inst, 'store')) && overAllIterations(locationOf(inst));
    return this.allWriters.find((writer) => {
      if (writer === inst || !this.isInside(writer)) return false;
      if (!isAffordable) return true;
      if (location) return this.aliases.mayWrite(writer, location);
      return !isCallLike(inst) || this.aliases.mayClobber(writer, inst);
    });
  }

  /** Writing the same thing again changes nothing, if nothing else looks or writes in between. */
  private obstacleToWritingOnce(inst: Instruction): Reason | undefined {
    if (isCallLike(inst) && mayReadMemory(inst)) return why`it may both read and write memory`;
    if (this.isTooLarge) return why`the loop has too many accesses to check`;
    const others = this.accesses.filter((other) => other !== inst);
    if (others.length === 0) return undefined;
    const tree = dominatorTree(inst.fn);
    const rival =
      this.writerOf(inst) ??
      others.find((other) => {
        if (is(inst, 'fence') || this.observes(other, inst)) return true;
        if (mayWriteMemory(other)) return is(other, 'load');
        return this.writerOf(other) !== undefined || !tree.isAvailableAt(inst, other);
      });
    return rival && why`its order with ${rival} in ${rival.block} may matter`;
  }

  private observes(other: Instruction, writer: Instruction): boolean {
    if (is(writer, 'store')) return this.aliases.access(other, locationOf(writer)) !== 0;
    if (isCallLike(other)) return this.aliases.mayClobber(writer, other);
    const isPlain = is(other, 'load') || is(other, 'store');
    return !isPlain || this.aliases.mayWrite(writer, locationOf(other));
  }
}

function isAccess(inst: Instruction): boolean {
  return mayTouchMemory(inst) && !callsIntrinsic(inst, 'pretendsToWrite');
}

/** Round a back edge, `opt` trusts the size of an access only if its address is plainly fixed. */
function overAllIterations(location: MemoryLocation): MemoryLocation {
  const { pointer } = location;
  const isFixed = (value: Value): boolean => value.kind !== 'instruction' || is(value, 'alloca');
  if (isFixed(pointer) || (pointer.kind === 'instruction' && pointer.block.isEntry)) {
    return location;
  }
  const address = asAddress(pointer);
  if (address?.indices.every(isConstant) && isFixed(address.pointer)) return location;
  return { ...location, size: 'anywhere' };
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
