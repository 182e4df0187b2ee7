/** The bytes that an access touches. */
import { intrinsicSet } from '../../facts/intrinsics';
import { reachThrough } from '../../facts/library/accesses';
import { integerValue } from '../../ir/constants';
import { is, type CallLike, type Instruction, type Load, type Store } from '../../ir/instruction';
import { accessedType } from '../../ir/memory-operations';
import { allocationSize, isScalable, storeSize } from '../../ir/type-layout';
import type { Type } from '../../ir/types';
import type { Value } from '../../ir/values';

/** A number of bytes, or any number from the pointer onward, or any part of its object. */
export type LocationSize = bigint | 'onward' | 'anywhere';

export interface MemoryLocation {
  readonly pointer: Value;
  readonly size: LocationSize;
  /** Whether the access may stop short of its size, and so fit in a smaller object. */
  readonly isUpperBound?: boolean;
  /** Whether the pointer may be that of another iteration of a loop than what it is compared with. */
  readonly isOfAnyIteration?: boolean;
  /** The access whose `!tbaa`, `!alias.scope` and `!noalias` describe the location. */
  readonly tagged?: Instruction;
}

function sizeOf(type: Type, inst: Instruction): LocationSize {
  return isScalable(type) ? 'onward' : storeSize(inst.fn.module.layout, type);
}

export function locationOf(inst: Load | Store): MemoryLocation {
  return { pointer: inst.pointer, size: sizeOf(accessedType(inst), inst), tagged: inst };
}

/** For any instruction but a call that touches one place only. */
export function onlyLocationOf(inst: Instruction): MemoryLocation | undefined {
  if (inst.opcode === 'load' || inst.opcode === 'store') return locationOf(inst);
  if (inst.opcode === 'va_arg') return { pointer: inst.operand(0), size: 'onward', tagged: inst };
  if (inst.opcode !== 'cmpxchg' && inst.opcode !== 'atomicrmw') return undefined;
  return { pointer: inst.pointer, size: sizeOf(inst.operand(1).type, inst), tagged: inst };
}

/** All of the object that the pointer points into. */
export function wholeObject(pointer: Value): MemoryLocation {
  return { pointer, size: 'anywhere' };
}

// prettier-ignore
const LENGTH_COMES_THIRD = intrinsicSet(
  'llvm.memset', 'llvm.memset.*', 'llvm.memcpy', 'llvm.memcpy.*', 'llvm.memmove', 'llvm.memmove.*',
);

/**
 * What a call can reach through one of its operands. For `llvm.memcpy`, 0 gives what it writes and
 * 1 what it reads.
 */
export function argumentLocation(call: CallLike, index: number): MemoryLocation {
  const pointer = call.operand(index);
  const location = (size: LocationSize | undefined, isUpperBound = false): MemoryLocation => ({
    pointer,
    size: size ?? 'onward',
    isUpperBound,
    tagged: call,
  });
  const numberAt = (at: number): bigint | undefined => {
    const number = integerValue(call.operand(at));
    // A size of -1 stands for all of the object.
    return number !== undefined && number < 1n << 62n ? number : undefined;
  };
  if (LENGTH_COMES_THIRD.has(call.intrinsic)) return location(numberAt(2));
  switch (call.intrinsic) {
    case 'llvm.lifetime.start':
    case 'llvm.lifetime.end':
      return location(allocaSize(pointer));
    case 'llvm.invariant.start':
      return location(numberAt(0));
    case 'llvm.invariant.end':
      return location(index === 0 ? 0n : numberAt(1));
    case 'llvm.masked.load':
      return location(sizeOf(call.type, call), true);
    case 'llvm.masked.store':
      return location(sizeOf(call.operand(0).type, call), true);
    case 'llvm.experimental.memset.pattern': {
      const [count, { type }] = [numberAt(2), call.operand(1)];
      if (count === undefined || isScalable(type)) return location('onward');
      return location(count * allocationSize(call.fn.module.layout, type));
    }
    default: {
      const reach = reachThrough(call, index);
      return reach ? location(reach.bytes, reach.isUpperBound) : location('anywhere');
    }
  }
}

export function allocaSize(object: Value): bigint | undefined {
  if (!is(object, 'alloca') || isScalable(object.details.elementType)) return undefined;
  const count = integerValue(object.operand(0));
  return count && count * allocationSize(object.fn.module.layout, object.details.elementType);
}
