/**
 * `fadd` and `fsub`. Subtracting is adding the negation, exactly. Any other regrouping changes how
 * the result rounds, and needs `reassoc` and `nsz`.
 */
import { floatRules } from '../vocabulary';

// A finite product may have an infinite factor, if it is a NaN. A quotient may in any case, and the
// sign of a zero that divides is no small matter.
const TIMES = 'fmul[flags of it but ninf, ninf of it t, ninf of it if it has nnan]';
const OVER = 'fdiv[flags of it but ninf nsz, flags of it t]';

export const ADD_NEGATED = floatRules(`
  fneg(x) fadd y = y fsub x
  t@{fneg(x) fmul y} fadd z = z fsub (x ${TIMES} y)
  t@{fneg(x) fdiv y} fadd z = z fsub (x ${OVER} y)
  t@{x fdiv fneg(y)} fadd z = z fsub (x ${OVER} y)`);

export const SUBTRACT_FROM_ZERO = floatRules(`
  -0.0 fsub x = fneg(x)
  0.0 fsub[nsz] x = fneg(x)`);

// An `fadd` is preferred, as its operands commute.
export const SUBTRACT_DIFFERENCE = floatRules(`
  z fsub t@{x fsub y} = z fadd (y fsub[flags of it but ninf, ninf of it t, ninf of it if it has nnan] x)
    if either it has nsz or z is never a negative zero
  {fneg(x)} fsub[nsz] y = fneg(x fadd y)`);

export const SUBTRACT_NEGATED = floatRules(`
  x fsub K = x fadd fneg(K)
  x fsub fneg(y) = x fadd y
  x fsub {fptrunc(fneg(y))} = x fadd fptrunc[](y)
  x fsub {fpext(fneg(y))} = x fadd fpext[](y)
  z fsub t@{fneg(x) fmul y} = z fadd (x ${TIMES} y)
  z fsub t@{fneg(x) fdiv y} = z fadd (x ${OVER} y)
  z fsub t@{x fdiv fneg(y)} = z fadd (x ${OVER} y)`);

export const REGROUP_DIFFERENCES = floatRules(`
  (y fsub x) fsub[reassoc nsz] y = fneg(x)
  y fsub[reassoc nsz] (x fadd y) = fneg(x)
  (x fmul K) fsub[reassoc nsz] x = x fmul (K fsub 1.0)
  x fsub[reassoc nsz] (x fmul K) = x fmul (1.0 fsub K)
  // The two sums can be computed at once.
  {{x fsub y} fadd z} fsub[reassoc nsz] w = (x fadd z) fsub (y fadd w)
  {vector.reduce.fadd(a, x)} fsub[reassoc nsz] {vector.reduce.fadd(b, y)}
    = vector.reduce.fadd(a, x fsub y) fsub b`);

export const FACTOR = floatRules(
  `
  // A linear interpolation needs only one product.
  {x fmul {1.0 fsub t}} fadd[reassoc nsz] {y fmul t} = x fadd (t fmul (y fsub x))

  for $op in fadd fsub:
    {x fmul z} $op[reassoc nsz] {y fmul z} = (x $op y) fmul z
      unless x $op y is an abnormal constant
    {x fdiv z} $op[reassoc nsz] {y fdiv z} = (x $op y) fdiv z
      unless x $op y is an abnormal constant`,
  {
    phrases: { 'is an abnormal constant': { meaning: '~is.fpclass(v, 264)', test: () => false } },
  },
);

export const REGROUP_SUMS = floatRules(`
  // The square of a sum.
  {a fmul a} fadd[reassoc nsz] {((a fmul 2.0) fadd b) fmul b} = s fmul s    where s = a fadd b
  {(a fmul b) fmul 2.0} fadd[reassoc nsz] {(a fmul a) fadd (b fmul b)} = s fmul s    where s = a fadd b
  {(a fmul 2.0) fmul b} fadd[reassoc nsz] {(a fmul a) fadd (b fmul b)} = s fmul s    where s = a fadd b

  // A reduction starts from its first operand.
  {vector.reduce.fadd(F, x)} fadd[reassoc nsz] y = vector.reduce.fadd(y, x)    if F is a zero
  {vector.reduce.fadd(F, x)} fadd[reassoc nsz] F1 = vector.reduce.fadd(F fadd F1, x)

  (x fmul K) fadd[reassoc nsz] x = x fmul (K fadd 1.0)
  (fneg(x) fsub y) fadd[reassoc nsz] (x fadd z) = z fsub y`);

export const SUBTRACT_TWICE = floatRules('{x fsub y} fsub[reassoc nsz] z = x fsub (y fadd z)');

/** If either is a NaN then both are, so `ninf` has said nothing of the other. */
export const BOTH_EXTREMA = floatRules(`
  for $op in fadd fmul:
    maximum(x, y) $op minimum(x, y) = x $op[flags of it but ninf, ninf of it if it has nnan] y`);
