/** Machine functions and their blocks, and the primitives through which every edit goes. */
import type { IRFunction } from '../core/ir/function';
import { spendFuel } from '../core/support/fuel';
import { present } from '../core/support/invariant';
import { Instruction, isWritten, Register, registersIn, type Operand } from './instruction';
import { isPhi } from './opcodes';
import type { MachineTarget } from './target';
import type { LowLevelType } from './types';

export type MachineEdit = 'insert' | 'change' | 'move' | 'erase';

export interface Successor {
  readonly block: MachineBlock;
  /** Relative to the block's other successors. All zero means equally likely. */
  readonly weight: number;
}

export class MachineBlock {
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  /** What stands between the number and the colon, such as `.entry (align 4)`. */
  description = '';
  successors: readonly Successor[] = [];
  liveIns: readonly string[] = [];
  sourceOffset = 0;

  constructor(
    readonly id: number,
    public number: number,
  ) {}

  get instructions(): Instruction[] {
    const instructions = [];
    for (let inst = this.first; inst; inst = inst.next) instructions.push(inst);
    return instructions;
  }

  get phis(): Instruction[] {
    const phis = [];
    for (let inst = this.first; inst && isPhi(inst.opcode); inst = inst.next) phis.push(inst);
    return phis;
  }

  get firstAfterPhis(): Instruction | undefined {
    let inst = this.first;
    while (inst && isPhi(inst.opcode)) inst = inst.next;
    return inst;
  }
}

export class MachineFunction {
  blocks: MachineBlock[] = [];
  /** The other keys of its YAML document, each with the text that spells it, key included. */
  readonly properties = new Map<string, string>();
  /** The function of the same name in the file's IR module, if there is one. */
  ir: IRFunction | undefined = undefined;
  observer: ((edit: MachineEdit, inst: Instruction) => void) | undefined = undefined;
  private nextId = 0;
  private nextRegister = 0;

  constructor(
    readonly name: string,
    readonly target: MachineTarget,
  ) {}

  get instructions(): Instruction[] {
    return this.blocks.flatMap((block) => block.instructions);
  }

  /** Whether a property such as `legalized` is true. */
  is(property: string): boolean {
    return /:\s*true$/.test(this.properties.get(property) ?? '');
  }

  /** The value of a string attribute of its IR function, such as `target-cpu`. */
  attribute(key: string): string | undefined {
    return this.ir?.attributes.fn.string(key);
  }

  mark(property: string): void {
    this.properties.set(property, `${property}: true`);
  }

  /** A copy in which every instruction has the id that it has here. */
  clone(): MachineFunction {
    const copy = new MachineFunction(this.name, this.target);
    const { ir, nextId, nextRegister } = this;
    Object.assign(copy, { ir, nextId, nextRegister });
    for (const [key, text] of this.properties) copy.properties.set(key, text);
    const blocks = new Map(this.blocks.map((old) => [old, new MachineBlock(old.id, old.number)]));
    const blockFor = (old: MachineBlock): MachineBlock => present(blocks.get(old), 'a block');
    const registers = new Map<Register, Register>();
    const operandFor = (operand: Operand): Operand => {
      if (operand.kind === 'block') return { ...operand, block: blockFor(operand.block) };
      if (operand.kind !== 'virtual') return operand;
      const { name, declaredType, bank, hidesType } = operand.register;
      const register = registers.get(operand.register) ?? new Register(name, declaredType);
      Object.assign(register, { bank, hidesType });
      registers.set(operand.register, register);
      return { ...operand, register };
    };
    const instructionFor = (old: Instruction): Instruction => {
      const [outputs, operands] = [old.outputs.map(operandFor), old.operands.map(operandFor)];
      const { annotations, memory, sourceOffset } = old;
      const inst = new Instruction(old.id, old.opcode, outputs, operands, old.flags);
      return Object.assign(inst, { annotations, memory, sourceOffset });
    };
    for (const [old, block] of blocks) {
      const { description, liveIns, sourceOffset } = old;
      Object.assign(block, { description, liveIns, sourceOffset });
      block.successors = old.successors.map((edge) => ({ ...edge, block: blockFor(edge.block) }));
      for (const inst of old.instructions) copy.insert(instructionFor(inst), block);
      copy.blocks.push(block);
    }
    return copy;
  }

  createBlock(number: number): MachineBlock {
    return new MachineBlock(this.nextId++, number);
  }

  /** A new block at the end, numbered after all the others. */
  appendBlock(): MachineBlock {
    const block = this.createBlock(this.blocks.length);
    this.blocks.push(block);
    return block;
  }

  /** Moves `first` and what follows it to a new block, which the old one falls through to. */
  splitBefore(first: Instruction): void {
    const head = present(first.block, 'the block to split');
    const tail = this.createBlock(this.blocks.length);
    tail.description =
      /^\S*( \(%ir-block[^,)]*)?/.exec(head.description)?.[0].replace(/\(.*/, '$&)') ?? '';
    this.blocks.splice(this.blocks.indexOf(head) + 1, 0, tail);
    const { instructions } = head;
    for (const inst of instructions.slice(instructions.indexOf(first))) this.move(inst, tail);
    [tail.successors, head.successors] = [head.successors, [{ block: tail, weight: 0 }]];
    for (const phi of tail.successors.flatMap(({ block }) => block.phis)) {
      const operands = phi.operands.map((operand): Operand => {
        return operand.kind === 'block' && operand.block === head
          ? { kind: 'block', block: tail }
          : operand;
      });
      this.change(phi, { operands });
    }
  }

  /** That changes the line which defines the register. */
  setBank(register: Register, bank: string): void {
    register.bank = bank;
    if (register.definition) this.tell('change', register.definition);
  }

  /** Keeps new registers clear of a number that only the YAML keys mention. */
  reserveRegister(name: string): void {
    if (/^\d+$/.test(name)) this.nextRegister = Math.max(this.nextRegister, Number(name) + 1);
  }

  createRegister(type: LowLevelType | undefined, name = String(this.nextRegister)): Register {
    this.reserveRegister(name);
    return new Register(name, type);
  }

  createInstruction(
    opcode: string,
    outputs: readonly Operand[],
    operands: readonly Operand[],
    flags: readonly string[] = [],
  ): Instruction {
    return new Instruction(this.nextId++, opcode, outputs, operands, flags);
  }

  /** With no `before`, at the end of the block. */
  insert(inst: Instruction, block: MachineBlock, before?: Instruction): void {
    link(inst, block, before);
    attach(inst);
    this.tell('insert', inst);
  }

  move(inst: Instruction, block: MachineBlock, before?: Instruction): void {
    unlink(inst);
    link(inst, block, before);
    this.tell('move', inst);
  }

  erase(inst: Instruction): void {
    unlink(inst);
    detach(inst);
    this.tell('erase', inst);
  }

  change(
    inst: Instruction,
    parts: Partial<Pick<Instruction, 'outputs' | 'operands' | 'flags' | 'memory'>>,
  ): void {
    detach(inst, new Set(registersIn(parts.operands ?? inst.operands)));
    Object.assign(inst, parts);
    attach(inst);
    this.tell('change', inst);
  }

  replaceUses(old: Register, register: Register): void {
    for (const user of [...old.users]) {
      const operands = user.operands.map((operand) => {
        const isOld = operand.kind === 'virtual' && operand.register === old;
        return isOld ? { ...operand, register } : operand;
      });
      this.change(user, { operands });
    }
  }

  private tell(edit: MachineEdit, inst: Instruction): void {
    spendFuel(inst.outputs.length + inst.operands.length);
    this.observer?.(edit, inst);
  }
}

export function isTerminator({ opcode }: Instruction, target: MachineTarget): boolean {
  return opcode.startsWith('G_BR') || target.isTerminator(opcode);
}

/** Where a block can go, judging by its instructions alone. */
export function impliedSuccessors(fn: MachineFunction, index: number): MachineBlock[] {
  const { instructions } = fn.blocks[index];
  const named = new Set(instructions.flatMap((inst) => (isPhi(inst.opcode) ? [] : inst.blocks)));
  const last = instructions.findLast(({ opcode }) => !opcode.startsWith('DBG_'))?.opcode ?? '';
  const stops = /^G_BR(INDIRECT|JT)?$/.test(last) || fn.target.isBarrier(last);
  if (!stops && index + 1 < fn.blocks.length) named.add(fn.blocks[index + 1]);
  return [...named];
}

function writtenBy(inst: Instruction): Register[] {
  return inst.results.concat(registersIn(inst.operands.filter(isWritten)));
}

function attach(inst: Instruction): void {
  inst.results = registersIn(inst.outputs);
  inst.sources = registersIn(inst.operands.filter((operand) => !isWritten(operand)));
  for (const register of writtenBy(inst)) register.definitions.push(inst);
  for (const register of inst.sources) register.users.add(inst);
}

/** It keeps its place among the users of the registers in `kept`. */
function detach(inst: Instruction, kept?: ReadonlySet<Register>): void {
  for (const { definitions } of writtenBy(inst)) definitions.splice(definitions.indexOf(inst), 1);
  for (const register of inst.sources) if (!kept?.has(register)) register.users.delete(inst);
}

/** Runs of instructions are inserted before one place, so most of a gap is left for the next. */
const SHARE_OF_GAP = 1 / 8;

function link(inst: Instruction, block: MachineBlock, next: Instruction | undefined): void {
  const previous = next ? next.previous : block.last;
  Object.assign(inst, { block, previous, next });
  if (previous) previous.next = inst;
  else block.first = inst;
  if (next) next.previous = inst;
  else block.last = inst;

  const low = previous?.position ?? (next?.position ?? 0) - 1;
  const high = next?.position ?? low + 1 / SHARE_OF_GAP;
  inst.position = low + (high - low) * SHARE_OF_GAP;
  if (inst.position > low) return;
  block.instructions.forEach((each, position) => (each.position = position));
}

function unlink(inst: Instruction): void {
  const block = present(inst.block, 'the block of an instruction');
  if (inst.previous) inst.previous.next = inst.next;
  else block.first = inst.next;
  if (inst.next) inst.next.previous = inst.previous;
  else block.last = inst.previous;
  inst.block = undefined;
}
