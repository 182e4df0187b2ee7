/**
 * Two addresses from one base compare as their offsets do. For an order, the steps must promise not
 * to wrap; the offsets are then signed, unless the promise is `nuw`.
 *
 *   %q = getelementptr inbounds i32, ptr %p, i64 %i
 *   %c = icmp ult ptr %q, %p                          =>     %c = icmp slt i64 %i, 0
 */
import { asAddress, isNullPointerValid, type Address } from '../../../core/analysis/pointers';
import type { Comparison } from '../../../core/analysis/values/comparison';
import { addressSteps, strideOf } from '../../../core/ir/address';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, isNullValue, nullValue } from '../../../core/ir/constants';
import { createCompare } from '../../../core/ir/create';
import { Flag } from '../../../core/ir/flags';
import {
  isEqualityPredicate,
  isSignedPredicate,
  isTrueWhenEqual,
} from '../../../core/ir/predicates';
import { indexType, isScalable } from '../../../core/ir/type-layout';
import { haveSameShape } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { buildChainOffset, commonBase, spread } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import type { Combiner } from '../combiner';
import { asIndexedLoop } from './indexed-loops';
import { fromEitherSide, type IntegerCompare } from './questions';

function keepsAnswer(predicate: IntegerPredicate, flags: number): boolean {
  return isEqualityPredicate(predicate) || flags !== 0;
}

function compareOffsets(
  builder: Builder,
  { predicate, left, right }: Comparison,
  flags: number,
): Value {
  if (!(flags & Flag.nuw))
    return builder.compare(predicate.replace(/^u/, 's') as IntegerPredicate, left, right);
  return builder.add(createCompare(predicate, left, right, flags & Flag.nusw ? Flag.samesign : 0));
}

function byOffsets(
  inst: IntegerCompare,
  { predicate, left, right }: Comparison,
  cx: Combiner,
  toBase: boolean,
): boolean {
  const common = commonBase(left, right);
  if (!common || common.isCostly || (common.base === right) !== toBase) return false;
  const flags = common.left.flags & common.right.flags;
  if (!keepsAnswer(predicate, flags)) return false;
  const type = indexType(cx.query.layout, left.type);
  return cx.replace(inst, why`${inst} compares two offsets from ${common.base}`, (builder) => {
    const [x, y] = [common.left, common.right].map((chain) =>
      buildChainOffset(builder, chain, type, true),
    );
    return compareOffsets(builder, { predicate, left: x, right: y }, flags);
  });
}

/** Two addresses that are written alike but for one operand. */
function byOneOperand(
  inst: IntegerCompare,
  predicate: IntegerPredicate,
  [a, b]: readonly Address[],
  cx: Combiner,
): boolean {
  const flags = a.flags & b.flags;
  if (a.elementType !== b.elementType || a.indices.length !== b.indices.length) return false;
  const [first, second] = [a, b].map(({ pointer, indices }) => [pointer, ...indices]);
  const differing = [...first.keys()].filter((at) => first[at] !== second[at]);
  const [at] = differing;
  if (differing.length === 0) {
    const answer = integerOfType(inst.type, isTrueWhenEqual(predicate));
    return cx.replace(
      inst,
      why`${inst} is ${answer}, as both sides are the same address`,
      () => answer,
    );
  }
  if (differing.length !== 1 || !keepsAnswer(predicate, flags)) return false;
  const [left, right] = [first[at], second[at]];
  if (left.type !== right.type || !haveSameShape(left.type, inst.type)) return false;
  const reason = why`The addresses in ${inst} differ only in ${left} and ${right}`;
  if (at === 0)
    return cx.replace(inst, reason, (builder) => builder.compare(predicate, left, right));

  const { layout } = cx.query;
  const step = addressSteps(a.elementType, a.indices)?.[at - 1];
  if (!step || step.struct || left.type !== indexType(layout, inst.left.type)) return false;
  // Without a promise, indices that differ may wrap to the same offset, unless the stride is odd.
  const stride = strideOf(layout, step);
  if (flags === 0 ? stride % 2n === 0n || isScalable(step.reached) : stride === 0n) return false;
  return cx.replace(inst, reason, (builder) =>
    compareOffsets(builder, { predicate, left, right }, flags),
  );
}

export const ADDRESSES = fromEitherSide((inst, comparison, cx) => {
  const { predicate, left, right } = comparison;
  const address = asAddress(left);
  if (!address || isSignedPredicate(predicate)) return false;
  if (byOffsets(inst, comparison, cx, true)) return true;

  const isNullTest = isEqualityPredicate(predicate) && isNullValue(right);
  if (isNullTest && address.flags & Flag.inbounds && !isNullPointerValid(left.type, cx.fn)) {
    const reason = why`No object lies at null, so ${left} is null only if ${address.pointer} is`;
    return cx.replace(inst, reason, (builder) =>
      builder.compare(predicate, spread(builder, address.pointer, left.type), nullValue(left.type)),
    );
  }
  const other = asAddress(right);
  if (other && byOneOperand(inst, predicate, [address, other], cx)) return true;
  if (other && byOffsets(inst, comparison, cx, false)) return true;
  return asIndexedLoop(inst, comparison, cx);
});
