/**
 * At a statepoint a garbage collector may move the objects in its `"gc-live"` bundle, and each
 * `gc.relocate` gives the new place of one. Its operands are positions in that bundle.
 */
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { bundlesOf } from '../../../core/ir/bundles';
import {
  constantInt,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  undef,
} from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { resultAttribute } from '../../../core/ir/effects';
import { isCallLike, type CallLike } from '../../../core/ir/instruction';
import { I32 } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { addResultAttributes } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { withBundles } from './callees';

function relocationsOf(statepoint: CallLike): CallLike[] {
  const tokens = [statepoint, ...statepoint.successors.slice(1).map((pad) => pad.firstNonPhi)];
  return tokens
    .flatMap(({ users }) => users)
    .filter((user) => isCallLike(user) && user.intrinsic === 'llvm.experimental.gc.relocate')
    .filter(isCallLike);
}

function simplifyRelocation(
  call: CallLike,
  [base, derived]: readonly Value[],
  cx: Combiner,
): boolean {
  if (!call.hasUses) return cx.erase(call, why`Deleted ${call}, which is not used`);
  if (isUndefOrPoison(base) || isUndefOrPoison(derived)) {
    return cx.erase(call, why`${call} relocates no definite pointer`, () => undef(call.type));
  }
  if (call.type.kind !== 'pointer') return false;
  if (isNullValue(derived))
    return cx.erase(call, why`Null is never moved`, () => nullValue(call.type));
  if (!resultAttribute(call, 'nonnull') && isKnownNonZero(derived, cx.query)) {
    return cx.change(call, why`${derived} is not null, and so ${call} is not`, () =>
      addResultAttributes(call, { name: 'nonnull' }),
    );
  }
  return false;
}

export const STATEPOINT = combine(['experimental.gc.statepoint', 'invoke'], (statepoint, cx) => {
  if (statepoint.intrinsic !== 'llvm.experimental.gc.statepoint') return false;
  const bundles = bundlesOf(statepoint);
  const at = bundles.findIndex(({ tag }) => tag === 'gc-live');
  if (at < 0) return false;
  const live = bundles[at].values;
  const pointersOf = (call: CallLike): Value[] =>
    call.args.slice(1).map((index) => live[Number(integerValue(index))]);
  const relocations = relocationsOf(statepoint);
  if (relocations.some((call) => simplifyRelocation(call, pointersOf(call), cx))) {
    cx.worklist.push(statepoint);
    return true;
  }
  const needed = new Set(relocations.flatMap(pointersOf));
  const kept = [...new Set(live)].filter((pointer) => needed.has(pointer));
  if (kept.length === live.length) return false;
  return cx.erase(
    statepoint,
    why`${statepoint} now lists only what is relocated, and each once`,
    (b) => {
      for (const call of relocations) {
        for (const [index, pointer] of pointersOf(call).entries()) {
          setOperand(call, index + 1, constantInt(I32, kept.indexOf(pointer)));
        }
      }
      return withBundles(b, statepoint, bundles.with(at, { tag: 'gc-live', values: kept }));
    },
  );
});
