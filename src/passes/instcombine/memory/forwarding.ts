/**
 * A load can take its value from an access a few instructions above it. `gvn` looks further.
 *
 *   store i32 %x, ptr %p
 *   %v = load i32, ptr %p     =>     %v is %x
 */
import { locationOf } from '../../../core/analysis/alias/location';
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { readConstant } from '../../../core/analysis/fold/loads';
import { baseAndOffset } from '../../../core/analysis/pointers';
import type { Builder } from '../../../core/ir/builder';
import { isValidCast } from '../../../core/ir/casts';
import { constantInt } from '../../../core/ir/constants';
import { isComputation, isUnorderedAccess, mayWriteMemory } from '../../../core/ir/effects';
import type { Instruction, Load, Store } from '../../../core/ir/instruction';
import { isMemset } from '../../../core/ir/memory-operations';
import { isScalable, pointerSizedType, sizeInBits } from '../../../core/ir/type-layout';
import { integerType, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import type { DataLayout } from '../../../core/target/data-layout';
import { isIdentical } from '../../../core/transform/merge-instructions';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { combine } from '../combine';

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

function valueFromAccess(access: Load | Store, load: Load, layout: DataLayout): Value | undefined {
  if (load.details.ordering && !access.details.ordering) return undefined;
  if (!isSameAddress(stripPointerCasts(access.pointer), stripPointerCasts(load.pointer))) {
    return undefined;
  }
  const value = access.opcode === 'load' ? access : access.value;
  if (isSameBits(layout, value.type, load.type)) return value;
  if (!isConstant(value) || (isScalable(load.type) && !isScalable(value.type))) return undefined;
  const fits = sizeInBits(layout, load.type) <= sizeInBits(layout, value.type);
  return fits ? readConstant(layout, value, 0n, load.type) : undefined;
}

function valueFromMemset(memset: Instruction, load: Load, layout: DataLayout): Value | undefined {
  const [target, byte, length] = memset.operands;
  if (byte.kind !== 'int' || length.kind !== 'int') return undefined;
  if (load.details.ordering || isScalable(load.type)) return undefined;
  const [written, read] = [target, load.pointer].map((start) => baseAndOffset(layout, start));
  const offset = read.offset - written.offset;
  const width = sizeInBits(layout, load.type);
  if (written.base !== read.base || offset < 0n || width === 0n) return undefined;
  if (offset * 8n + width > length.value * 8n) return undefined;
  const type = integerType(Number(width));
  if (!isSameBits(layout, type, load.type)) return undefined;
  return constantInt(type, (allOnes(8 * Math.ceil(type.width / 8)) / 0xffn) * byte.value);
}

export const FORWARD_TO_LOAD = combine(['load'], (load, cx) => {
  if (!isUnorderedAccess(load)) return false;
  const between: Instruction[] = [];
  let value: Value | undefined;
  let source = load.previous;
  for (; source && between.length < MAX_INSTRUCTIONS_SCANNED; source = source.previous) {
    if (source.opcode === 'load' || source.opcode === 'store') {
      value = valueFromAccess(source, load, cx.layout);
    } else if (isMemset(source)) value = valueFromMemset(source, load, cx.layout);
    if (value) break;
    between.push(source);
  }
  if (!source || !value) return false;
  const location = locationOf(load);
  if (between.some((inst) => mayWriteMemory(inst) && cx.aliases.mayWrite(inst, location))) {
    return false;
  }
  const [known, earlier] = [value, source];
  return cx.replace(load, why`${load} reads what ${earlier} has just shown to be there`, (b) => {
    if (known === earlier) mergeMetadata(earlier, load, false);
    return castSameBits(b, known, load.type, `${load.name}.cast`);
  });
});
