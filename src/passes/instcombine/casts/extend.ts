/** `zext` and `sext`. After a `trunc` they come to a mask or a pair of shifts, in the wide type. */
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { bitLength } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine, rules } from '../combine';

/** Ends the search with no change: the `trunc` will take the extension away at its own turn. */
export const LEAVE_TO_TRUNCATION = combine(
  ['zext', 'sext'],
  (inst) => inst.hasOneUse && is(inst.firstUse?.user, 'trunc'),
);

export const EXTEND_BY_SIGN = rules(`
  zext[nneg](b) = 0    if b is a boolean
  sext(x) = zext[nneg](x)    if x >=s 0
`);

export const ZERO_EXTEND = rules(`
  zext(t@trunc(x)) = zext(x & (-1 >>u (width(x) - width(t))))    if width(x) <u width(it)
  z@zext(t@trunc(x)) = zfit(x) & (-1 >>u (width(z) - width(t)))

  zext(trunc(x) & K) = x & zext(K)
  zext({{trunc(x) & K} ^ K}) = (x & zext(K)) ^ zext(K)
`);

export const SIGN_EXTEND = rules(`
  // The bits that were cut off are copies of the sign.
  sext(trunc[nsw](x)) = sfit[nsw](x)
  sext(t@trunc(x)) = sfit[nsw](x)    if trunc(x to t) is nsw
  sext(t@{trunc(x)}) = (x << n) >>s n    where n = width(x) - width(t)
  sext(t@{trunc(x >>u S)}) = sfit(x >>s S)    if S == (width(x) - width(t))

  // The pair of shifts extends a sign already, and can do it all the way.
  sext((trunc(x) << K) >>s K) = (x << n) >>s n    where n = sext(K to x) + (width(x) - width(K))
  sext({t@trunc(x) >>s S}) = (x << (width(x) - width(t))) >>s (width(x) - 1)    if S is the longest shift
  sext({t@{trunc(x)} >>s S}) = sfit((x << (width(x) - width(t))) >>s (width(x) - 1))    if S is the longest shift
`);

/** An amount with its top bit set would shift everything out. */
function isOnlyShiftAmount(value: Value): boolean {
  const use = value.hasOneUse ? value.firstUse : undefined;
  if (!is(value, 'zext') || use?.index !== 1) return false;
  const isShift = is(use.user, 'shl') || is(use.user, 'lshr') || is(use.user, 'ashr');
  return isShift && scalarWidth(value.value.type) > bitLength(BigInt(scalarWidth(value.type) - 1));
}

export const MARK_NOT_NEGATIVE = combine(['zext'], (inst, cx) => {
  if (inst.has(Flag.nneg)) return false;
  const cause = isKnownNonNegative(inst.value, cx.query)
    ? why`the sign bit of ${inst.value} is known to be clear`
    : isOnlyShiftAmount(inst) && why`a negative ${inst.value} would be too long a shift`;
  return (
    cause && cx.change(inst, why`Marked ${inst} nneg: ${cause}`, () => setFlags(inst, Flag.nneg))
  );
});
