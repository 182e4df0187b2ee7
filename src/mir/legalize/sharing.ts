/** Finds an instruction in the block that already computes what the builder is about to build. */
import type { MachineBlock, MachineEdit } from '../function';
import type { Instruction, Operand } from '../instruction';
import { genericOpcodes } from '../opcodes';
import type { LowLevelType } from '../types';
import { InstructionStack } from './stack';

const SHARED_AT_O0 = new Set(genericOpcodes('CONSTANT FCONSTANT IMPLICIT_DEF'));
const SHARED = new Set([
  ...SHARED_AT_O0,
  ...genericOpcodes('ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR SHL LSHR ASHR PTR_ADD SELECT'),
  ...genericOpcodes('FADD FSUB FMUL FDIV FABS FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE'),
  ...genericOpcodes('ZEXT SEXT ANYEXT TRUNC SEXT_INREG EXTRACT UNMERGE_VALUES BUILD_VECTOR'),
]);

/** Everything that makes two instructions equal. */
export interface Shape {
  readonly block: MachineBlock;
  readonly opcode: string;
  readonly type: LowLevelType;
  readonly bank: string;
  readonly operands: readonly Operand[];
  readonly flags: readonly string[];
}

export class SharedInstructions {
  private readonly opcodes: ReadonlySet<string>;
  private readonly byKey = new Map<string, Instruction>();
  private readonly keys = new Map<Instruction, string>();
  /** New and changed instructions, which are filed when somebody next looks. */
  private readonly unfiled = new InstructionStack();

  constructor(instructions: readonly Instruction[], optimize: boolean) {
    this.opcodes = optimize ? SHARED : SHARED_AT_O0;
    for (const inst of instructions) this.file(inst);
  }

  find(shape: Shape): Instruction | undefined {
    if (!this.opcodes.has(shape.opcode)) return undefined;
    for (const inst of this.unfiled.drain()) this.file(inst);
    return this.byKey.get(keyOf(shape));
  }

  edited(edit: MachineEdit, inst: Instruction): void {
    if (!this.opcodes.has(inst.opcode)) return;
    // Only a move to another block changes the key.
    if (edit === 'move' && this.keys.get(inst)?.startsWith(`${inst.block?.id} `) !== false) return;
    this.forget(inst);
    if (edit !== 'erase') this.unfiled.add(inst);
  }

  forget(inst: Instruction): void {
    this.byKey.delete(this.keys.get(inst) ?? '');
    this.keys.delete(inst);
    this.unfiled.delete(inst);
  }

  private file(inst: Instruction): void {
    const { block, opcode, operands, flags } = inst;
    if (!block || !this.opcodes.has(opcode)) return;
    const { type, bank } = inst.result;
    const key = keyOf({ block, opcode, type, bank, operands, flags });
    if (this.byKey.has(key)) return;
    this.byKey.set(key, inst);
    this.keys.set(inst, key);
  }
}

function keyOf({ block, opcode, type, bank, operands, flags }: Shape): string {
  const parts = operands.map((operand) => {
    if (operand.kind === 'virtual') return `%${operand.register.name}`;
    return 'text' in operand ? operand.text : 'value' in operand && operand.value.toString(16);
  });
  return `${block.id} ${opcode} ${type.text} ${bank} ${flags.join()} ${parts.join()}`;
}
