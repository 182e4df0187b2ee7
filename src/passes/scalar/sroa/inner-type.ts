/** The type that some bytes of a slot were declared with. */
import { structLayout } from '../../../core/ir/type-layout';
import { arrayType, isAggregate, structType } from '../../../core/ir/types';
import type { StructType, Type } from '../../../core/ir/types';
import type { DataLayout } from '../../../core/target/data-layout';
import { bitsIn, bytesAllocated } from './sizes';

/** A member, or a run of members, that takes up exactly these bytes. */
export function innerType(
  layout: DataLayout,
  outer: Type,
  offset: number,
  size: number,
): Type | undefined {
  let type = outer;
  let at = offset;
  for (;;) {
    const total = bytesAllocated(layout, type);
    if (at === 0 && size === total) return unwrapped(layout, type);
    const member = at + size <= total ? memberAt(layout, type, at) : undefined;
    if (!member) return undefined;
    const memberSize = bytesAllocated(layout, member.type);
    if (at + size <= member.offset + memberSize) {
      type = member.type;
      at -= member.offset;
      continue;
    }
    if (at !== member.offset) return undefined;
    if (type.kind === 'struct') return fieldsBetween(layout, type, at, at + size);
    return size % memberSize === 0 ? arrayType(member.type, BigInt(size / memberSize)) : undefined;
  }
}

/** `{ [1 x float] }` is just a `float`. */
function unwrapped(layout: DataLayout, outer: Type): Type {
  let type = outer;
  while (isAggregate(type)) {
    const inner = memberAt(layout, type, 0)?.type;
    if (!inner || bytesAllocated(layout, inner) < bytesAllocated(layout, type)) break;
    if (bitsIn(layout, inner) < bitsIn(layout, type)) break;
    type = inner;
  }
  return type;
}

function fieldAt(layout: DataLayout, type: StructType, offset: number): number {
  return structLayout(layout, type).offsets.findLastIndex((start) => start <= offset);
}

function memberAt(
  layout: DataLayout,
  type: Type,
  offset: number,
): { type: Type; offset: number } | undefined {
  if (type.kind === 'struct') {
    const index = fieldAt(layout, type, offset);
    return { type: type.fields[index], offset: Number(structLayout(layout, type).offsets[index]) };
  }
  if (type.kind !== 'array' && type.kind !== 'vector') return undefined;
  const stride = bytesAllocated(layout, type.element);
  const index = Math.floor(offset / stride);
  return index < type.length ? { type: type.element, offset: index * stride } : undefined;
}

function fieldsBetween(
  layout: DataLayout,
  type: StructType,
  begin: number,
  end: number,
): Type | undefined {
  const { offsets, size } = structLayout(layout, type);
  const last = end < size ? fieldAt(layout, type, end) : undefined;
  if (last !== undefined && Number(offsets[last]) !== end) return undefined;
  const run = structType(type.fields.slice(fieldAt(layout, type, begin), last), type.packed);
  return Number(structLayout(layout, run).size) === end - begin ? run : undefined;
}
