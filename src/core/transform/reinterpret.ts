/** Reading a value that is known to be in memory as another type, or reading a part of it. */
import { readConstant } from '../analysis/fold/loads';
import type { Builder } from '../ir/builder';
import { integerOfType, isNullValue, nullValue } from '../ir/constants';
import { isScalable, pointerSizedType, sizeInBits, storeSize } from '../ir/type-layout';
import { addressSpaceOf, integerType, scalarType, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import type { DataLayout } from '../target/data-layout';

function holdsPointers(type: Type): boolean {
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
  const asIntegers = (of: Type): Type => (holdsPointers(of) ? pointerSizedType(layout, of) : of);
  const bitsOf = (of: Type): Type => integerType(Number(sizeInBits(layout, of)));

  let value = builder.cast('ptrtoint', whole, asIntegers(whole.type));
  const asResult = (bits: Value): Value =>
    builder.cast('inttoptr', builder.cast('bitcast', bits, asIntegers(type)), type);
  if (isScalable(type)) return asResult(value);
  value = builder.cast('bitcast', value, bitsOf(whole.type));
  const after = storeSize(layout, whole.type) - storeSize(layout, type) - offset;
  const shift = 8n * (layout.bigEndian ? after : offset);
  if (shift > 0n) value = builder.binary('lshr', value, integerOfType(value.type, shift));
  value = builder.cast('trunc', value, integerType(8 * Number(storeSize(layout, type))));
  value = builder.cast('trunc', value, bitsOf(type));
  return asResult(value);
}
