/** Virtual registers, operands and instructions. Only `MachineFunction` edits them. */
import type { FloatFormat } from '../core/numeric/float';
import { invariant, present } from '../core/support/invariant';
import type { MachineBlock } from './function';
import type { MemoryAccess } from './memory';
import type { LowLevelType } from './types';

export class Register {
  /** A register class or bank. `_` is neither. */
  bank = '_';
  /** `llc` prints no type for a live-in that its input only listed under `liveins:`. */
  hidesType = false;
  /** One, in valid code. While an instruction is being replaced, its successor comes after it. */
  readonly definitions: Instruction[] = [];
  /** In the order that they came to use it. */
  readonly users = new Set<Instruction>();

  constructor(
    /** Without the `%`. */
    public name: string,
    /** A register that has a class needs none. */
    public declaredType: LowLevelType | undefined,
  ) {}

  get type(): LowLevelType {
    return present(this.declaredType, 'the type of a generic register');
  }

  get definition(): Instruction | undefined {
    return this.definitions.at(-1);
  }

  /** Debug values do not keep a register alive. */
  get isUsed(): boolean {
    for (const user of this.users) if (!user.opcode.startsWith('DBG_')) return true;
    return false;
  }
}

/** `flags` is what stands before the register, such as `implicit killed`. */
export type Operand =
  | {
      readonly kind: 'virtual';
      readonly register: Register;
      readonly flags?: string;
      /** Such as `.sub0`. */
      readonly part?: string;
      /** Such as `(tied-def 0)`. */
      readonly tie?: string;
    }
  | {
      readonly kind: 'physical';
      readonly name: string;
      readonly flags?: string;
      readonly tie?: string;
    }
  | { readonly kind: 'immediate'; readonly value: bigint }
  | { readonly kind: 'constant'; readonly value: bigint; readonly width: number }
  | {
      readonly kind: 'float';
      readonly format: FloatFormat;
      readonly value: bigint;
      readonly text: string;
    }
  | { readonly kind: 'predicate'; readonly predicate: string; readonly isFloat?: boolean }
  | { readonly kind: 'block'; readonly block: MachineBlock }
  /** Anything that irlab does not model, as it was written. */
  | { readonly kind: 'other'; readonly text: string };

export function operandOf(register: Register): Operand {
  return { kind: 'virtual', register };
}

export function isImplicit(operand: Operand): boolean {
  return 'flags' in operand && operand.flags?.includes('implicit') === true;
}

/** Whether an operand to the right of the opcode is written rather than read. */
export function isWritten(operand: Operand): boolean {
  return 'flags' in operand && /\bdef\b/.test(operand.flags ?? '');
}

export function registersIn(operands: readonly Operand[]): Register[] {
  const registers: Register[] = [];
  for (const operand of operands) if (operand.kind === 'virtual') registers.push(operand.register);
  return registers;
}

export class Instruction {
  block: MachineBlock | undefined = undefined;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Grows along the block. */
  position = 0;
  /** What follows the operands, such as `debug-location !7`. */
  annotations: readonly string[] = [];
  /** What follows `::`. */
  memory: readonly MemoryAccess[] = [];
  /** Where it was written, or the instruction that it was made for. */
  sourceOffset = 0;
  /** The virtual registers left of the `=`. */
  results: readonly Register[] = [];
  /** The virtual registers that it reads. */
  sources: readonly Register[] = [];

  constructor(
    /** Never reused within a function. */
    readonly id: number,
    readonly opcode: string,
    /** Left of the `=`. */
    public outputs: readonly Operand[],
    public operands: readonly Operand[],
    public flags: readonly string[],
  ) {}

  get result(): Register {
    return this.results[0];
  }

  /** The first immediate or constant among its operands. Of a float, its bits. */
  get number(): bigint {
    const operand = this.operands.find((candidate) => 'value' in candidate);
    invariant(operand, 'the instruction has a number');
    return operand.value;
  }

  get predicate(): string {
    const [operand] = this.operands;
    invariant(operand.kind === 'predicate', 'a comparison starts with its predicate');
    return operand.predicate;
  }

  /** The text of its first operand that irlab does not model, such as `@table` or `%stack.0`. */
  get symbol(): string {
    return this.operands.find((operand) => operand.kind === 'other')?.text ?? '';
  }

  /** The intrinsic that it calls, such as `llvm.amdgcn.rcp`. */
  get intrinsic(): string | undefined {
    if (!this.opcode.startsWith('G_INTRINSIC')) return undefined;
    return /^intrinsic\(@(.*)\)$/.exec(this.symbol)?.[1];
  }

  /** The blocks that it names. */
  get blocks(): MachineBlock[] {
    return this.operands.flatMap((operand) => (operand.kind === 'block' ? operand.block : []));
  }
}
