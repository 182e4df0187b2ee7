/** The intrinsics on floats, but for those that are also the library's `pow`, `exp`, `log` and `sqrt`. */
import { simplifyOperation } from '../../../../core/analysis/simplify';
import { operatorsWith } from '../../../../core/facts/intrinsics';
import { Flag } from '../../../../core/ir/flags';
import { FloatClass } from '../../../../core/numeric/float-class';
import { never } from '../../../../core/rules/vocabulary';
import { why } from '../../../reason';
import { combine, type Combines } from '../../combine';
import { floatRules } from '../vocabulary';
import { SCALING_BY_CONSTANT, SPLIT_TWICE } from './exponents';

/** The sign of the first operand is lost, and of the second nothing else is kept. */
const SIGNS = floatRules(
  `
  fabs(t@{c ? K : y}) = c ?[flags of it, flags of t but nsz] fabs(K) : fabs[](y)
  fabs(t@{c ? x : K}) = c ?[flags of it, flags of t but nsz] fabs[](x) : fabs(K)
  fabs(t@(c ? K : K1)) = c ?[flags of it, flags of t but nsz] fabs(K) : fabs(K1)
  fabs(c ? fneg(x) : x) = fabs[in place](x)
  fabs(c ? x : fneg(x)) = fabs[in place](x)
  fabs(fneg(x)) = fabs(x)
  fabs(copysign(x, y)) = fabs(x)

  // With \`nsz\` even \`fabs\` may give -0.0, so the sign of its result is not known.
  fabs[nsz](t@fabs(x)) = t
  fabs(fabs(x)) = fabs(x)
  fabs[nsz](x) = x    if x is careless of zeros and x is never nan or below zero
  copysign[nsz](x, y) = fabs(x)    if y is careless of zeros and y is never nan or below zero
  copysign(x, {fabs(y)}) = fabs(x)
  copysign(x, {fneg({fabs(y)})}) = fneg(fabs(x))

  copysign(x, y) = fabs(x)          if y has a clear sign bit
  copysign(x, y) = fneg(fabs(x))    if y has its sign bit set
  copysign(x, t@copysign(y, z)) = copysign[flags of t it](x, z)
  copysign(F, y) = copysign[in place](fneg(F), y)    if F has its sign bit set
  copysign(fneg(x), y) = copysign[in place](x, y)
  copysign(fabs(x), y) = copysign[in place](x, y)`,
  {
    phrases: {
      'is careless of zeros': {
        test: (value) => value.kind === 'instruction' && value.has(Flag.nsz),
      },
      'is never nan or below zero': never(FloatClass.nan | FloatClass.belowZero),
    },
  },
);

/** These are exact, so they can work before a value is widened. */
const BEFORE_WIDENING = floatRules(`
  for $f in fabs ${operatorsWith('rounding').join(' ')}:
    $f({fpext(x)}) = fpext[]($f(x))`);

const EXTREMA = floatRules(`
  for $f in minnum maxnum minimum maximum:
    $f(a@fneg(x), b@fneg(y)) = fneg($f.dual(x, y))    if either a or b has one use
    $f(t@$f(x, F), F1) = $f[flags of t it](x, $f[](F, F1))
    $f({fpext(x)}, {fpext(y)}) = fpext[]($f(x, y))
  for $f in maxnum maximum:
    $f(x, fneg(x)) = fabs(x)
    $f.dual(x, {fneg(x)}) = fneg(fabs(x))`);

const MULTIPLY_AND_ADD = floatRules(`
  for $f in fma fmuladd:
    $f(fneg(x), fneg(y), z) = $f[in place](x, y, z)
    $f(fabs(x), fabs(x), z) = $f[in place](x, x, z)

    // These products are exact, so it is all one whether they are rounded.
    $f(x, 1.0, z) = x fadd z
    $f(x, -1.0, z) = z fsub x
    $f[nnan nsz](x, F, z) = 0.0 fadd z    if F is a zero
    $f[reassoc nnan nsz](sqrt(x), sqrt(x), z) = x fadd z

    $f(x, y, -0.0) = x fmul y
    $f[nsz](x, y, 0.0) = x fmul y
  // This one may round its product.
  fmuladd(K, K1, z) = (K fmul[] K1) fadd[flags of it but ninf, ninf of it if it has nnan] z`);

const INTEGER_POWERS = floatRules(`
  powi(x, -1) = 1.0 fdiv x
  powi(x, C) = x fmul x    if C == 2 and C >s 0
  for $signed in fneg(x) fabs(x) copysign(x,y):
    powi($signed, C) = powi[in place](x, C)    if (C & 1) == 0`);

const SCALING = floatRules(`
  // Two steps may overflow or round in the middle, where one does not.
  ldexp[reassoc](t@{ldexp[reassoc](x, n)}, m) = ldexp[in place, flags of it, flags of t](x, n + m)
    if n + m is nsw
  ldexp(t@{ldexp(x, n)}, m) = ldexp[in place, flags of it, flags of t but ninf](x, n + m)
    if n >=s 0 and m >=s 0 and n + m is nsw

  ldexp(x, zext(c)) = x fmul (c ?[] 2.0 : 1.0)    if c is a boolean
  ldexp(x, sext(c)) = x fmul (c ?[] 0.5 : 1.0)    if c is a boolean
  ldexp(x, {c ? n : 0}) = c ?[] ldexp(x, n) : x
  ldexp(x, {c ? 0 : n}) = c ?[] x : ldexp(x, n)`);

/** Only its exceptions kept it, and one whose result is known raises none. */
const UNUSED_CONSTRAINED = combine(operatorsWith('constrained'), (call, cx) => {
  if (call.hasUses || !simplifyOperation(call, cx.query)) return false;
  return cx.erase(call, why`Deleted ${call}, which is not used and raises no exception`);
});

export const FLOAT_INTRINSICS: Combines = [
  SIGNS,
  BEFORE_WIDENING,
  EXTREMA,
  MULTIPLY_AND_ADD,
  INTEGER_POWERS,
  SCALING_BY_CONSTANT,
  SCALING,
  SPLIT_TWICE,
  UNUSED_CONSTRAINED,
];
