/** What can be told about a pointer from how it was computed. */
import { addressSteps, bytesAdded } from '../ir/address';
import { integerValue, nullValue } from '../ir/constants';
import { resultAttribute } from '../ir/effects';
import { Flag } from '../ir/flags';
import type { IRFunction } from '../ir/function';
import { is, isCallLike } from '../ir/instruction';
import { operationOf } from '../ir/operation';
import {
  abiAlignment,
  allocationSize,
  indexType,
  isScalable,
  isSized,
  preferredAlignment,
  storeSize,
} from '../ir/type-layout';
import { addressSpaceOf, I8, scalarWidth, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { toSigned } from '../numeric/integer';
import type { DataLayout } from '../target/data-layout';

/** A `getelementptr`, whether it is an instruction or a constant expression. */
export interface Address {
  readonly elementType: Type;
  readonly pointer: Value;
  readonly indices: readonly Value[];
  readonly flags: number;
}

export function asAddress(value: Value): Address | undefined {
  if (is(value, 'getelementptr')) {
    const { pointer, indices, flags } = value;
    return { elementType: value.details.elementType, pointer, indices, flags };
  }
  if (value.kind !== 'expression') return undefined;
  const { elementType, flags = 0 } = value.details;
  const [pointer, ...indices] = value.operands;
  return elementType && { elementType, pointer, indices, flags };
}

/** The bytes that an address adds to its pointer, if all its indices are constants. */
export function constantOffsetOf(layout: DataLayout, address: Address): bigint | undefined {
  const [only] = address.indices;
  // Nearly all addresses are of this form, once `instcombine` has run.
  if (address.indices.length === 1 && address.elementType === I8) {
    const width = scalarWidth(indexType(layout, address.pointer.type));
    if (only.kind === 'int' && only.type.width === width) return only.signed;
  }
  if (address.indices.some((index) => !isConstant(index))) return undefined;
  let offset = 0n;
  for (const step of addressSteps(address.elementType, address.indices) ?? []) {
    const index = integerValue(step.index);
    if (index === undefined || (index !== 0n && isScalable(step.struct ?? step.reached))) {
      return undefined;
    }
    offset += bytesAdded(layout, step, index);
  }
  return toSigned(offset, scalarWidth(indexType(layout, address.pointer.type)));
}

/**
 * Dead code can compute a pointer from itself. A walk up to a base notices such a ring by Brent's
 * method: it comes back to the pointer that it had after the last power of two steps.
 */
class Walk {
  private steps = 0;
  private landmark: Value | undefined;

  mayGoOn(from: Value): boolean {
    if (from === this.landmark) return false;
    if ((++this.steps & (this.steps - 1)) === 0) this.landmark = from;
    return true;
  }
}

/** The pointer as a base and a constant number of bytes from it, through steps with these flags. */
export function baseAndOffset(
  layout: DataLayout,
  pointer: Value,
  flags = 0,
): { base: Value; offset: bigint } {
  let base = pointer;
  let offset = 0n;
  for (const walk = new Walk(); walk.mayGoOn(base);) {
    const address = asAddress(base);
    const isFollowed = address?.pointer.type === base.type && (address.flags & flags) === flags;
    const added = isFollowed ? constantOffsetOf(layout, address) : undefined;
    if (is(base, 'bitcast') && base.value.type === base.type) base = base.value;
    else if (base.kind === 'alias' && !base.isInterposable) base = base.target;
    else if (address && added !== undefined) {
      base = address.pointer;
      offset += added;
    } else break;
  }
  if (offset === 0n) return { base, offset };
  return { base, offset: toSigned(offset, scalarWidth(indexType(layout, pointer.type))) };
}

/** Looks through every `getelementptr` that stays within its object, whatever its indices. */
export function inBoundsBase(pointer: Value): Value {
  let base = pointer;
  for (const walk = new Walk(); walk.mayGoOn(base);) {
    const address = asAddress(base);
    if (!address || !(address.flags & Flag.inbounds)) break;
    base = address.pointer;
  }
  return base;
}

/** Whether an object may lie at address 0. */
export function isNullPointerValid(pointer: Type, fn: IRFunction | undefined): boolean {
  return addressSpaceOf(pointer) !== 0 || (fn?.attributes.fn.has('null_pointer_is_valid') ?? false);
}

/** Whether no memory can be freed while the function runs, by itself or by another thread. */
function freesNothing({ attributes }: IRFunction): boolean {
  return attributes.fn.has('nofree') && attributes.fn.has('nosync');
}

/** Whether what it points to is sure to last for as long as the function runs. */
export function cannotBeFreed(pointer: Value): boolean {
  if (isConstant(pointer) || is(pointer, 'alloca')) return true;
  if (pointer.kind !== 'argument') return false;
  return pointer.attributes.has('byval') || freesNothing(pointer.fn);
}

/** How many bytes from here on can be read without a trap, for as long as the function runs. */
export function dereferenceableBytes(layout: DataLayout, pointer: Value): bigint {
  if (pointer.kind === 'variable') {
    const exists = pointer.properties.linkage !== 'extern_weak' && isSized(pointer.valueType);
    return exists ? storeSize(layout, pointer.valueType) : 0n;
  }
  if (is(pointer, 'alloca')) {
    const count = integerValue(pointer.operand(0)) ?? 0n;
    return count * allocationSize(layout, pointer.details.elementType);
  }
  if (pointer.kind === 'argument') {
    const { attributes } = pointer;
    const copy = ['byval', 'byref', 'sret', 'inalloca'].map((name) => attributes.get(name)?.type);
    const type = copy.find((candidate) => candidate !== undefined);
    return attributes.number('dereferenceable') ?? (type ? storeSize(layout, type) : 0n);
  }
  if (isCallLike(pointer)) return resultAttribute(pointer, 'dereferenceable')?.numbers?.[0] ?? 0n;
  return (is(pointer, 'load') && pointer.metadata('dereferenceable')?.integerAt(0)) || 0n;
}

/** The same, for a pointer that may be null instead. */
export function bytesUnlessNull(pointer: Value): bigint {
  const name = 'dereferenceable_or_null';
  if (pointer.kind === 'argument') return pointer.attributes.number(name) ?? 0n;
  if (isCallLike(pointer)) return resultAttribute(pointer, name)?.numbers?.[0] ?? 0n;
  return (is(pointer, 'load') && pointer.metadata(name)?.integerAt(0)) || 0n;
}

/** The alignment that the pointer's own definition states. */
export function declaredAlignment(layout: DataLayout, pointer: Value): number {
  if (pointer.kind === 'variable') {
    const { valueType, properties, isDeclaration } = pointer;
    if (properties.align > 0 || !isSized(valueType)) return Math.max(properties.align, 1);
    const isFinal =
      !isDeclaration && (pointer.hasLocalLinkage || properties.linkage === 'external');
    if (!isFinal) return abiAlignment(layout, valueType);
    // A variable that is larger than a vector register is aligned for one.
    return Math.max(
      preferredAlignment(layout, valueType),
      storeSize(layout, valueType) > 16n ? 16 : 1,
    );
  }
  if (is(pointer, 'alloca')) return pointer.details.align;
  if (pointer.kind === 'argument') return Number(pointer.attributes.number('align') ?? 1);
  if (isCallLike(pointer)) return Number(resultAttribute(pointer, 'align')?.numbers?.[0] ?? 1);
  return Number((is(pointer, 'load') && pointer.metadata('align')?.integerAt(0)) || 1);
}

/** Whether a load of this type and alignment from the pointer can never trap. */
export function isDereferenceable(
  layout: DataLayout,
  pointer: Value,
  type: Type,
  align: number,
): boolean {
  if (!isSized(type) || isScalable(type)) return false;
  const { base, offset } = baseAndOffset(layout, pointer);
  const isAligned = declaredAlignment(layout, base) >= align && offset % BigInt(align) === 0n;
  const available = dereferenceableBytes(layout, base);
  const end = offset + storeSize(layout, type);
  return isAligned && offset >= 0n && available > 0n && end <= available;
}

/** How many bytes after `from` the pointer `to` is, if that is a constant. */
export function distanceBetween(layout: DataLayout, from: Value, to: Value): bigint | undefined {
  const [start, end] = [baseAndOffset(layout, from), baseAndOffset(layout, to)];
  if (start.base === end.base) return end.offset - start.offset;
  // Two fields of `a[i]` differ only in their last indices.
  const [a, b] = [asAddress(start.base), asAddress(end.base)];
  if (!a || !b || a.pointer !== b.pointer || a.elementType !== b.elementType) return undefined;
  const differing = a.indices.findIndex((index, at) => index !== b.indices[at]);
  const shared = differing < 0 ? a.indices.length : differing;
  const [before, after] = [a, b].map((address) => {
    const steps = addressSteps(address.elementType, address.indices) ?? [];
    const indices = steps.map(({ index, struct }, at) =>
      at < shared && !struct ? nullValue(index.type) : index,
    );
    return constantOffsetOf(layout, { ...address, indices });
  });
  if (before === undefined || after === undefined) return undefined;
  return end.offset + after - (start.offset + before);
}

/** The pointer whose address this integer is. */
export function pointerBehind(value: Value): Value | undefined {
  const cast = operationOf(value);
  return cast?.opcode === 'ptrtoint' || cast?.opcode === 'ptrtoaddr' ? cast.operands[0] : undefined;
}
