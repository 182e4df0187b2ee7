/** Reading a value that is known to be in memory as another type, or reading a part of it. */
import { readConstant } from '../analysis/fold/loads';
import type { Builder } from '../ir/builder';
import { integerOfType, isNullValue, nullValue } from '../ir/constants';
import { isScalable, pointerSizedType, sizeInBits, storeSize } from '../ir/type-layout';
import { addressSpaceOf, integerType, scalarType, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import type { DataLayout } from '../target/data-layout';

export function holdsPointers(type: Type): boolean {
  return scalarType(type).kind === 'pointer';
}

/** Whether casts can take it to an integer and back. Only address space 0 is sure to allow that. */
export function isPlainBits(type: Type): boolean {
  if (isScalable(type)) return false;
  if (holdsPointers(type)) return addressSpaceOf(scalarType(type)) === 0;
  return ['integer', 'float'].includes(scalarType(type).kind);
}

/** Whether {@link reinterpret} can give what a load reads `offset` bytes into the value. */
export function canReinterpret(
  layout: DataLayout,
  value: Value,
  offset: bigint,
  type: Type,
): boolean {
  if (value.type === type && offset === 0n) return true;
  if (value.type.kind === 'vector' && value.type.scalable) {
    const isAsWide = sizeInBits(layout, value.type) === sizeInBits(layout, type);
    const arePlain = [value.type, type].every((each) => isPlainBits(scalarType(each)));
    return type.kind === 'vector' && type.scalable && isAsWide && arePlain && offset === 0n;
  }
  const isZero = isNullValue(value) && holdsPointers(type) && !isScalable(type);
  if (!isPlainBits(value.type) || !(isPlainBits(type) || isZero)) return false;
  const [whole, part] = [sizeInBits(layout, value.type), sizeInBits(layout, type)];
  if (whole % 8n !== 0n || (offset !== 0n && part % 8n !== 0n)) return false;
  return offset >= 0n && offset * 8n + part <= whole;
}

export function reinterpret(
  builder: Builder,
  layout: DataLayout,
  whole: Value,
  offset: bigint,
  type: Type,
): Value {
  if (whole.type === type) return whole;
  if (isNullValue(whole)) return nullValue(type);
  const folded =
    isConstant(whole) && !isScalable(type) ? readConstant(layout, whole, offset, type) : undefined;
  if (folded) return folded;
  if (isScalable(type)) return castBits(builder, layout, whole, type);
  const bitsOf = (of: Type): Type => integerType(Number(sizeInBits(layout, of)));
  let value = castBits(builder, layout, whole, bitsOf(whole.type));
  const shift = shiftOfBytes(layout, whole.type, type, offset);
  if (shift > 0n) value = builder.binary('lshr', value, integerOfType(value.type, shift));
  value = builder.cast('trunc', value, integerType(8 * Number(storeSize(layout, type))));
  return castBits(builder, layout, builder.cast('trunc', value, bitsOf(type)), type);
}

/** Whether casts can turn one type into the other without changing a bit. */
export function canCastBits(layout: DataLayout, from: Type, to: Type): boolean {
  if (from === to) return true;
  if (sizeInBits(layout, from) !== sizeInBits(layout, to) || isScalable(from) || isScalable(to)) {
    return false;
  }
  const [a, b] = [scalarType(from), scalarType(to)];
  const isNumber = ({ kind }: Type): boolean => kind === 'integer' || kind === 'float';
  const isAddress = (type: Type): boolean =>
    type.kind === 'pointer' && !layout.nonIntegralSpaces.includes(type.addressSpace);
  if (a === b || (isNumber(a) && isNumber(b))) return true;
  if (isAddress(a) && isAddress(b)) return sizeInBits(layout, a) === sizeInBits(layout, b);
  return (isAddress(a) && b.kind === 'integer') || (a.kind === 'integer' && isAddress(b));
}

/** The same bits as another type. Pointers go by way of integers. */
export function castBits(builder: Builder, layout: DataLayout, value: Value, to: Type): Value {
  if (scalarType(value.type) === scalarType(to)) return builder.cast('bitcast', value, to);
  const asNumbers = (of: Type): Type => (holdsPointers(of) ? pointerSizedType(layout, of) : of);
  const bits = builder.cast('ptrtoint', value, asNumbers(value.type));
  return builder.cast('inttoptr', builder.cast('bitcast', bits, asNumbers(to)), to);
}

/** How many bits up in an integer the part is that memory has at `offset`. */
export function shiftOfBytes(layout: DataLayout, whole: Type, part: Type, offset: bigint): bigint {
  const fromEnd = storeSize(layout, whole) - storeSize(layout, part) - offset;
  return 8n * (layout.bigEndian ? fromEnd : offset);
}
