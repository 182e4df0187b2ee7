/** The object that a pointer points into: a global, an alloca, an allocation, or one unknown. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { argumentAttribute, resultAttribute } from '../../ir/effects';
import { intrinsicOf, is, isCallLike } from '../../ir/instruction';
import { alignUp, allocationSize, isScalable, isSized } from '../../ir/type-layout';
import type { Value } from '../../ir/values';
import { asAddress } from '../pointers';
import { allocaSize } from './location';

/** How many steps are followed from a pointer towards its object. */
export const MAX_DERIVATION_LENGTH = 10;

/** The pointer of which this one is merely another name. */
export function renamedPointer(pointer: Value): Value | undefined {
  if (pointer.kind === 'alias') return pointer.isInterposable ? undefined : pointer.target;
  if (is(pointer, 'bitcast') && pointer.value.type === pointer.type) return pointer.value;
  if (is(pointer, 'phi') && pointer.operandCount === 1) return pointer.operand(0);
  if (!isCallLike(pointer)) return undefined;
  if (callsIntrinsic(pointer, 'returnsItsPointer')) return pointer.operand(0);
  for (let index = 0, count = pointer.argumentCount; index < count; index++) {
    if (argumentAttribute(pointer, index, 'returned')) return pointer.operand(index);
  }
  return undefined;
}

/** The pointer that this one is computed from, if both are sure to point into one object. */
function sourceOf(pointer: Value): Value | undefined {
  if (pointer.kind === 'expression') return asAddress(pointer)?.pointer;
  if (pointer.kind !== 'instruction') return renamedPointer(pointer);
  const isAdjusted =
    pointer.opcode === 'getelementptr' ||
    pointer.opcode === 'addrspacecast' ||
    intrinsicOf(pointer) === 'llvm.ptrmask';
  return isAdjusted ? pointer.operand(0) : renamedPointer(pointer);
}

export function underlyingObject(pointer: Value): Value {
  let object = pointer;
  for (let steps = 0; steps < MAX_DERIVATION_LENGTH; steps++) {
    const source = sourceOf(object);
    if (source?.type.kind !== 'pointer') break;
    object = source;
  }
  return object;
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
  return object.kind === 'variable' || object.kind === 'function' || isLocalObject(object);
}

/** The most bytes that one access to the object can cover, counting its padding. */
export function largestAccess(object: Value): bigint | undefined {
  if (is(object, 'alloca')) {
    const size = allocaSize(object);
    return size && alignUp(size, object.details.align);
  }
  if (object.kind !== 'variable' || object.isDeclaration || object.isInterposable) return undefined;
  if (!isSized(object.valueType) || isScalable(object.valueType)) return undefined;
  const size = allocationSize(object.module.layout, object.valueType);
  return alignUp(size, object.properties.align || 1);
}
