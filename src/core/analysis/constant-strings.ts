/** The contents of constant arrays, read as C reads strings. */
import { basePointer } from '../ir/base-pointer';
import { integerValue, isNullValue, isUndefOrPoison, memberOf, membersOf } from '../ir/constants';
import { is } from '../ir/instruction';
import { storeSize } from '../ir/type-layout';
import { integerType } from '../ir/types';
import type { Value } from '../ir/values';
import { spendFuel } from '../support/fuel';
import { stripPointerCasts, underlyingObject } from './alias/objects';
import { readConstant } from './fold/loads';
import { baseAndOffset } from './pointers';

/** The elements from a pointer to the end of its array. */
export interface ConstantArray {
  readonly length: number;
  /** An element's value, which is `undefined` past the end. */
  at(index: number): bigint | undefined;
}

/** Objects that are no plain array are read byte by byte, up to this size. */
const MAX_BYTES_READ = 0xffffn;

/** `width` is that of an element in bits: 8, or more for wide strings. */
export function constantArrayAt(pointer: Value, width = 8): ConstantArray | undefined {
  const variable = underlyingObject(pointer);
  if (variable.kind !== 'variable' || !variable.properties.isConstant) return undefined;
  const contents = variable.definitiveInitializer;
  const { layout } = variable.module;
  const { base, offset } = baseAndOffset(layout, pointer);
  const step = BigInt(width / 8);
  if (!contents || offset < 0n || offset % step !== 0n) return undefined;
  if (base !== variable && stripPointerCasts(base) !== variable) return undefined;
  const size = storeSize(layout, contents.type);
  const [start, length] = [Number(offset / step), Number((size - offset) / step)];
  const slice = (element: (index: number) => bigint | undefined): ConstantArray => ({
    length: Math.max(length, 0),
    at: (index) => (index < length ? element(start + index) : undefined),
  });
  if (isNullValue(contents)) return slice(() => 0n);
  if (offset > size) return undefined;
  const type = integerType(width);
  const isArray = contents.type.kind === 'array' && contents.type.element === type;
  if (
    isArray &&
    (contents.kind === 'bytes' || membersOf(contents)?.every(({ kind }) => kind === 'int'))
  ) {
    return slice((index) => integerValue(memberOf(contents, index) ?? contents));
  }
  if (width !== 8 || size - offset > MAX_BYTES_READ) return undefined;
  const bytes = Array.from({ length }, (_, index) => {
    const byte = readConstant(layout, contents, offset + BigInt(index), type);
    return byte && (isUndefOrPoison(byte) ? 0n : integerValue(byte));
  });
  return bytes.includes(undefined) ? undefined : slice((index) => bytes[index - start]);
}

/** To spell out more of an array than this costs more than any fold is worth. */
export const MAX_SPELLED_OUT = 1 << 20;

function textOf(array: ConstantArray, length: number): string | undefined {
  if (length > MAX_SPELLED_OUT) return undefined;
  return Array.from({ length }, (_, index) => String.fromCharCode(Number(array.at(index)))).join(
    '',
  );
}

/** All the bytes from the pointer to the end of its object. */
export function constantBytesAt(pointer: Value): string | undefined {
  const array = constantArrayAt(pointer);
  return array && textOf(array, array.length);
}

/** Without a terminator, a string is taken to end with its array: to read on would be undefined. */
function lengthOf(array: ConstantArray): number {
  let length = 0;
  while (array.at(length)) length++;
  return length;
}

/** The bytes up to the first zero. */
export function constantStringAt(pointer: Value): string | undefined {
  const array = constantArrayAt(pointer);
  return array && textOf(array, lengthOf(array));
}

/** The length without the terminator, if every string that the pointer may be has the same. */
export function knownStringLength(pointer: Value, width = 8): bigint | undefined {
  let length: number | undefined;
  const candidates = new Set([basePointer(pointer)]);
  for (const candidate of candidates) {
    spendFuel();
    if (is(candidate, 'phi') || is(candidate, 'select')) {
      const sources = candidate.operands.slice(candidate.opcode === 'select' ? 1 : 0);
      for (const source of sources) candidates.add(basePointer(source));
      continue;
    }
    const array = constantArrayAt(candidate, width);
    const own = array && lengthOf(array);
    if (own === undefined || own !== (length ??= own)) return undefined;
  }
  return length === undefined ? undefined : BigInt(length);
}
