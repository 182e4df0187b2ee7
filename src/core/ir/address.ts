/** The types that the indices of a `getelementptr` step through. */
import { toSigned } from '../numeric/integer';
import type { DataLayout } from '../target/data-layout';
import { integerValue } from './constants';
import { allocationSize, structLayout } from './type-layout';
import { I32, scalarType, scalarWidth, withScalarType, type StructType, type Type } from './types';
import type { Value } from './values';

/** One index: it counts elements of `reached`, or picks a field of type `reached` in `struct`. */
export interface AddressStep {
  readonly index: Value;
  readonly reached: Type;
  readonly struct: StructType | undefined;
}

/** A step for each index, or `undefined` if the indices do not fit the type. */
export function addressSteps(
  elementType: Type,
  indices: readonly Value[],
): AddressStep[] | undefined {
  const steps: AddressStep[] = [];
  let outer: Type | undefined;
  for (const index of indices) {
    const reached: Type | undefined = outer ? stepInto(outer, index) : elementType;
    if (!reached) return undefined;
    steps.push({ index, reached, struct: outer?.kind === 'struct' ? outer : undefined });
    outer = reached;
  }
  return steps;
}

function stepInto(outer: Type, index: Value): Type | undefined {
  if (outer.kind === 'array' || outer.kind === 'vector') return outer.element;
  if (outer.kind !== 'struct' || scalarType(index.type) !== I32) return undefined;
  if (index.type.kind === 'vector' && index.type.scalable) return undefined;
  return outer.fields[Number(integerValue(index) ?? -1)];
}

/** The bytes that a step adds for each unit of its index. Not for a step into a struct. */
export function strideOf(layout: DataLayout, step: AddressStep): bigint {
  return allocationSize(layout, step.reached);
}

/** The bytes that a step into a struct adds; `undefined` for any other step. */
export function fieldOffsetOf(layout: DataLayout, step: AddressStep): bigint | undefined {
  return step.struct && structLayout(layout, step.struct).offsets[Number(integerValue(step.index))];
}

/** The bytes that a step adds, given the bits of its index. */
export function bytesAdded(layout: DataLayout, step: AddressStep, index: bigint): bigint {
  if (index === 0n) return index;
  const count = toSigned(index, scalarWidth(step.index.type));
  return fieldOffsetOf(layout, step) ?? count * strideOf(layout, step);
}

/** A vector of pointers if any operand is a vector, and otherwise the pointer's type. */
export function addressType(pointer: Value, indices: readonly Value[]): Type {
  if (pointer.type.kind === 'vector') return pointer.type;
  const vector = indices.find(({ type }) => type.kind === 'vector');
  return vector ? withScalarType(vector.type, scalarType(pointer.type)) : pointer.type;
}
