import { baseAndOffset, bytesUnlessNull, declaredAlignment } from '../../../core/analysis/pointers';
import { SANITIZERS } from '../../../core/analysis/speculation';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { queryAt } from '../../../core/analysis/values/query';
import { isUnorderedAccess } from '../../../core/ir/effects';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isScalable, storeSize } from '../../../core/ir/type-layout';

/** A load from a pointer that is `dereferenceable_or_null`, and known by then not to be null. */
export function isLoadFromChecked(inst: Instruction, at: Instruction): boolean {
  if (!is(inst, 'load') || !isUnorderedAccess(inst) || isScalable(inst.type)) return false;
  if (SANITIZERS.some((name) => inst.fn.attributes.fn.has(name))) return false;
  const { layout } = inst.fn.module;
  const { base, offset } = baseAndOffset(layout, inst.pointer);
  const { align } = inst.details;
  const isAligned = declaredAlignment(layout, base) >= align && offset % BigInt(align) === 0n;
  const isWithin = offset >= 0n && offset + storeSize(layout, inst.type) <= bytesUnlessNull(base);
  return isAligned && isWithin && isKnownNonZero(base, queryAt(at));
}
