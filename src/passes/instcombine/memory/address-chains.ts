/**
 * Steps add up. Two in a row become one where their sum folds, and a sum in an index becomes two
 * steps, so that its constant part can join others.
 *
 *   %q = getelementptr i8, ptr %p, i64 8
 *   %r = getelementptr i8, ptr %q, i64 4     =>     %r = getelementptr i8, ptr %p, i64 12
 */
import { asAddress } from '../../../core/analysis/pointers';
import { simplifyBinary } from '../../../core/analysis/simplify';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { addressSteps } from '../../../core/ir/address';
import { createGetElementPtr } from '../../../core/ir/create';
import { setFlags, setOperand } from '../../../core/ir/edit';
import { ADDRESS_FLAGS, Flag, NO_WRAP } from '../../../core/ir/flags';
import { is, type BinaryInstruction, type GetElementPtr } from '../../../core/ir/instruction';
import { allocationSize, isScalable } from '../../../core/ir/type-layout';
import { I8 } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { wrap } from '../../../core/numeric/integer';
import { spendFuel } from '../../../core/support/fuel';
import { chainOf } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { addBytes, constantBytesOf, hasConstantIndices } from './address-form';

/** Two steps that each keep within the signed range may leave it together. */
function flagsOfSum(first: number, second: number): number {
  const common = first & second;
  return common & Flag.inbounds ? common : common & ~Flag.nusw;
}

/** Steps that change places pass through other addresses, which only `nuw` keeps in bounds. */
function flagsOfReordering(common: number): number {
  return common & Flag.nuw ? flagsOfSum(common, common) : 0;
}

/** `(p + C1) + (x + C2) * size` is `(p + (C1 + C2 * size)) + x * size`. */
function absorbAddedConstant(inst: GetElementPtr, cx: Combiner): boolean {
  const { pointer, details } = inst;
  const inner = inst.operandCount === 2 ? asAddress(pointer) : undefined;
  if (inner?.elementType !== I8 || inner.indices[0]?.kind !== 'int') return false;
  const sum = inst.operand(1);

  if (!isSum(sum) || sum.right.kind !== 'int' || isScalable(details.elementType)) return false;
  const [{ value: first, type }] = inner.indices;
  if (type !== sum.type) return false;
  const size = allocationSize(cx.layout, details.elementType);
  const bytes = wrap(first + sum.right.value * size, type.width);
  if (bytes !== 0n && !(pointer.hasOneUse && sum.hasOneUse)) return false;
  const noWrap = sum.opcode === 'or' || sum.has(Flag.nuw);
  const flags = noWrap ? flagsOfReordering(inst.flags & inner.flags) : 0;
  return cx.replace(inst, why`Joined the constant of ${sum} with that of ${pointer}`, (b) => {
    const base = addBytes(b, inner.pointer, bytes, flags);
    return b.add(createGetElementPtr(details.elementType, base, [sum.left], flags));
  });
}

/** `((p + C1) + x) + C2` is `(p + x) + (C1 + C2)`. */
function gatherConstants(inst: GetElementPtr, cx: Combiner): boolean {
  const last = inst.type.kind === 'pointer' ? constantBytesOf(inst, cx.layout) : undefined;
  if (last === undefined) return false;
  const between: GetElementPtr[] = [];
  let link = inst.pointer;
  for (; is(link, 'getelementptr') && !hasConstantIndices(link); link = link.pointer) {
    if (!link.hasOneUse) return false;
    spendFuel();
    between.push(link);
  }
  const first = constantBytesOf(link, cx.layout);
  if (between.length === 0 || first === undefined || !is(link, 'getelementptr')) return false;
  if (!link.hasOneUse) return false;
  const start = link;
  // The last step needs no promise of its own if it only takes back a part of the first.
  const isBack = last <= 0n && first + last >= 0n;
  const isForward = last >= 0n && inst.has(Flag.nusw);
  const own = isBack ? ADDRESS_FLAGS : inst.flags | (isForward ? Flag.nuw : 0);
  const flags = flagsOfReordering(chainOf([start, ...between]).flags & own);
  return cx.replace(inst, why`Joined the constant steps ${start} and ${inst}`, (b) => {
    setOperand(between[between.length - 1], 0, start.pointer);
    for (const step of between) setFlags(step, flags);
    return addBytes(b, between[0], first + last, flags);
  });
}

/** `(p + x) + y` is `p + (x + y)`, if that sum needs no instruction. */
function addIndices(inst: GetElementPtr, cx: Combiner): boolean {
  const { pointer } = inst;
  const inner = inst.operandCount === 2 ? asAddress(pointer) : undefined;
  const last = inner && addressSteps(inner.elementType, inner.indices)?.at(-1);
  if (!inner || !last || last.struct || last.reached !== inst.details.elementType) return false;
  const index = inst.operand(1);
  if (last.index.type !== index.type) return false;
  const sum = simplifyBinary('add', index, last.index, cx.query);
  if (!sum) return false;
  return cx.replace(inst, why`The indices of ${pointer} and ${inst} add up to ${sum}`, (b) => {
    const indices = [...inner.indices.slice(0, -1), sum];
    const flags = flagsOfSum(inner.flags, inst.flags);
    return b.address(inner.elementType, inner.pointer, indices, '', flags);
  });
}

export const ADDRESS_CHAINS: Combines = [absorbAddedConstant, gatherConstants, addIndices].map(
  (apply) => combine(['getelementptr'], apply),
);

function isSum(value: Value): value is BinaryInstruction {
  return is(value, 'add') || (is(value, 'or') && value.has(Flag.disjoint));
}

/** `p + (x + y)` is `(p + x) + y`, and likewise through the extension of `x + C`. */
export const SPLIT_SUM = combine(['getelementptr'], (inst, cx) => {
  if (inst.operandCount !== 2 || inst.type.kind === 'vector') return false;
  const index = inst.operand(1);
  if (!index.hasOneUse) return false;
  const isExtended = is(index, 'sext') || (is(index, 'zext') && index.has(Flag.nneg));
  const sum = isExtended ? index.value : index;
  if (!isSum(sum) || !sum.hasOneUse) return false;
  const never = sum.opcode === 'or' ? NO_WRAP : sum.flags;
  if (isExtended && !(never & Flag.nsw && sum.right.kind === 'int')) return false;
  // The address between the two steps keeps the promises only if both steps go forward.
  const goesForward =
    (inst.has(Flag.nuw) && (never & Flag.nuw) !== 0) ||
    (inst.has(Flag.nusw) &&
      (never & Flag.nsw) !== 0 &&
      sum.operands.every((part) => isKnownNonNegative(part, cx.query)));
  const flags = goesForward ? inst.flags : 0;
  return cx.replace(inst, why`Split the index of ${inst} into two steps`, (b) =>
    [sum.left, sum.right].reduce((base, part) => {
      const step = b.cast('sext', part, index.type);
      return b.address(inst.details.elementType, base, [step], '', flags);
    }, inst.pointer),
  );
});
