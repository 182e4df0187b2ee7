/** The kinds of value. Narrow one by its `kind`, and an instruction further by its `opcode`. */
import type { BasicBlock } from './block';
import type { CompositeConstant, Constant } from './constants';
import type { Argument } from './function';
import type { GlobalValue } from './globals';
import type { Instruction } from './instruction';
import type { MetadataValue } from './metadata';
import { PTR, type FunctionType } from './types';
import { ValueBase } from './use';

export type LocalValue = Argument | BasicBlock | Instruction;
export type Value = LocalValue | Constant | InlineAsm | MetadataValue | Placeholder;
export type User = Instruction | CompositeConstant | GlobalValue;

export const INLINE_ASM_KEYWORDS = ['sideeffect', 'alignstack', 'inteldialect', 'unwind'] as const;

/** The callee of `call void asm "nop", ""()`. Equal ones in a module are the same object. */
export class InlineAsm extends ValueBase {
  readonly kind = 'asm';

  constructor(
    readonly functionType: FunctionType,
    readonly text: string,
    readonly constraints: string,
    readonly keywords: readonly (typeof INLINE_ASM_KEYWORDS)[number][],
  ) {
    super(PTR);
  }
}

/** Stands for a local value that is used before it is defined. None is left in a parsed module. */
export class Placeholder extends ValueBase {
  readonly kind = 'placeholder';
}

export function isInstruction(value: Value): value is Instruction {
  return value.kind === 'instruction';
}

export function isLocal(value: Value): value is LocalValue {
  const { kind } = value;
  return kind === 'instruction' || kind === 'argument' || kind === 'block';
}

export function isGlobal(value: Value): value is GlobalValue {
  const { kind } = value;
  return kind === 'function' || kind === 'variable' || kind === 'alias' || kind === 'ifunc';
}

export function isConstant(value: Value): value is Constant {
  const { kind } = value;
  if (kind === 'instruction' || kind === 'argument' || kind === 'block') return false;
  return kind !== 'asm' && kind !== 'metadata' && kind !== 'placeholder';
}
