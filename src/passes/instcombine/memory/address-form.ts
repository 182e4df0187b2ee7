/**
 * One address can be written in many ways. In the canonical form a `getelementptr` takes one step:
 * a constant number of bytes, or one variable index.
 *
 *   %r = getelementptr { i32, [8 x i32] }, ptr %p, i64 0, i32 1, i64 %i
 *   =>   %r.split = getelementptr i8, ptr %p, i64 4
 *        %r = getelementptr i32, ptr %r.split, i64 %i
 */
import { asAddress, constantOffsetOf } from '../../../core/analysis/pointers';
import { splatSource } from '../../../core/analysis/values/lanes';
import { addressSteps, addressType, strideOf, type AddressStep } from '../../../core/ir/address';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue, isNullValue, nullValue } from '../../../core/ir/constants';
import { createGetElementPtr } from '../../../core/ir/create';
import { setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, type GetElementPtr } from '../../../core/ir/instruction';
import { allocationSize, indexType, isScalable, storeSize } from '../../../core/ir/type-layout';
import { I8, scalarType, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { DataLayout } from '../../../core/target/data-layout';
import { buildOffset, spread } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';

export function stepsOf(address: GetElementPtr): AddressStep[] {
  return addressSteps(address.details.elementType, address.indices) ?? [];
}

export function hasConstantIndices({ operandUses }: GetElementPtr): boolean {
  return operandUses.every(({ value }, at) => at === 0 || value.kind === 'int');
}

/** The bytes that it adds, if each index is a plain number. */
export function constantBytesOf(value: Value, layout: DataLayout): bigint | undefined {
  const address = asAddress(value);
  if (!address?.indices.every(({ kind }) => kind === 'int')) return undefined;
  return constantOffsetOf(layout, address);
}

export function addBytes(
  builder: Builder,
  pointer: Value,
  bytes: bigint,
  flags: number,
  name = '',
): Value {
  const type = scalarType(indexType(builder.fn.module.layout, pointer.type));
  return builder.address(I8, pointer, [integerOfType(type, bytes)], name, flags);
}

function indicesToIndexType(inst: GetElementPtr, cx: Combiner): boolean {
  const wanted = scalarType(indexType(cx.layout, inst.type));
  const isPlainBytes = inst.details.elementType === I8 && inst.operandCount === 2;
  if (isPlainBytes && inst.operand(1).type === wanted) return false;
  const isIdle = (step: AddressStep): boolean =>
    !isNullValue(step.index) && strideOf(cx.layout, step) === 0n;
  const steps = stepsOf(inst);
  const isOff = (step: AddressStep): boolean =>
    !step.struct && (scalarType(step.index.type) !== wanted || isIdle(step));
  if (!steps.some(isOff)) return false;
  return cx.change(inst, why`Gave the indices of ${inst} the width of an offset`, (b) => {
    for (const [at, step] of steps.entries()) {
      if (!isOff(step)) continue;
      const type = withScalarType(step.index.type, wanted);
      const narrows = scalarWidth(step.index.type) > scalarWidth(wanted);
      const noWrap = (inst.flags & Flag.nuw) | (inst.has(Flag.nusw) ? Flag.nsw : 0);
      const index = isIdle(step)
        ? nullValue(type)
        : b.cast(narrows ? 'trunc' : 'sext', step.index, type, '', narrows ? noWrap : 0);
      setOperand(inst, at + 1, index);
    }
  });
}

function constantToBytes(inst: GetElementPtr, cx: Combiner): boolean {
  const bytes = inst.details.elementType === I8 ? undefined : constantBytesOf(inst, cx.layout);
  if (bytes === undefined) return false;
  return cx.replace(inst, why`${inst} adds ${bytes} bytes, whatever the type`, (b) =>
    addBytes(b, inst.pointer, bytes, inst.flags),
  );
}

/** An index that is scaled already takes the element's size into the same multiplication. */
function scaleInOneGo(inst: GetElementPtr, cx: Combiner): boolean {
  const { elementType } = inst.details;
  if (elementType === I8 || inst.operandCount === 1) return false;
  const index = inst.operand(1);
  const isScaled =
    inst.operandCount === 2 &&
    (is(index, 'mul') || is(index, 'shl')) &&
    index.hasOneUse &&
    index.right.kind === 'int';
  // A constant part can then join that of the step before.
  const joinsConstants =
    constantBytesOf(inst.pointer, cx.layout) !== undefined &&
    inst.indices.some((each) => (integerValue(each) ?? 0n) !== 0n);
  if (!isScaled && !joinsConstants && !isScalable(elementType)) return false;
  return cx.replace(inst, why`Wrote the offset of ${inst} in bytes`, (b) =>
    b.address(I8, inst.pointer, [buildOffset(b, inst)], '', inst.flags),
  );
}

function dropZeroIndex(inst: GetElementPtr, cx: Combiner): boolean {
  if (inst.operandCount < 3) return false;
  const { pointer, indices, flags, details } = inst;
  const reason = why`An index of 0 adds nothing to ${inst}`;
  const keepsShape = (rest: Value[]): boolean => addressType(pointer, rest) === inst.type;
  const [front, back] = [indices.slice(0, -1), indices.slice(1)];
  if (isNullValue(indices[front.length]) && keepsShape(front)) {
    return cx.replace(inst, reason, (b) =>
      b.address(details.elementType, pointer, front, '', flags),
    );
  }
  const outer = details.elementType;
  if (!isNullValue(indices[0]) || indices[0].type.kind === 'vector') return false;
  if (outer.kind !== 'array' && outer.kind !== 'vector') return false;
  // The lanes of a vector lie closer than the elements of an array, if those are padded.
  const { element } = outer;
  const isPadded = storeSize(cx.layout, element) !== allocationSize(cx.layout, element);
  if (outer.kind === 'vector' && isPadded) return false;
  return cx.replace(inst, reason, (b) => b.address(element, pointer, back, '', flags));
}

/** A scalar operand stands for every lane anyway. */
function unsplatOperands(inst: GetElementPtr, cx: Combiner): boolean {
  const { type, operands, details, name, flags } = inst;
  if (type.kind !== 'vector') return false;
  const scalars = operands.map(
    (old) => (old.type.kind === 'vector' && old.kind !== 'undef' && splatSource(old)) || old,
  );
  if (scalars.every((scalar, at) => scalar === operands[at])) return false;
  return cx.replace(inst, why`All lanes of an operand of ${inst} are alike`, (b) =>
    spread(b, b.address(details.elementType, scalars[0], scalars.slice(1), name, flags), type),
  );
}

function oneStepEach(inst: GetElementPtr, cx: Combiner): boolean {
  if (inst.operandCount < 3) return false;
  const { pointer, indices, flags, details, name } = inst;
  const first = indices.findIndex((index) => !isNullValue(index));
  const second = indices.findIndex((index, at) => at > first && !isNullValue(index));
  if (second < 0) return false;
  return cx.replace(inst, why`Split ${inst}, so that each address takes one step`, (b) => {
    const front = indices.slice(0, second);
    const base = b.address(details.elementType, pointer, front, `${name}.split`, flags);
    const zero = nullValue(scalarType(indexType(cx.layout, inst.type)));
    const rest = [zero, ...indices.slice(second)];
    return b.add(createGetElementPtr(stepsOf(inst)[second - 1].reached, base, rest, flags));
  });
}

export const ADDRESS_FORM: Combines = [
  indicesToIndexType,
  constantToBytes,
  scaleInOneGo,
  dropZeroIndex,
  unsplatOperands,
  oneStepEach,
].map((apply) => combine(['getelementptr'], apply));
