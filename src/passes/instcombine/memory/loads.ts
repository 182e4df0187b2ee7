/** Loads through a pointer that is null, or that a select chooses. */
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { foldLoad } from '../../../core/analysis/fold/loads';
import { baseAndOffset, isNullPointerValid } from '../../../core/analysis/pointers';
import { POISON_METADATA } from '../../../core/analysis/poison';
import { isSafeToLoad } from '../../../core/analysis/speculation';
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import { addressExpression } from '../../../core/ir/constant-expression';
import { integerOfType, isUndefOrPoison } from '../../../core/ir/constants';
import { createLoad } from '../../../core/ir/create';
import { isUnorderedAccess } from '../../../core/ir/effects';
import { is, isCallLike, type Load } from '../../../core/ir/instruction';
import { indexType } from '../../../core/ir/type-layout';
import { I8 } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { markUnreachable } from '../control/unreachable';
import { selectLike } from '../shared/into-select';
import { ignoreNullChoice, pointsFromNull } from './non-null';

function loadOfNothing(load: Load, cx: Combiner): boolean {
  if (!isUndefOrPoison(load.pointer) && !pointsFromNull(load.pointer, cx.fn)) return false;
  return cx.erase(load, why`${load} reads where no object is, so it never runs`, markUnreachable);
}

/** Analyses know more about values than about memory, so the choice is better made of those. */
function loadBothArms(load: Load, cx: Combiner): boolean {
  const { pointer, type, details } = load;
  const select = is(pointer, 'addrspacecast') ? pointer.value : pointer;
  if (!is(select, 'select') || !pointer.hasOneUse) return false;
  const arms = [select.trueValue, select.falseValue];
  if (!arms.every((arm) => isSafeToLoad(arm, load, load))) return false;
  const reason = why`Both addresses of ${select} are safe to read, so ${load} chooses between values`;
  return cx.replace(load, reason, (b) => {
    const [ifTrue, ifFalse] = arms.map((arm) => {
      const address = b.cast('addrspacecast', arm, pointer.type);
      const made = b.add(createLoad(type, address, details), `${address.name}.val`);
      copyMetadata(made, load, ...POISON_METADATA);
      return made;
    });
    return selectLike(b, select, ifTrue, ifFalse);
  });
}

/** A barrier for invariant groups hides a pointer, but cannot change constant memory. */
function loadPastBarrier(load: Load, cx: Combiner): boolean {
  const { base, offset } = baseAndOffset(cx.layout, load.pointer);
  if (!isCallLike(base) || !callsIntrinsic(base, 'returnsItsPointer')) return false;
  const start = stripPointerCasts(base);
  if (!isConstant(start)) return false;
  const bytes = integerOfType(indexType(cx.layout, start.type), offset);
  const value = foldLoad(
    cx.layout,
    load.type,
    addressExpression(start, [bytes], { elementType: I8 }),
  );
  return (
    value !== undefined && cx.replace(load, why`${load} reads the constant ${value}`, () => value)
  );
}

export const LOADS = combine(['load'], (load, cx) => {
  if (!isUnorderedAccess(load)) return false;
  if (loadPastBarrier(load, cx) || loadOfNothing(load, cx) || loadBothArms(load, cx)) return true;
  return !isNullPointerValid(load.pointer.type, cx.fn) && ignoreNullChoice(load, 0, true, cx);
});
