/** Selects that are a minimum, a maximum or an absolute value become the intrinsic for that. */
import { about, comparisonOf } from '../../../core/analysis/values/comparison';
import { clearFlags, setFlags } from '../../../core/ir/edit';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { is } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { match } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';

const ORDERS =
  '(<u umin) (<=u umin) (>u umax) (>=u umax) (<s smin) (<=s smin) (>s smax) (>=s smax)';
const STRICT_ORDERS = '(<u umin) (>u umax) (<s smin) (>s smax)';

export const EXTREMA = rules(`
  for ($P $f) in ${ORDERS}:
    (x $P[in order] y) ?[commuted] x : y = $f(x, y)    if x is an integer

  // The negative values are the greatest unsigned ones.
  (x <s 0) ? x : C = umax(x, C)     if C == MAX
  (x <s 0) ? C : x = umin(x, C)     if C == MAX
  (x >s -1) ? x : C = umin(x, C)    if C == MIN
  (x >s -1) ? C : x = umax(x, C)    if C == MIN

  for ($P $f) in ${STRICT_ORDERS}:
    // Inverting reverses an order.
    (x $P y) ? t@(x ^ C) : u@(y ^ C) = $f.dual(t, u)    if C == -1
    (x $P y) ? t@(y ^ C) : u@(x ^ C) = $f(t, u)         if C == -1
    (x $P C1) ? t@(x ^ C) : D = $f.dual(t, D)           if C == -1 and D == ~C1
    (x $P C1) ? D : t@(x ^ C) = $f(D, t)                if C == -1 and D == ~C1
    // A clamp.
    (x $P C) ? C : t@($f(x, D)) = $f.dual(t, C)    if C $P D
    (x $P.swapped C) ? t@($f(x, D)) : C = $f.dual(t, C)    if C $P D`);

/** What the arms share plays no part in the choice. */
export const EXTREMA_OF_EXTREMA = rules(`
  for ($P $f) in ${STRICT_ORDERS}:
    (x $P y) ?[commuted] t@($f(x, z)) : u@($f(y, z)) = $f(t, u)
    (x $P.flipped y) ?[commuted] t@($f(x, z)) : u@($f(y, z)) = $f(t, u)
    (y $P x) ?[commuted] t@($f(x ^ C, z)) : u@($f(y ^ C, z)) = $f(t, u)    if C == -1`);

export const ABSOLUTE_VALUES = rules(`
  // At zero, either arm will do.
  c@(x <s S) ?[commuted] t@(0 -[nsw] x) : x = abs(x, true)    if S is zero or one and either c or t has one use
  c@(x <s S) ?[commuted] t@(-x) : x = abs(x, false)           if S is zero or one and either c or t has one use
  c@(x <s S) ?[commuted] x : t@(-x) = -abs(x, false)          if S is zero or one and either c or t has one use
  {t@(0 -[nsw] x) <s S} ?[commuted] x : t = abs(x, true)      if S is zero or one
  {t@(-x) <s S} ?[commuted] x : t = abs(x, false)             if S is zero or one
  {t@(-x) <s S} ?[commuted] t : x = -abs(x, false)            if S is zero or one
  c@(t@(x - y) <s S) ?[commuted] u@(y - x) : t = abs(t, false)
    if S is zero or one and either c or u has one use
  c@(t@(x - y) <s S) ?[commuted] t : u@(y - x) = -abs(t, false)
    if S is zero or one and either c or u has one use
  c@(x <s S) ?[commuted] u@(0 -[nsw] t@(sext(x))) : t = abs(t, true)
    if S is zero or one and either c or u has one use
  c@(x <s S) ?[commuted] u@(-t@(sext(x))) : t = abs(t, false)
    if S is zero or one and either c or u has one use
  c@(x <s S) ?[commuted] t@(sext(x)) : u@(-t) = -abs(t, false)
    if S is zero or one and either c or u has one use`);

/** `x >s y ? x - y : y - x` is `abs(x - y)`, if each difference has promised not to wrap. */
const OPPOSITE_DIFFERENCES = combine(['select'], (inst, cx) => {
  const { trueValue, falseValue, condition } = inst;
  if (!is(trueValue, 'sub') || !is(falseValue, 'sub') || !is(condition, 'icmp')) return false;
  const isFirst = trueValue.left === condition.left;
  const [kept, other] = isFirst ? [trueValue, falseValue] : [falseValue, trueValue];
  const { predicate, left: x, right: y } = comparisonOf(condition, isFirst) ?? {};
  if (predicate !== 'sgt' && predicate !== 'sge') return false;
  if (!match(kept, 'x - y', { x, y }) || !match(other, 'y - x', { x, y })) return false;
  if (!(kept.flags & NO_WRAP) || !(other.flags & NO_WRAP)) return false;
  return cx.replace(inst, why`${inst} chooses the difference that is not negative`, (builder) => {
    // It now serves where it is negative too.
    clearFlags(kept, Flag.nuw);
    if (kept.hasOneUse) setFlags(kept, Flag.nsw);
    return buildFormula(builder, 'abs(t, true)', { t: kept });
  });
});

export const ABSOLUTE_DIFFERENCES: Combines = [
  OPPOSITE_DIFFERENCES,
  rules(`
    for $P in >s >=s:
      (x $P y) ?[commuted] t@(x -[nsw] y) : -t = abs(t, false)
      (x $P y) ?[commuted] -t@(y -[nsw] x) : t = abs(t, false)`),
];

export const EXTREMA_OFF_BY_ONE = rules(`
  (x == 0) ? 1 : x = umax(x, 1)
  (x == -1) ? -2 : x = umin(x, -2)
  (x == MIN) ? C : x = smax(x, C)    if C == (MIN + 1)
  (x == MAX) ? C : x = smin(x, C)    if C == (MAX - 1)

  // For integers, x > y is x >= y + 1.
  (x <u y) ?[commuted] x : {y + -1} = umin(x, y + -1)    if y != 0`);

const NEXT_VALUES = [
  ['smax', 'sgt', 'y +[nsw] 1', Flag.nuw],
  ['smin', 'slt', 'y +[nsw] -1', Flag.nuw],
  ['umax', 'ugt', 'y +[nuw] 1', Flag.nsw],
] as const;

/** `x >s y ? x : y + 1` is `smax(x, y + 1)`. The sum now always counts, so it loses its other flag. */
export const EXTREMA_WITH_NEXT = combine(['select'], (inst, cx) =>
  [true, false].some((outcome) => {
    const [x, t] = [inst.operand(outcome ? 1 : 2), inst.operand(outcome ? 2 : 1)];
    if (!is(t, 'add') || scalarWidth(inst.type) === 1) return false;
    const test = about(x, comparisonOf(inst.condition, outcome));
    const found = NEXT_VALUES.find(
      ([, predicate, sum]) => test?.predicate === predicate && match(t, sum, { y: test.right }),
    );
    if (!found) return false;
    const [kind, , , voidFlag] = found;
    return cx.replace(
      inst,
      why`${t} is just past the bound, so ${inst} is a ${kind}`,
      (builder) => {
        clearFlags(t, voidFlag);
        return buildFormula(builder, `${kind}(x, t)`, { x, t });
      },
    );
  }),
);

export const EXTREMA_UNDER_CASTS = rules(`
  for ($P $f) in ${STRICT_ORDERS}:
    (x $P C) ?[commuted] C1 : trunc(t@$f(x, D)) = trunc($f.dual(t, C))
      if trunc(C to C1) == C1 and C $P D
    (x $P K) ? trunc(x) : K1 = trunc($f(x, K))         if trunc(K to K1) == K1
    (x $P K) ? K1 : trunc(x) = trunc($f.dual(x, K))    if trunc(K to K1) == K1
    for $cast in zext sext trunc:
      (x $P[in order] y) ? $cast(x) : $cast(y) = $cast($f(x, y))
      (x $P[in order] y) ? $cast(y) : $cast(x) = $cast($f.dual(x, y))
    for $cast in zext sext:
      (x $P[in order] t@($cast(y))) ? trunc(x) : y = trunc($f(x, t))
      (x $P[in order] t@($cast(y))) ? y : trunc(x) = trunc($f.dual(x, t))
  for ($P $f $cast) in (<u umin zext) (>u umax zext) (<s smin sext) (>s smax sext):
    (x $P K) ? $cast(x) : K1 = $cast($f(x, K))         if $cast(K to K1) == K1
    (x $P K) ? K1 : $cast(x) = $cast($f.dual(x, K))    if $cast(K to K1) == K1`);
