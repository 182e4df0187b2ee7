/** Whether storing a value does what a `memset` could: `i32 -1` and `double 0.0` do, `i32 1` does not. */
import {
  constantInt,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  membersOf,
  nullValue,
  poison,
  splatElement,
  undef,
} from '../ir/constants';
import { sizeInBits, storeSize } from '../ir/type-layout';
import { I8, isAggregate } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { allOnes, wrap } from '../numeric/integer';
import type { DataLayout } from '../target/data-layout';

/** The `i8` that fills every byte of the value. It is `undef` if any byte will do. */
export function repeatedByte(value: Value, layout: DataLayout): Value | undefined {
  if (value.type === I8) return value;
  if (isUndefOrPoison(value)) return undef(I8);
  if (storeSize(layout, value.type) === 0n) return poison(I8);
  if (isNullValue(value)) return nullValue(I8);
  if (value.kind === 'int') return byteOfBits(value.value, value.type.width);
  if (value.kind === 'float') {
    const { width } = value.type.format;
    return width <= 64 ? byteOfBits(value.bits, width) : undefined;
  }
  if (value.kind === 'expression') {
    const address = value.opcode === 'inttoptr' ? integerValue(value.operands[0]) : undefined;
    if (address === undefined || value.type.kind !== 'pointer') return undefined;
    const width = Number(sizeInBits(layout, value.type));
    return byteOfBits(wrap(address, width), width);
  }
  if (!isConstant(value) || !(isAggregate(value.type) || value.type.kind === 'vector'))
    return undefined;
  const element = splatElement(value);
  const members = element ? [element] : membersOf(value);
  let byte: Value | undefined = members && undef(I8);
  for (const member of new Set(members)) byte = commonByte(byte, repeatedByte(member, layout));
  return byte;
}

/** The one byte that will do for both. */
function commonByte(a: Value | undefined, b: Value | undefined): Value | undefined {
  if (!a || !b) return undefined;
  if (a === b || isUndefOrPoison(b)) return a.kind === 'poison' ? b : a;
  return isUndefOrPoison(a) ? b : undefined;
}

function byteOfBits(bits: bigint, width: number): Value | undefined {
  const byte = wrap(bits, 8);
  const isRepeated = width % 8 === 0 && bits === (allOnes(width) / 0xffn) * byte;
  return isRepeated ? constantInt(I8, byte) : undefined;
}
