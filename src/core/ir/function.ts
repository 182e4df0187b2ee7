import { present } from '../support/invariant';
import { AttributeList, type AttributeSet } from './attributes';
import type { BasicBlock } from './block';
import type { Constant } from './constants';
import { GlobalBase, GlobalOperand } from './globals';
import type { Instruction } from './instruction';
import { findIntrinsic, type Intrinsic } from './intrinsics';
import type { EditListener } from './listeners';
import { SymbolTable } from './symbol-table';
import type { FunctionType, Type } from './types';
import { ValueBase } from './use';
import type { LocalValue } from './values';

export class Argument extends ValueBase {
  readonly kind = 'argument';

  constructor(
    type: Type,
    readonly fn: IRFunction,
    readonly index: number,
  ) {
    super(type);
  }

  get attributes(): AttributeSet {
    return this.fn.attributes.parameter(this.index);
  }
}

/** A function definition, or a declaration if it has no blocks. */
export class IRFunction extends GlobalBase {
  readonly kind = 'function';
  readonly args: readonly Argument[];
  readonly attributes: AttributeList = AttributeList.EMPTY;
  readonly firstBlock: BasicBlock | undefined = undefined;
  readonly lastBlock: BasicBlock | undefined = undefined;
  readonly symbols = new SymbolTable<LocalValue>('');
  readonly intrinsic: Intrinsic | undefined;
  /** Goes up with every edit. An analysis stays valid while the counter it watches stands still. */
  readonly version: number = 0;
  /** Goes up with every edit of a block or an edge. */
  readonly cfgVersion: number = 0;
  /** @internal The latest result of each cached analysis, under that analysis's number. */
  readonly analyses: unknown[] = [];
  /** @internal Each is told of every edit in this function. `listenToEdits` adds one. */
  readonly listeners: readonly EditListener[] = [];

  constructor(
    name: string,
    readonly functionType: FunctionType,
    addressSpace = 0,
  ) {
    super(name, functionType, addressSpace);
    this.args = functionType.parameters.map((type, index) => new Argument(type, this, index));
    this.intrinsic = findIntrinsic(name);
  }

  get isDeclaration(): boolean {
    return this.firstBlock === undefined;
  }

  get entry(): BasicBlock {
    return present(this.firstBlock, 'the entry block');
  }

  /** A copy of the list, safe to walk while editing. */
  get blocks(): BasicBlock[] {
    const blocks: BasicBlock[] = [];
    for (let block = this.firstBlock; block; block = block.next) blocks.push(block);
    return blocks;
  }

  /** Every instruction from top to bottom, as a copy. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let block = this.firstBlock; block; block = block.next) {
      for (let inst = block.first; inst; inst = inst.next) instructions.push(inst);
    }
    return instructions;
  }

  /** @internal */
  get instructionCount(): number {
    let count = 0;
    for (let block = this.firstBlock; block; block = block.next) {
      for (let inst = block.first; inst; inst = inst.next) count++;
    }
    return count;
  }

  /** @internal Whether small code is asked for, as by `-Os` or `-Oz`. */
  get prefersSmallCode(): boolean {
    return this.attributes.fn.has('optsize') || this.attributes.fn.has('minsize');
  }

  get personality(): Constant | undefined {
    return this.constantOperand(GlobalOperand.personality);
  }

  get prefix(): Constant | undefined {
    return this.constantOperand(GlobalOperand.prefix);
  }

  get prologue(): Constant | undefined {
    return this.constantOperand(GlobalOperand.prologue);
  }
}
