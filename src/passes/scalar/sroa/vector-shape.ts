/** Finding a vector type such that each access to a piece is of some whole lanes. */
import { is } from '../../../core/ir/instruction';
import { accessedType, isVolatile } from '../../../core/ir/memory-operations';
import {
  integerType,
  scalarType,
  vectorType,
  type Type,
  type VectorType,
} from '../../../core/ir/types';
import type { DataLayout } from '../../../core/target/data-layout';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { canCastBits } from '../../../core/transform/reinterpret';
import { lanesType } from './bits';
import type { Partition } from './partitions';
import { bitsIn, isSameSpan, lengthOf, overlapOf } from './sizes';
import type { Slice } from './slices';

/** Code generators cannot build longer vectors. */
const MAX_LANES = 65_535;

export function vectorFor(layout: DataLayout, partition: Partition): VectorType | undefined {
  const wholeVectors: VectorType[] = [];
  const accessed = new Set<Type>();
  const pointerParts = new Set<Type>();
  for (const slice of partition.slices) {
    if (!is(slice.user, 'load') && !is(slice.user, 'store')) continue;
    const type = accessedType(slice.user);
    const isWhole = isSameSpan(slice, partition);
    if (!isWhole && scalarType(type).kind === 'pointer') pointerParts.add(type);
    else accessed.add(type);
    if (isWhole && type.kind === 'vector') wholeVectors.push(type);
  }
  if (wholeVectors.length === 0) return undefined;
  const bits = bitsIn(layout, wholeVectors[0]);
  if (wholeVectors.some((vector) => bitsIn(layout, vector) !== bits)) return undefined;

  // A scalar that is accessed suggests a vector of such scalars.
  const suggestedBy = (types: ReadonlySet<Type>): VectorType[] =>
    [...types].flatMap((type) => {
      if (!['integer', 'float', 'pointer'].includes(type.kind)) return [];
      const width = bitsIn(layout, type);
      const isNew = wholeVectors.some(({ element }) => bitsIn(layout, element) !== width);
      return isNew && width < bits && bits % width === 0 ? vectorType(type, bits / width) : [];
    });
  const slices = [...partition.slices, ...partition.tails];
  const suits = (vector: VectorType): boolean =>
    vector.length <= MAX_LANES &&
    slices.every((slice) => isWholeLanes(layout, partition, slice, vector));
  return (
    inOrderOfPreference(layout, [...wholeVectors, ...suggestedBy(accessed)]).find(suits) ??
    inOrderOfPreference(layout, suggestedBy(pointerParts)).find(suits)
  );
}

/** Where the accesses disagree, pointers must stay pointers, and all else becomes integers. */
function inOrderOfPreference(layout: DataLayout, candidates: VectorType[]): VectorType[] {
  const distinct = [...new Set(candidates)];
  if (distinct.length <= 1) return distinct;
  const ofPointers = distinct.filter(({ element }) => element.kind === 'pointer');
  if (ofPointers.length > 0) return ofPointers.length === 1 ? ofPointers : [];
  return distinct
    .map(({ element, length }) => vectorType(integerType(bitsIn(layout, element)), length))
    .sort((a, b) => a.length - b.length);
}

function isWholeLanes(
  layout: DataLayout,
  partition: Partition,
  slice: Slice,
  vector: VectorType,
): boolean {
  const laneSize = bitsIn(layout, vector.element) / 8;
  const part = overlapOf(slice, partition);
  const first = (part.begin - partition.begin) / laneSize;
  const count = lengthOf(part) / laneSize;
  if (![laneSize, first, count].every(Number.isInteger)) return false;
  if (first + count > vector.length) return false;

  const { user } = slice;
  if (isVolatile(user)) return false;
  if (is(user, 'call')) return isLifetimeMarker(user) || slice.isSplittable;
  if (!is(user, 'load') && !is(user, 'store')) return false;
  const type = isSameSpan(part, slice) ? accessedType(user) : integerType(lengthOf(part) * 8);
  return canCastBits(layout, lanesType(vector, count), type);
}
