/** What the form or the range of an index tells about an address. */
import {
  objectSize,
  stripPointerCasts,
  underlyingObject,
} from '../../../core/analysis/alias/objects';
import { baseAndOffset, dereferenceableBytes } from '../../../core/analysis/pointers';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { strideOf } from '../../../core/ir/address';
import { basePointer } from '../../../core/ir/base-pointer';
import { integerOfType, isNullValue, nullValue } from '../../../core/ir/constants';
import { copyInstruction, createGetElementPtr } from '../../../core/ir/create';
import { insert, replaceUsesIf, setFlags, setOperand } from '../../../core/ir/edit';
import { Flag, INBOUNDS } from '../../../core/ir/flags';
import { is, isBinary, type GetElementPtr } from '../../../core/ir/instruction';
import { allocationSize, isScalable, pointerSizedType } from '../../../core/ir/type-layout';
import { I8 } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, type Value } from '../../../core/ir/values';
import { bitLength } from '../../../core/numeric/integer';
import { match } from '../../../core/pattern/match';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { constantBytesOf, hasConstantIndices, stepsOf } from './address-form';

/** `p + (q - p)` is `q`. It has the provenance of `p`, which only an access could tell. */
function toOtherPointer(inst: GetElementPtr, cx: Combiner): boolean {
  const index = inst.operand(1);
  if (inst.details.elementType !== I8 || !is(index, 'sub')) return false;
  const other = match(index, 'ptrtoint(y) - ptrtoint(x)', { x: inst.pointer })?.y;
  if (other?.type !== inst.type || index.type !== pointerSizedType(cx.layout, inst.type)) {
    return false;
  }
  const isSameObject = underlyingObject(other) === underlyingObject(inst.pointer);
  const accepts = ({ user }: Use): boolean =>
    isSameObject || is(user, 'icmp') || is(user, 'ptrtoint') || is(user, 'ptrtoaddr');
  if (!inst.uses.some(accepts)) return false;
  return cx.change(inst, why`${inst} has the address of ${other}: p + (q - p) = q`, () => {
    cx.worklist.pushUsers(inst);
    replaceUsesIf(inst, other, accepts);
  });
}

/** An index that was made by dividing a number of bytes needs no multiplying back. */
function undoDivision(inst: GetElementPtr, cx: Combiner): boolean {
  const index = inst.operand(1);
  if (!isBinary(index) || !index.has(Flag.exact) || index.right.kind !== 'int') return false;
  const { elementType } = inst.details;
  const { opcode, left, right } = index;
  const isShift = opcode === 'lshr' || opcode === 'ashr';
  if (isScalable(elementType) || (isShift && right.value >= right.type.width)) return false;
  const divisor = isShift ? 1n << right.value : right.value;
  const size = allocationSize(cx.layout, elementType);
  // Read with a sign, the quotient of a negative number is no small step.
  const isSigned = opcode === 'ashr' || opcode === 'sdiv';
  if (divisor === 0n || size <= 1n || divisor % size !== 0n) return false;
  if (divisor !== size && (!index.hasOneUse || (isSigned && right.signed < 0n))) return false;
  return cx.replace(
    inst,
    why`${index} is ${left} divided exactly, so ${inst} can add bytes`,
    (b) => {
      const rest = divisor / size;
      const amount = integerOfType(right.type, isShift ? bitLength(rest) - 1 : rest);
      const bytes = rest === 1n ? left : b.binary(opcode, left, amount, '', Flag.exact);
      return b.add(createGetElementPtr(I8, inst.pointer, [bytes], inst.flags));
    },
  );
}

export const ADDRESS_IN_BYTES = combine(
  ['getelementptr'],
  (inst, cx) => inst.operandCount === 2 && (toOtherPointer(inst, cx) || undoDivision(inst, cx)),
);

function staysInObject(inst: GetElementPtr, { layout }: Combiner): boolean {
  const own = constantBytesOf(inst, layout);
  if (own === undefined) return false;
  const { base, offset } = baseAndOffset(layout, inst.pointer, Flag.inbounds);
  const size = dereferenceableBytes(layout, basePointer(base));
  return size > 0n && offset >= 0n && own + offset >= 0n && own + offset <= size;
}

export const ADDRESS_PROMISES = combine(['getelementptr'], (inst, cx) => {
  if (inst.type.kind === 'vector') return false;
  if (!inst.has(Flag.inbounds) && staysInObject(inst, cx)) {
    return cx.change(inst, why`${inst} is inbounds: it stays within memory that exists`, () =>
      setFlags(inst, inst.flags | INBOUNDS),
    );
  }
  if (!inst.has(Flag.nusw) || inst.has(Flag.nuw)) return false;
  if (!inst.indices.every((index) => isKnownNonNegative(index, cx.query))) return false;
  return cx.change(inst, why`${inst} is nuw: it is nusw, and no index is negative`, () =>
    setFlags(inst, inst.flags | Flag.nuw),
  );
});

/** Whether no object that the pointer may be the start of is larger than `size`. */
function startsObjectWithin(pointer: Value, size: bigint): boolean {
  const candidates = new Set([pointer]);
  for (const candidate of candidates) {
    spendFuel();
    const object = stripPointerCasts(candidate);
    if (is(object, 'select')) candidates.add(object.trueValue).add(object.falseValue);
    else if (is(object, 'phi')) for (const source of object.operands) candidates.add(source);
    else {
      const isFixed =
        is(object, 'alloca') || (object.kind === 'variable' && object.properties.isConstant);
      const own = isFixed ? objectSize(object) : undefined;
      if (own === undefined || own > size) return false;
    }
  }
  return true;
}

/** In an object of one element, an access with any index but 0 would be out of bounds. */
export const ONLY_ELEMENT = combine(['load', 'store'], (inst, cx) => {
  const address = inst.pointer;
  if (!is(address, 'getelementptr') || hasConstantIndices(address)) return false;
  if (isScalable(address.details.elementType)) return false;
  const { indices } = address;
  const at = indices.findIndex((index) => !isNullValue(index));
  if (at < 0 || isConstant(indices[at])) return false;
  const later = indices.slice(at + 1);
  if (later.length > 0 && !address.has(Flag.inbounds)) return false;
  if (!startsObjectWithin(address.pointer, strideOf(cx.layout, stepsOf(address)[at]))) return false;
  if (!later.every((index) => isKnownNonNegative(index, cx.query))) return false;
  const reason = why`${indices[at]} must be 0 in ${inst}, as the object has only one element`;
  return cx.change(inst, reason, () => {
    const operands = address.operands.with(at + 1, nullValue(indices[at].type));
    const first = insert(copyInstruction(address, operands), address);
    setOperand(inst, inst.opcode === 'load' ? 0 : 1, first);
  });
});
