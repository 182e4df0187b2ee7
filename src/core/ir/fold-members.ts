/** Constant folding of the instructions that take vectors and aggregates apart and rebuild them. */
import {
  constantAggregate,
  constantSplat,
  isUndefOrPoison,
  memberOf,
  membersOf,
  poison,
  undef,
  type Constant,
} from './constants';
import type { Folded } from './fold';
import { memberCount, scalarType, vectorType, type Type, type VectorType } from './types';

function isOutOfRange(vector: Type, index: Constant): boolean {
  if (isUndefOrPoison(index)) return true;
  const isFixed = vector.kind === 'vector' && !vector.scalable;
  return isFixed && index.kind === 'int' && index.value >= vector.length;
}

export function foldExtractElement(vector: Constant, index: Constant): Folded {
  const element = scalarType(vector.type);
  if (vector.kind === 'poison' || isUndefOrPoison(index)) return poison(element);
  if (vector.kind === 'undef') return undef(element);
  if (isOutOfRange(vector.type, index)) return poison(element);
  return index.kind === 'int' ? memberOf(vector, Number(index.value)) : undefined;
}

export function foldInsertElement(vector: Constant, element: Constant, index: Constant): Folded {
  if (isOutOfRange(vector.type, index)) return poison(vector.type);
  if (index.kind !== 'int') return undefined;
  return foldInsertValue(vector, element, [Number(index.value)]);
}

/** The type of a shuffle of this vector by a mask of `length` positions. */
export function shuffleType(vector: Type, length: number): VectorType {
  return vectorType(scalarType(vector), length, vector.kind === 'vector' && vector.scalable);
}

export function foldShuffle(a: Constant, b: Constant, mask: readonly number[]): Folded {
  const type = shuffleType(a.type, mask.length);
  if (mask.every((position) => position < 0)) return poison(type);
  if (type.scalable) {
    const isFirstInserted = a.kind === 'expression' && a.opcode === 'insertelement';
    const inserted = isFirstInserted && a.operands[2].kind === 'int' && a.operands[2].value === 0n;
    const first = inserted ? a.operands[1] : memberOf(a, 0);
    return first && constantSplat(type, first);
  }
  const length = memberCount(a.type);
  const elements = mask.map((position) => {
    // As in LLVM, which still gives such a lane the weaker of the two.
    if (position < 0) return undef(type.element);
    return position < length ? memberOf(a, position) : memberOf(b, position - length);
  });
  return elements.every((e) => e !== undefined) ? constantAggregate(type, elements) : undefined;
}

export function foldExtractValue(aggregate: Constant, indices: readonly number[]): Folded {
  return indices.reduce<Folded>((outer, index) => outer && memberOf(outer, index), aggregate);
}

export function foldInsertValue(
  aggregate: Constant,
  member: Constant,
  indices: readonly number[],
): Folded {
  if (indices.length === 0) return member;
  const [index, ...rest] = indices;
  const members = membersOf(aggregate);
  const changed = members && foldInsertValue(members[index], member, rest);
  return changed && constantAggregate(aggregate.type, members.with(index, changed));
}
