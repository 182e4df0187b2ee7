/** The bytes that an access touches, and the words in which questions about them are answered. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { reachThrough } from '../../facts/library/accesses';
import { integerValue } from '../../ir/constants';
import { is, type CallLike, type Instruction, type Load, type Store } from '../../ir/instruction';
import { accessedType, isMemoryIntrinsic } from '../../ir/memory-operations';
import { allocationSize, isScalable, storeSize } from '../../ir/type-layout';
import type { Type } from '../../ir/types';
import type { Value } from '../../ir/values';

/** A number of bytes, or any number from the pointer onward, or any part of its object. */
export type Extent = bigint | 'onward' | 'anywhere';

export interface MemoryLocation {
  readonly pointer: Value;
  readonly size: Extent;
  /** Whether the access may stop short of its size, and so fit in a smaller object. */
  readonly isUpperBound?: boolean;
  /** The access whose `!tbaa`, `!alias.scope` and `!noalias` describe the location. */
  readonly tagged?: Instruction;
}

/** `must` is for two that start at one address, and `partial` for others that surely overlap. */
export type Overlap = 'no' | 'may' | 'partial' | 'must';

function accessed(inst: Instruction, pointer: Value, type: Type): MemoryLocation {
  const size = isScalable(type) ? 'onward' : storeSize(inst.fn.module.layout, type);
  return { pointer, size, tagged: inst };
}

export function locationOf(inst: Load | Store): MemoryLocation {
  return accessed(inst, inst.pointer, accessedType(inst));
}

/** For any instruction that touches one place only. */
export function onlyLocationOf(inst: Instruction): MemoryLocation | undefined {
  if (inst.opcode === 'load' || inst.opcode === 'store') return locationOf(inst);
  const isUpdate = inst.opcode === 'cmpxchg' || inst.opcode === 'atomicrmw';
  return isUpdate ? accessed(inst, inst.pointer, inst.operand(1).type) : undefined;
}

/** What a call can reach through one of its operands. */
export function argumentLocation(call: CallLike, index: number): MemoryLocation {
  const pointer = call.operand(index);
  const reach = reachThrough(call, index);
  if (reach) {
    const { bytes, isUpperBound } = reach;
    return { pointer, size: bytes ?? 'onward', isUpperBound, tagged: call };
  }
  let size: Extent = 'anywhere';
  if (isMemoryIntrinsic(call)) size = integerValue(call.operand(2)) ?? 'onward';
  else if (callsIntrinsic(call, 'lifetimeMarker')) size = allocaSize(pointer) ?? 'onward';
  return { pointer, size, tagged: call };
}

export function allocaSize(object: Value): bigint | undefined {
  if (!is(object, 'alloca') || isScalable(object.details.elementType)) return undefined;
  const count = integerValue(object.operand(0));
  return count && count * allocationSize(object.fn.module.layout, object.details.elementType);
}
