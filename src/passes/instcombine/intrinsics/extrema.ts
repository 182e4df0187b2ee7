/** `umin`, `umax`, `smin` and `smax`. */
import { WINNING_PREDICATES, type Extremum } from '../../../core/analysis/values/extremum';
import { signBitCount } from '../../../core/analysis/values/sign-bits';
import { valueRange } from '../../../core/analysis/values/value-range';
import { integerValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isSignedPredicate } from '../../../core/ir/predicates';
import { integerType, scalarWidth, withScalarType } from '../../../core/ir/types';
import { bitLength, isPowerOfTwo, toSigned } from '../../../core/numeric/integer';
import { match } from '../../../core/pattern/match';
import { IntegerRange } from '../../../core/numeric/range';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import { mayChangeWidth } from '../shared/widths';

const KINDS = ['umin', 'umax', 'smin', 'smax'] as const;

const SPECIAL_BOUNDS = rules(`
  umin(x, 1) = zext(x != 0)    if x is not a boolean
  // A bit that is set stops the count.
  umin({cttz(x)}, K) = cttz(x | (1 << K), true)         if K <u width(x)
  umin({ctlz(x)}, K) = ctlz(x | (MIN >>u K), true)      if K <u width(x)
  // From 1 up, a multiple is at least the successor.
  umax({x <<[nuw] C}, {x +[nuw] 1}) = (x == 0) ? 1 : (x <<[nuw, nsw if x << C has nsw] C)
    if C != 0 and x is never undef
  umax({x *[nuw] C}, {x +[nuw] 1}) = (x == 0) ? 1 : (x *[nuw, nsw if x * C has nsw] C)
    if C >u 1 and x is never undef`);

const NARROWING = rules(`
  for ($f $ext) in (umin zext) (umax zext) (umin sext) (umax sext) (smin sext) (smax sext):
    $f[in order](t@($ext(x)), u@($ext(y))) = $ext($f(x, y))    if either t or u has one use
    $f({$ext(x)}, K) = $ext($f(x, trunc(K)))                   if $ext(trunc(K to x) to K) == K`);

const IDENTITIES = rules(`
  // A clamp applies its lower bound first.
  smax({smin(x, C)}, D) = smin(smax(x, D), C)    if C >=s D
  umax({umin(x, C)}, D) = umin(umax(x, D), C)    if C >=u D
  smin({smax(x, -1)}, 1) = scmp(x, 0)

  // Read as signed, true is -1.
  for ($f $op) in (umin &) (smax &) (umax |) (smin |):
    $f[in order](a, b) = a $op b    if a is a boolean

  for $f in smin smax:
    $f[in order](t@(0 -[nsw] x), u@(0 -[nsw] y)) = 0 -[nsw] $f.dual(x, y)    if either t or u has one use

  // Of two values that differ in one bit, the greater has it set, unless it is the sign.
  umax(x ^ y, x) = x | y     if y is a power of two or zero
  umin(x ^ y, x) = x & ~y    if y is a power of two or zero
  smax(x ^ y, x) = x | y     if y is a power of two or zero and y >=s 0
  smin(x ^ y, x) = x & ~y    if y is a power of two or zero and y >=s 0
  smax(x ^ y, x) = x & ~y    if y is a power of two or zero and y <s 0
  smin(x ^ y, x) = x | y     if y is a power of two or zero and y <s 0

  // What keeps or reverses the order of values can wait until one has been chosen.
  for $f in extrema:
    $f({~x}, y) = ~$f.dual(x, inverted(y))    if x is not free to invert and y is free to invert
  for ($f $flag) in (umin nuw) (umax nuw) (smin nsw) (smax nsw):
    $f({x +[$flag] C}, D) = $f(x, D - C) +[$flag] C    if D - C is $flag
  for $f in extrema:
    $f[in order]({x & C}, {y & C}) = $f(x, y) & C    if C is a high mask

  // Read as unsigned, the negative one of x and -x is the greater.
  for $f in smax umin:
    $f(x, t@(0 -[nsw] x)) = abs(x, true)    if either x or t has one use
    $f(x, t@(-x)) = abs(x, false)           if either x or t has one use
    $f(t@(x -[nsw] y), {y -[nsw] x}) = abs(t, true)
    $f(t@(x - y), {y - x}) = abs(t, false)
  for $f in smin umax:
    $f(x, t@(0 -[nsw] x)) = 0 -[nsw] abs(x, true)    if either x or t has one use
    $f(x, t@(-x)) = -abs(x, false)                   if either x or t has one use
    $f(t@(x -[nsw] y), {y -[nsw] x}) = 0 -[nsw] abs(t, true)
    $f(t@(x - y), {y - x}) = -abs(t, false)

  // A clamp to two values is a choice between them.
  for $s in u s:
    $smax({$smin(x, C)}, D) = (x >$s D) ? C : D    if C == (D + 1) and C >$s D
    $smin({$smax(x, C)}, D) = (x <$s D) ? C : D    if D == (C + 1) and D >$s C`);

const REGROUPING = rules(`
  for $f in extrema:
    $f($f(x, K1), K2) = $f(x, $f(K1, K2))
  umax(smax(x, K1), K2) = smax(x, umax(K1, K2))    if K1 >=s 0 and K2 >=s 0
  smin(umin(x, K1), K2) = umin(x, smin(K1, K2))    if K1 >=s 0 and K2 >=s 0
  // A constant moves outwards, where it may meet another.
  for $f in extrema:
    $f({$f(x, K)}, y) = $f($f(x, y), K)    if x is not a constant and y is not a constant
    $f({$f(x, y)}, t@($f(x, z))) = $f(t, y)`);

/** With a constant bound, the range of the other operand may settle which one wins. */
const BY_RANGE = combine(KINDS, (inst, cx) => {
  const [x, constant] = inst.operands;
  const bound = integerValue(constant);
  if (bound === undefined) return false;
  const predicate = WINNING_PREDICATES[operatorOf(inst) as Extremum];
  const range = valueRange(x, cx.query, isSignedPredicate(predicate) ? 'signed' : 'unsigned');
  const single = IntegerRange.single(range.width, bound);
  const isBeaten = single.compare(predicate, range) === false;
  if (!isBeaten && range.compare(predicate, single) !== false) return false;
  return cx.replace(inst, why`${x} is in ${range.toString()}, which settles ${inst}`, () =>
    isBeaten ? x : constant,
  );
});

export const DISTRIBUTE_EXTREMA = rules(`
  for ($f $flag) in (umin nuw) (umax nuw) (smin nsw) (smax nsw):
    $f[in order]({x +[$flag, in order] y}, {x +[$flag] z}) = x +[nuw?, nsw?] $f(y, z)
    $f[in order]({y +[$flag, in order] x}, {x +[$flag] z}) = $f(y, z) +[nuw?, nsw?] x
  for $f in umin umax:
    $f[in order]({x <<[nuw] y}, {x <<[nuw] z}) = x <<[nuw, nsw?] $f(y, z)
    $f[in order]({x <<[nuw] z}, {y <<[nuw] z}) = $f(x, y) <<[nuw, nsw?] z`);

/** The width of the signed type whose range is `low` to `high`, if there is one. */
function widthOfRange(low: bigint, high: bigint, width: number): number | undefined {
  return isPowerOfTwo(high + 1n) && toSigned(low, width) === -high - 1n
    ? bitLength(high) + 1
    : undefined;
}

/** A sum of narrow values, clamped to their range, is a saturating sum of that width. */
const TO_SATURATION = combine(['smin'], (inst, cx) => {
  const clamp = match(inst, 'smin(t@(smax(x, C)), D)');
  const sum = clamp?.x;
  if (!clamp || !(is(sum, 'add') || is(sum, 'sub')) || !clamp.t.hasOneUse || !sum.hasOneUse)
    return false;
  const wide = scalarWidth(inst.type);
  const width = widthOfRange(clamp.C, clamp.D, wide);
  if (!width || width >= wide || !mayChangeWidth(cx.query.layout, wide, width)) return false;
  if (sum.operands.some((operand) => signBitCount(operand, cx.query) <= wide - width)) return false;
  const narrow = withScalarType(inst.type, integerType(width));
  return cx.replace(
    inst,
    why`${inst} clamps ${sum} to ${width} bits, in which its operands fit`,
    (builder) => {
      const [x, y] = sum.operands.map((operand) => builder.cast('trunc', operand, narrow));
      return buildFormula(builder, `sext(s${sum.opcode}.sat(x, y))`, { x, y }, { type: inst.type });
    },
  );
});

export const EXTREMA: Combines = [
  SPECIAL_BOUNDS,
  NARROWING,
  IDENTITIES,
  TO_SATURATION,
  REGROUPING,
  BY_RANGE,
];
