/** Tells apart the instructions and intrinsics that reserve, read and write memory. */
import { isNullValue } from './constants';
import { Flag } from './flags';
import { intrinsicOf, is, type Instruction, type Load, type Store } from './instruction';
import type { Type } from './types';
import type { Value } from './values';

export function accessedType(access: Load | Store): Type {
  return access.opcode === 'load' ? access.type : access.value.type;
}

export function isMemset(value: Value): boolean {
  const name = intrinsicOf(value);
  return name === 'llvm.memset' || name === 'llvm.memset.inline';
}

export function isMemoryCopy(value: Value): boolean {
  const name = intrinsicOf(value);
  return name === 'llvm.memcpy' || name === 'llvm.memcpy.inline' || name === 'llvm.memmove';
}

/** Its arguments are a destination, a source or a byte, a length, and whether it is volatile. */
export function isMemoryIntrinsic(value: Value): boolean {
  return isMemset(value) || isMemoryCopy(value);
}

export function isVolatile(inst: Instruction): boolean {
  return isMemoryIntrinsic(inst) ? !isNullValue(inst.operand(3)) : inst.has(Flag.volatile);
}

/** An `alloca` that runs once and has a constant size, and so has a fixed place in the frame. */
export function isStaticAlloca(value: Value): boolean {
  if (!is(value, 'alloca') || value.has(Flag.inalloca)) return false;
  return value.block.isEntry && value.operand(0).kind === 'int';
}
