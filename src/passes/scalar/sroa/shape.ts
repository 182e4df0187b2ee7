/** Choosing the type of a piece, so that as many of its accesses as possible take all of it. */
import { is, type Alloca } from '../../../core/ir/instruction';
import { accessedType, isVolatile } from '../../../core/ir/memory-operations';
import {
  arrayType,
  I8,
  integerType,
  MAX_INTEGER_WIDTH,
  type IntegerType,
  type Type,
  type VectorType,
} from '../../../core/ir/types';
import type { DataLayout } from '../../../core/target/data-layout';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { canCastBits } from '../../../core/transform/reinterpret';
import { innerType } from './inner-type';
import type { Partition } from './partitions';
import { bitsIn, bytesAllocated, bytesStored, fillsItsBytes, lengthOf } from './sizes';
import { vectorFor } from './vector-shape';

export interface Shape {
  readonly type: Type;
  /** Set if a part is reached by shifting and masking the whole, seen as this integer. */
  readonly asInteger?: IntegerType;
  /** Set if a part is reached as some lanes of the whole, which is this vector. */
  readonly asVector?: VectorType;
}

export function shapeOf(layout: DataLayout, alloca: Alloca, partition: Partition): Shape {
  const size = lengthOf(partition);
  const vector = vectorFor(layout, partition);
  const asLanes = vector && { type: vector, asVector: vector };
  if (asLanes && vector.element.kind === 'float' && vector.length > 1) return asLanes;

  const asBits = (type: Type | undefined): Shape | undefined =>
    type && canShiftAndMask(layout, partition, type)
      ? { type, asInteger: integerType(bitsIn(layout, type)) }
      : undefined;
  const { common, widestInteger } = typesOfWholeAccesses(layout, partition);
  if (common) return asLanes ?? asBits(common) ?? { type: common };

  const native = layout.nativeWidths.includes(size * 8) ? integerType(size * 8) : undefined;
  let declared = innerType(layout, alloca.details.elementType, partition.begin, size);
  if (declared?.kind === 'array' && declared.element.kind === 'integer') {
    declared = native ?? declared;
  }
  if (declared) return asBits(declared) ?? asLanes ?? asBits(widestInteger) ?? { type: declared };
  return { type: widestInteger ?? native ?? arrayType(I8, BigInt(size)) };
}

function typesOfWholeAccesses(
  layout: DataLayout,
  partition: Partition,
): { common?: Type; widestInteger?: Type } {
  const types = new Set<Type | undefined>();
  let widest: IntegerType | undefined;
  for (const { user, begin, end } of partition.slices) {
    if (is(user, 'call') || begin !== partition.slices[0].begin || end !== partition.end) continue;
    const type = is(user, 'load') || is(user, 'store') ? accessedType(user) : undefined;
    if (type?.kind === 'integer') {
      if (type.width % 8 !== 0 || type.width / 8 > end - begin) continue;
      if (!widest || widest.width < type.width) widest = type;
    }
    types.add(type);
  }
  const ifLargeEnough = (type: Type | undefined): Type | undefined =>
    type && bytesAllocated(layout, type) >= lengthOf(partition) ? type : undefined;
  const common = types.size === 1 ? [...types][0] : undefined;
  return { common: ifLargeEnough(common), widestInteger: ifLargeEnough(widest) };
}

/** It is only worth it if something also loads or stores the whole. */
function canShiftAndMask(layout: DataLayout, partition: Partition, type: Type): boolean {
  const width = bitsIn(layout, type);
  if (width > MAX_INTEGER_WIDTH || width % 8 !== 0) return false;
  if (!canCastBits(layout, type, integerType(width))) return false;

  const wholeEnd = partition.begin + width / 8;
  let isUsedWhole = partition.slices.length === 0 && layout.nativeWidths.includes(width);
  for (const { user, begin, end, isSplittable } of [...partition.slices, ...partition.tails]) {
    if (isLifetimeMarker(user)) continue;
    if (end > wholeEnd || isVolatile(user)) return false;
    if (is(user, 'call') && isSplittable) continue;
    if (!is(user, 'load') && !is(user, 'store')) return false;
    const accessed = accessedType(user);
    if (bytesStored(layout, accessed) > width / 8 || begin < partition.begin) return false;
    const isWhole = begin === partition.begin && end === wholeEnd;
    const fits =
      accessed.kind === 'integer'
        ? fillsItsBytes(layout, accessed)
        : isWhole && canCastBits(layout, accessed, type);
    if (!fits) return false;
    isUsedWhole ||= isWhole && accessed.kind !== 'vector';
  }
  return isUsedWhole;
}
