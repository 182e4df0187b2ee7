/** The object that a pointer points into: a global, an alloca, an allocation, or one unknown. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { allocatedSize } from '../../facts/library/allocators';
import { isNullValue } from '../../ir/constants';
import { argumentAttribute, resultAttribute } from '../../ir/effects';
import { intrinsicOf, is, isCallLike, type CallLike } from '../../ir/instruction';
import { alignUp, allocationSize, isScalable, isSized } from '../../ir/type-layout';
import type { Value } from '../../ir/values';
import { asAddress } from '../pointers';
import { allocaSize } from './location';

/** How many steps are followed from a pointer towards its object. */
export const MAX_DERIVATION_LENGTH = 10;

/** The pointer of which this one is merely another name, perhaps in another address space. */
export function renamedPointer(pointer: Value): Value | undefined {
  if (pointer.kind === 'alias') return pointer.isInterposable ? undefined : pointer.target;
  if (pointer.kind !== 'instruction' && pointer.kind !== 'expression') return undefined;
  const { opcode } = pointer;
  if (opcode === 'bitcast' || opcode === 'addrspacecast') return pointer.operands[0];
  if (is(pointer, 'phi') && pointer.operandCount === 1) return pointer.operand(0);
  if (!isCallLike(pointer)) return undefined;
  if (callsIntrinsic(pointer, 'returnsItsPointer')) return pointer.operand(0);
  // A coroutine may go on in another thread, which has other thread-local variables.
  const isOneThread = !pointer.parent?.parent?.attributes.fn.has('presplitcoroutine');
  if (pointer.intrinsic === 'llvm.threadlocal.address' && isOneThread) return pointer.operand(0);
  for (let index = 0, count = pointer.argumentCount; index < count; index++) {
    if (argumentAttribute(pointer, index, 'returned')) return pointer.operand(index);
  }
  return undefined;
}

/** Follows `step` from pointer to pointer. Dead code can compute a pointer from itself. */
function follow(start: Value, step: (pointer: Value) => Value | undefined): Value {
  let pointer = start;
  for (let steps = 0; steps < MAX_DERIVATION_LENGTH; steps++) {
    const source = step(pointer);
    if (source?.type.kind !== 'pointer') break;
    pointer = source;
  }
  return pointer;
}

/** Most pointers are of these kinds, and come from no other. */
function isOrigin(pointer: Value): boolean {
  if (pointer.kind === 'instruction')
    return pointer.opcode === 'load' || pointer.opcode === 'alloca';
  return pointer.kind === 'argument' || pointer.kind === 'variable';
}

function sameAddress(pointer: Value): Value | undefined {
  if (isOrigin(pointer)) return undefined;
  if (is(pointer, 'getelementptr') && !isNullValue(pointer.operand(pointer.operandCount - 1))) {
    return undefined;
  }
  if (intrinsicOf(pointer) === 'llvm.threadlocal.address') return undefined;
  const address = asAddress(pointer);
  if (!address) return renamedPointer(pointer);
  return address.indices.every(isNullValue) ? address.pointer : undefined;
}

/** The plainest name of the same address. */
export function stripPointerCasts(pointer: Value): Value {
  return follow(pointer, sameAddress);
}

/** An intrinsic that keeps nothing of its first argument, but for its result. */
export function returnsPointerIntoArgument(call: CallLike): boolean {
  return call.intrinsic === 'llvm.ptrmask' || callsIntrinsic(call, 'returnsItsPointer');
}

function sameObject(pointer: Value): Value | undefined {
  if (is(pointer, 'getelementptr')) return pointer.pointer;
  if (isOrigin(pointer)) return undefined;
  if (isCallLike(pointer) && intrinsicOf(pointer) === 'llvm.ptrmask') return pointer.operand(0);
  return asAddress(pointer)?.pointer ?? renamedPointer(pointer);
}

/** It stops at a phi or a select, and after a few steps. */
export function underlyingObject(pointer: Value): Value {
  return follow(pointer, sameObject);
}

/** All that the pointer may come from through phis and selects, unless that is more than `limit`. */
export function underlyingObjects(pointer: Value, limit: number): Value[] | undefined {
  const objects: Value[] = [];
  const seen = new Set([underlyingObject(pointer)]);
  for (const object of seen) {
    if (seen.size > limit) return undefined;
    if (is(object, 'phi') || is(object, 'select')) {
      if (object.operandCount > limit) return undefined;
      for (const source of object.operands.slice(object.opcode === 'select' ? 1 : 0)) {
        seen.add(underlyingObject(source));
      }
    } else objects.push(object);
  }
  return objects;
}

/** An object that, at first, only this function has a pointer to. */
export function isLocalObject(object: Value): boolean {
  if (object.kind === 'argument') {
    return object.attributes.has('noalias') || object.attributes.has('byval');
  }
  return is(object, 'alloca') || (isCallLike(object) && !!resultAttribute(object, 'noalias'));
}

/** Two different identified objects never overlap. */
export function isIdentifiedObject(object: Value): boolean {
  const { kind } = object;
  return kind === 'variable' || kind === 'function' || kind === 'ifunc' || isLocalObject(object);
}

/** How many bytes the object has. An aligned access may read on into the `padded` size. */
export function objectSize(object: Value, padded = false): bigint | undefined {
  let size: bigint | undefined;
  let align = 1;
  if (is(object, 'alloca')) [size, align] = [allocaSize(object), object.details.align];
  else if (isCallLike(object)) size = allocatedSize(object);
  else if (object.kind === 'argument') {
    const type = object.attributes.get('byval')?.type;
    size = type && !isScalable(type) ? allocationSize(object.fn.module.layout, type) : undefined;
    align = Number(object.attributes.number('align') ?? 1);
  } else if (object.kind === 'variable' && !object.isDeclaration && !object.isInterposable) {
    const { valueType, module, properties } = object;
    if (!isSized(valueType) || isScalable(valueType)) return undefined;
    [size, align] = [allocationSize(module.layout, valueType), properties.align || 1];
  }
  return size && padded ? alignUp(size, align) : size;
}
