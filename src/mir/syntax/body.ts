/** Reads the `body:` of a machine function: its blocks and their instructions. */
import { didYouMean } from '../../core/support/nearest-names';
import { impliedSuccessors, type MachineBlock, type MachineFunction } from '../function';
import type { Operand, Register } from '../instruction';
import type { MemoryAccess } from '../memory';
import { GENERIC_OPCODES, INSTRUCTION_FLAGS, isMisspelled } from '../opcodes';
import { findEntry } from '../properties';
import { scalar } from '../types';
import { parseMemoryOperand } from './memory-operand';
import { OperandParser } from './operands';
import type { Scanner } from './scanner';

const BLOCK_LABEL = /bb\.(\d+)([\w.$-]*(?: *\(.*\))?)/y;
const FLAG = new RegExp(`(?:${INSTRUCTION_FLAGS.join('|')})(?=\\s)`, 'y');
const ANNOTATION = /(?:debug-[li]\S+|pcsections|mmra|cfi-type|heap-\S+|p\w+-instr-symbol)\b/y;
const COMMA = /,/y;

/** An entry of the `registers:` list. */
export interface DeclaredRegister {
  readonly name: string;
  readonly bank: string;
  readonly offset: number;
}

export class BodyParser {
  private readonly operands: OperandParser;
  private readonly defined = new Set<MachineBlock>();
  private readonly listsSuccessors = new Set<MachineBlock>();

  constructor(
    private readonly scanner: Scanner,
    private readonly fn: MachineFunction,
  ) {
    this.operands = new OperandParser(scanner, fn);
  }

  parse(declared: readonly DeclaredRegister[]): void {
    const { scanner, operands, fn } = this;
    for (const { name, bank, offset } of declared) {
      operands.setBank(operands.registerNamed(name, offset), bank, offset);
    }
    while (!scanner.isDone) {
      if (scanner.take(/\n/y)) continue;
      this.line();
      if (!scanner.isAtLineEnd) scanner.fail("expected ',' or the end of the line");
    }
    this.checkReferences();
    fn.blocks.forEach((block, index) => {
      block.number = index;
      if (this.listsSuccessors.has(block)) return;
      block.successors = impliedSuccessors(fn, index).map((next) => ({ block: next, weight: 0 }));
    });
    this.renumberJumpTable();
  }

  private renumberJumpTable(): void {
    const { fn, operands } = this;
    const table = fn.properties.get('jumpTable')?.replace(/%bb\.(\d+)/g, (text, old: string) => {
      const block = operands.blocks.get(Number(old))?.block;
      return block ? `%bb.${block.number}` : text;
    });
    if (table) fn.properties.set('jumpTable', table);
  }

  private line(): void {
    const { scanner } = this;
    if (scanner.peek(BLOCK_LABEL)) return this.label();
    const block = this.fn.blocks.at(-1) ?? scanner.fail("expected a block label such as 'bb.0:'");
    if (scanner.take(/successors *:/y)) return this.successors(block);
    if (scanner.take(/liveins *:/y)) return this.liveIns(block);
    return this.instruction(block);
  }

  private label(): void {
    const offset = this.scanner.skipSpace();
    const [, number, description] = this.scanner.expect(BLOCK_LABEL, 'a block label');
    this.scanner.expect(/:/y, "':' after the block label");
    const block = this.operands.blockNumbered(Number(number), offset);
    if (this.defined.has(block)) this.scanner.fail(`bb.${number} is defined twice`, offset);
    this.defined.add(block);
    block.description = description;
    block.sourceOffset = offset;
    this.fn.blocks.push(block);
  }

  private successors(block: MachineBlock): void {
    this.listsSuccessors.add(block);
    const successors = this.list(() => ({
      block: this.operands.blockReference(),
      weight: Number(this.scanner.take(/\((0x[\da-f]+|\d+)\)/iy)?.[1] ?? 0),
    }));
    block.successors = block.successors.concat(successors);
  }

  private liveIns(block: MachineBlock): void {
    const pattern = /\$\w+(?::(?:0x[\da-fA-F]+|\d+))?/y;
    const names = this.list(() => this.scanner.expect(pattern, 'a register such as $vgpr0')[0]);
    block.liveIns = block.liveIns.concat(names);
  }

  private list<T>(item: () => T): T[] {
    const items = this.scanner.isAtLineEnd ? [] : [item()];
    while (this.scanner.take(COMMA)) items.push(item());
    return items;
  }

  private instruction(block: MachineBlock): void {
    const { scanner, fn } = this;
    const offset = scanner.skipSpace();
    const outputs = this.operands.isAtRegister ? this.list(() => this.operands.register()) : [];
    if (outputs.length > 0) scanner.expect(/=/y, "'=' after the results");
    const flags = new Set<string>();
    for (let flag = scanner.take(FLAG); flag; flag = scanner.take(FLAG)) flags.add(flag[0]);
    const opcode = this.opcode();

    const operands: Operand[] = [];
    const annotations: string[] = [];
    while (!scanner.isAtLineEnd && !scanner.peek(/::|\{/y)) {
      if (scanner.peek(ANNOTATION)) annotations.push(scanner.takeBalanced());
      else operands.push(this.operands.operand());
      if (!scanner.take(COMMA)) break;
    }
    if (scanner.peek(/\{/y)) scanner.fail('irlab does not cover bundles of instructions');

    const ordered = INSTRUCTION_FLAGS.filter((flag) => flags.has(flag));
    const inst = fn.createInstruction(opcode, outputs, operands, ordered);
    inst.annotations = annotations;
    inst.sourceOffset = offset;
    if (scanner.take(/::/y)) inst.memory = this.list(() => this.memoryOperand());
    fn.insert(inst, block);
  }

  private memoryOperand(): MemoryAccess {
    const { scanner, operands, fn } = this;
    return parseMemoryOperand(
      scanner,
      () => operands.type(),
      (base) => fn.target.addressSpaceOf(base),
    );
  }

  private opcode(): string {
    const offset = this.scanner.skipSpace();
    const [opcode] = this.scanner.expect(/[A-Z]\w*/y, 'an opcode such as COPY or G_ADD');
    if (!isMisspelled(opcode)) return opcode;
    const hint = didYouMean(opcode, GENERIC_OPCODES);
    return this.scanner.fail(`there is no generic opcode '${opcode}'${hint}`, offset);
  }

  /** A live-in that `llc` printed without a type has that of its copy, or else just its size. */
  private inferType(register: Register): void {
    const { fn } = this;
    const { name, definition, users } = register;
    const from = definition?.opcode === 'COPY' ? definition.operands.at(0) : undefined;
    const bits = from?.kind === 'physical' && fn.target.registerBits(from.name);
    if (!bits || findEntry(fn, 'liveins', 'virtual-reg', `%${name}`) === undefined) return;
    const copy = [...users].find(({ opcode }) => opcode === 'COPY');
    const type = copy?.results.at(0)?.declaredType;
    register.declaredType = type?.bits === bits ? type : scalar(bits);
    register.hidesType = true;
  }

  private checkReferences(): void {
    for (const { block, offset } of this.operands.blocks.values()) {
      if (!this.defined.has(block)) this.scanner.fail(`bb.${block.number} is not defined`, offset);
    }
    for (const { register, offset } of this.operands.registers.values()) {
      if (!register.declaredType && this.fn.is('legalized')) this.inferType(register);
      const { name, declaredType, bank, definition, users } = register;
      if (declaredType || bank !== '_' || (!definition && users.size === 0)) continue;
      const problem = definition ? `has no type: write it as %${name}:_(s32)` : 'is never defined';
      this.scanner.fail(`%${name} ${problem}`, offset);
    }
  }
}
