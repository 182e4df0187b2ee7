import { present } from '../support/invariant';
import type { BlockAddress } from './constants';
import type { DebugRecord } from './debug-record';
import type { IRFunction } from './function';
import { NONE, type Instruction, type Phi } from './instruction';
import type { RecordRun } from './record-run';
import { LABEL } from './types';
import { ValueBase } from './use';
import { writable } from './writable';

/** A run of instructions that ends in a terminator. Its users are the terminators that name it. */
export class BasicBlock extends ValueBase {
  readonly kind = 'block';
  readonly parent: IRFunction | undefined = undefined;
  readonly previous: BasicBlock | undefined = undefined;
  readonly next: BasicBlock | undefined = undefined;
  readonly first: Instruction | undefined = undefined;
  readonly last: Instruction | undefined = undefined;
  /** Whether each instruction's `order` is up to date. */
  readonly isNumbered: boolean = false;
  /** @internal */
  readonly trailingRun: RecordRun | undefined = undefined;
  /** @internal One of the phis at its top, from where the search for the end of them goes on. */
  readonly latePhi: Instruction | undefined = undefined;
  /** The `blockaddress` constant that names it, while there is one. */
  readonly address: BlockAddress | undefined = undefined;
  readonly sourceOffset: number = -1;

  constructor(name = '') {
    super(LABEL);
    writable(this as BasicBlock).name = name;
  }

  /** The function it is in. Ask `parent` where it may be in none. */
  get fn(): IRFunction {
    return present(this.parent, 'the function of a block');
  }

  get isEntry(): boolean {
    return this.parent?.firstBlock === this;
  }

  /** A copy of the list, safe to walk while editing. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let inst = this.first; inst; inst = inst.next) instructions.push(inst);
    return instructions;
  }

  get phis(): Phi[] {
    const phis: Phi[] = [];
    for (let inst = this.first; inst?.opcode === 'phi'; inst = inst.next) phis.push(inst);
    return phis;
  }

  get firstNonPhi(): Instruction {
    let inst = this.latePhi ?? this.first;
    for (; inst?.opcode === 'phi'; inst = inst.next) writable(this as BasicBlock).latePhi = inst;
    return present(inst, 'the terminator of a block');
  }

  /** The first instruction that new code may go before. A `catchswitch` block has none. */
  get firstInsertionPoint(): Instruction | undefined {
    const inst = this.firstNonPhi;
    return inst.info.pad ? inst.next : inst;
  }

  get terminator(): Instruction {
    return present(this.last, 'the terminator of a block');
  }

  /** Debug records left behind by an erased terminator, until a new one takes them up. */
  get trailingRecords(): readonly DebugRecord[] {
    return this.trailingRun?.records ?? NONE;
  }

  get isPad(): boolean {
    return this.firstNonPhi.info.pad;
  }

  get successors(): BasicBlock[] {
    return this.last?.successors ?? [];
  }

  /** One for each edge, so a block may come twice; the newest edge is first. */
  get predecessors(): BasicBlock[] {
    const blocks: BasicBlock[] = [];
    for (let use = this.firstUse; use; use = use.next) {
      const { user } = use;
      if (user.kind === 'instruction' && user.isTerminator && user.parent) blocks.push(user.parent);
    }
    return blocks;
  }

  /** The predecessor, if exactly one edge leads here. */
  get singlePredecessor(): BasicBlock | undefined {
    return this.onlyPredecessor(false);
  }

  /** The predecessor, if all edges that lead here come from one block. */
  get uniquePredecessor(): BasicBlock | undefined {
    return this.onlyPredecessor(true);
  }

  get hasPredecessors(): boolean {
    for (let use = this.firstUse; use; use = use.next) {
      if (use.user.kind === 'instruction' && use.user.isTerminator) return true;
    }
    return false;
  }

  /** The successor, if exactly one edge leaves. */
  get singleSuccessor(): BasicBlock | undefined {
    return this.onlySuccessor(false);
  }

  /** The successor, if all edges that leave go to one block. */
  get uniqueSuccessor(): BasicBlock | undefined {
    return this.onlySuccessor(true);
  }

  /** Whether a `blockaddress` names it. */
  get hasAddressTaken(): boolean {
    return this.address !== undefined;
  }

  private onlySuccessor(allowRepeats: boolean): BasicBlock | undefined {
    let only: BasicBlock | undefined;
    for (const { value } of this.last?.isTerminator ? this.last.operandUses : NONE) {
      if (value.kind !== 'block') continue;
      if (only && !(allowRepeats && only === value)) return undefined;
      only = value;
    }
    return only;
  }

  private onlyPredecessor(allowRepeats: boolean): BasicBlock | undefined {
    let only: BasicBlock | undefined;
    for (let use = this.firstUse; use; use = use.next) {
      const { user } = use;
      if (user.kind !== 'instruction' || !user.isTerminator || !user.parent) continue;
      if (only && !(allowRepeats && only === user.parent)) return undefined;
      only = user.parent;
    }
    return only;
  }
}

/** The gap between the numbers of neighbours, so that most insertions need no renumbering. */
export const ORDER_STEP = 64;

/** Whether `a` is above `b`. They must be in the same block. */
export function comesBefore(a: Instruction, b: Instruction): boolean {
  const { block } = a;
  if (!block.isNumbered) {
    let order = 0;
    for (let inst = block.first; inst; inst = inst.next) writable(inst).order = order += ORDER_STEP;
    writable(block).isNumbered = true;
  }
  return a.order < b.order;
}
