/** The difference of two pointers from one base is that of their offsets: `&a[i] - &a[0]` is `i * 4`. */
import { pointerBehind, asAddress } from '../../../core/analysis/pointers';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { isNullValue } from '../../../core/ir/constants';
import { setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { indexType, pointerSizedType } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { buildChainOffset, buildOffset, commonBase } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';

export const POINTER_DIFFERENCE = combine(['sub'], (inst, cx) => {
  const { left, right } = inst;
  const isTruncated = is(left, 'trunc') && is(right, 'trunc');
  const [a, b] = (isTruncated ? [left.value, right.value] : [left, right]).map(pointerBehind);
  if (a && b) return subtractOffsets(inst, [a, b], !isTruncated && inst.has(Flag.nuw), cx);
  return is(left, 'zext') && subtractExtended(inst, cx);
});

function subtractOffsets(
  inst: BinaryInstruction,
  [a, b]: readonly [Value, Value],
  isAscending: boolean,
  cx: Combiner,
): boolean {
  const common = commonBase(a, b);
  const type = indexType(cx.query.layout, a.type);
  if (!common || common.isCostly || scalarWidth(inst.type) > scalarWidth(type)) return false;
  const { base, left, right } = common;
  const reason = why`${inst} is the difference of the offsets of ${a} and ${b} from ${base}`;
  return cx.replace(inst, reason, (builder) => {
    const shares = left.links.length > 0 && right.links.length > 0;
    const [x, y] = [left, right].map((chain) => buildChainOffset(builder, chain, type, shares));
    const both = left.flags & right.flags;
    if (isNullValue(y)) {
      // An offset that is not negative is no product of a negative index.
      const isScaled =
        is(x, 'shl') ||
        (is(x, 'mul') && isConstant(x.right) && isKnownNonNegative(x.right, cx.query));
      const isOwn =
        !x.hasUses ||
        (x.hasOneUse &&
          left.links.every((link) => link.hasOneUse) &&
          is(inst.left, 'ptrtoint') &&
          inst.left.hasOneUse);
      if (isAscending && both & Flag.inbounds && isScaled && isOwn && x.has(Flag.nsw))
        setFlags(x, x.flags | Flag.nuw);
      return builder.resize('sext', x, inst.type);
    }
    const flags = (isAscending ? both & Flag.nuw : 0) | (both & Flag.inbounds ? Flag.nsw : 0);
    return builder.resize('sext', builder.binary('sub', x, y, 'gepdiff', flags), inst.type);
  });
}

/** In a wider type the difference is the extended offset, if adding that did not wrap. */
function subtractExtended(inst: BinaryInstruction, cx: Combiner): boolean {
  const { left, right, type } = inst;
  const [a, b] = [left, right].map((side) => pointerBehind(match(side, 'zext(x)')?.x ?? side));
  const address = a && asAddress(a);
  if (!address || address.pointer !== b || !(address.flags & (Flag.nuw | Flag.nusw))) return false;
  const whole = pointerSizedType(cx.query.layout, b.type);
  const isWhole = (side: Value): boolean =>
    scalarWidth((match(side, 'zext(x)')?.x ?? side).type) >= scalarWidth(whole);
  if (whole !== indexType(cx.query.layout, b.type) || !isWhole(left) || !isWhole(right))
    return false;
  return cx.replace(inst, why`${inst} is the offset of ${a} from ${b}`, (builder) => {
    const offset = buildOffset(builder, a);
    if (!(address.flags & Flag.nuw)) return builder.cast('sext', offset, type);
    return builder.cast('zext', offset, type, '', address.flags & Flag.nusw ? Flag.nneg : 0);
  });
}
