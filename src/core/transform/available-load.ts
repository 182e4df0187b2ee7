/** What a load will read, going by one earlier access to the same address. */
import { stripPointerCasts } from '../analysis/alias/objects';
import { readConstant } from '../analysis/fold/loads';
import { baseAndOffset } from '../analysis/pointers';
import type { Builder } from '../ir/builder';
import { isValidCast } from '../ir/casts';
import { constantInt } from '../ir/constants';
import { isComputation } from '../ir/effects';
import type { Instruction, Load, Store } from '../ir/instruction';
import { isMemset } from '../ir/memory-operations';
import { isScalable, pointerSizedType, sizeInBits } from '../ir/type-layout';
import { integerType, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { allOnes } from '../numeric/integer';
import type { DataLayout } from '../target/data-layout';
import { isIdentical } from './merge-instructions';

export const MAX_INSTRUCTIONS_SCANNED = 6;

export function isSameAddress(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind !== 'instruction' || b.kind !== 'instruction') return false;
  return (isComputation(a) || a.opcode === 'phi') && a.opcode !== 'select' && isIdentical(a, b);
}

/** Whether one cast that changes no bit turns the one type into the other. */
export function isSameBits(layout: DataLayout, from: Type, to: Type): boolean {
  if (from === to || isValidCast('bitcast', from, to)) return true;
  const [pointer, integer] = from.kind === 'pointer' ? [from, to] : [to, from];
  if (pointer.kind !== 'pointer' || layout.nonIntegralSpaces.includes(pointer.addressSpace)) {
    return false;
  }
  return integer === pointerSizedType(layout, pointer);
}

export function castSameBits(builder: Builder, value: Value, to: Type, name = ''): Value {
  const isBitcast = isValidCast('bitcast', value.type, to);
  const opcode = isBitcast ? 'bitcast' : to.kind === 'pointer' ? 'inttoptr' : 'ptrtoint';
  return builder.cast(opcode, value, to, name);
}

function valueFromAccess(
  access: Load | Store,
  load: Load,
  pointer: Value,
  layout: DataLayout,
): Value | undefined {
  if (load.details.ordering && !access.details.ordering) return undefined;
  if (!isSameAddress(stripPointerCasts(access.pointer), stripPointerCasts(pointer))) {
    return undefined;
  }
  const value = access.opcode === 'load' ? access : access.value;
  if (isSameBits(layout, value.type, load.type)) return value;
  if (!isConstant(value) || (isScalable(load.type) && !isScalable(value.type))) return undefined;
  const fits = sizeInBits(layout, load.type) <= sizeInBits(layout, value.type);
  return fits ? readConstant(layout, value, 0n, load.type) : undefined;
}

function valueFromMemset(
  memset: Instruction,
  load: Load,
  pointer: Value,
  layout: DataLayout,
): Value | undefined {
  const [target, byte, length] = memset.operands;
  if (byte.kind !== 'int' || length.kind !== 'int') return undefined;
  if (load.details.ordering || isScalable(load.type)) return undefined;
  const [written, read] = [target, pointer].map((start) => baseAndOffset(layout, start));
  const offset = read.offset - written.offset;
  const width = sizeInBits(layout, load.type);
  if (written.base !== read.base || offset < 0n || width === 0n) return undefined;
  if (offset * 8n + width > length.value * 8n) return undefined;
  const type = integerType(Number(width));
  if (!isSameBits(layout, type, load.type)) return undefined;
  return constantInt(type, (allOnes(8 * Math.ceil(type.width / 8)) / 0xffn) * byte.value);
}

/** What `source` leaves at `pointer` for `load` to read. It may need {@link castSameBits}. */
export function valueLeftBy(source: Instruction, load: Load, pointer: Value): Value | undefined {
  const { layout } = load.fn.module;
  if (source.opcode === 'load' || source.opcode === 'store') {
    return valueFromAccess(source, load, pointer, layout);
  }
  return isMemset(source) ? valueFromMemset(source, load, pointer, layout) : undefined;
}
