/** Selects of floats. The list for selects says when each group gets its turn. */
import { FloatOrder, floatPredicateGiven } from '../../../../core/analysis/values/comparison';
import { isNullValue } from '../../../../core/ir/constants';
import { setFlags } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { why } from '../../../reason';
import { combine, needing, type Combines } from '../../combine';
import { SIGN_BIT_CHOICE } from '../bits';
import { floatRules } from '../vocabulary';
import {
  CLAMP,
  EXTREMUM_UNDER_CAST,
  INTEGER_EXTREMUM_UNDER_CAST,
  ORDERED_CONDITION,
  TO_INTRINSIC,
} from './extrema';
import { whereSignsAreUnseen } from './unseen-signs';

/** A choice between `x` and `-x` is a NaN or infinite just when `x` is, which others may rule out. */
const PROMISE_OF_SIGNED_VALUE = needing(
  ['fcmp'],
  combine(['select'], (inst, cx) => {
    const { condition, trueValue, falseValue } = inst;
    if (!is(condition, 'fcmp') || !isNullValue(condition.right)) return false;
    const x = condition.left;
    const negation = trueValue === x ? falseValue : falseValue === x ? trueValue : undefined;
    if (!is(negation, 'fneg') || negation.operand(0) !== x) return false;
    const takesNan =
      floatPredicateGiven(condition.details.predicate, FloatOrder.unordered) ===
      (negation === trueValue);
    const promised =
      (condition.flags & (Flag.nnan | Flag.ninf)) | (takesNan ? negation.flags & Flag.nnan : 0);
    if (inst.has(promised)) return false;
    return cx.change(
      inst,
      why`What is promised of ${x} holds of ${inst}, which differs only in its sign`,
      () => setFlags(inst, inst.flags | promised),
    );
  }),
);

/** `x < 0.0 ? -x : x` is `fabs(x)` but for the signs of -0.0 and of a NaN. */
const ABSOLUTE_VALUES: Combines = [
  // Subtracting from 0.0 makes either zero positive.
  floatRules(`
    for $P in ole ule:
      t@(x $P 0.0) ? (0.0 fsub x) : x = fabs(x)             if either t has nnan or x is never nan
      t@(x $P.inverse 0.0) ? x : (0.0 fsub x) = fabs(x)     if either t has nnan or x is never nan`),
  whereSignsAreUnseen(
    Flag.nnan,
    floatRules(`
      for $P in ole ule:
        (x $P 0.0) ?[nnan] (0.0 fsub x) : x = fabs(x)
        (x $P.inverse 0.0) ?[nnan] x : (0.0 fsub x) = fabs(x)`),
  ),
  PROMISE_OF_SIGNED_VALUE,
  whereSignsAreUnseen(
    Flag.nnan | Flag.nsz,
    floatRules(`
      for $P in olt ole ult ule:
        (x $P 0.0) ?[nnan nsz] fneg(x) : x = fabs(x)
        (x $P 0.0) ?[nnan nsz] x : fneg(x) = fneg(fabs(x))
        (x $P.swapped 0.0) ?[nnan nsz] x : fneg(x) = fabs(x)
        (x $P.swapped 0.0) ?[nnan nsz] fneg(x) : x = fneg(fabs(x))`),
  ),
];

/** Where `x` is known to be zero, it need not be scaled, or added. */
const WHERE_ZERO = floatRules(`
  for $P in oeq ueq:
    (x $P 0.0) ? (x fmul y) : x = x    if y is finite and y is never negative
    (x $P.inverse 0.0) ? x : (x fmul y) = x    if y is finite and y is never negative
    (x $P 0.0) ?[nsz] t@(x fmul y) : x = x    if either y is finite or t has nnan
    (x $P.inverse 0.0) ?[nsz] x : t@(x fmul y) = x    if either y is finite or t has nnan
  for $op in fadd fsub:
    c@(x oeq 0.0) ? t@(y $op x) : z = c ?[in place] y : z
      if either t has nsz or y is never a negative zero
    c@(x une 0.0) ? z : t@(y $op x) = c ?[in place] z : y
      if either t has nsz or y is never a negative zero`);

/** `x > 0.0 ? x + K : K` is `max(x, 0.0) + K`. */
const ADD_AFTERWARDS = floatRules(`
  for $P in olt ole ogt oge ult ule ugt uge:
    c@{x $P 0.0} ?[nnan nsz] t@{x fadd K} : K
      = (c ?[flags of t it, nnan, nsz, ninf of it] x : 0.0) fadd[flags of t it, nnan, nsz, ninf of it] K
    c@{x $P 0.0} ?[nnan nsz] K : t@{x fadd K}
      = (c ?[flags of t it, nnan, nsz, ninf of it] 0.0 : x) fadd[flags of t it, nnan, nsz, ninf of it] K`);

export const FLOAT_CHOICE_BY_COMPARISON: Combines = [
  ORDERED_CONDITION,
  TO_INTRINSIC,
  ABSOLUTE_VALUES,
  SIGN_BIT_CHOICE,
  WHERE_ZERO,
  ADD_AFTERWARDS,
];

/** What both arms do is done once, after the choice. */
const FACTOR_ARMS = floatRules(`
  c ? a@{x fadd y} : b@{x fsub z} = x fadd[flags of a b] (c ?[] y : fneg[flags of a b](z))
  c ? b@{x fsub z} : a@{x fadd y} = x fadd[flags of a b] (c ?[] fneg[flags of a b](z) : y)
  c ? a@fneg(x) : b@fneg(y) = fneg[flags of a b, flags of it](c ?[flags of a b, flags of it] x : y)
    if either a or b has one use

  c ? a@ldexp(x, n) : b@ldexp(x, m) = ldexp[flags of a b, flags of it](x, c ? n : m)
    if either a or b has one use
  c ? a@ldexp(x, n) : b@ldexp(y, n) = ldexp[flags of a b, flags of it](c ?[] x : y, n)
    if either a or b has one use
  c ? a@ldexp(x, n) : b@ldexp(y, m) = ldexp[flags of a b, flags of it](c ?[] x : y, c ? n : m)
    if either a or b has one use and c is never undef`);

/** An arm that is left as it is gets the operator's identity. That would quiet a signalling NaN. */
const OPERATION_OR_NONE = floatRules(`
  for ($op $unit $needs) in (fmul 1.0 ?) (fsub 0.0 ?) (fadd 0.0 ?[nsz]) (fadd -0.0 ?):
    c $needs t@{x $op y} : x = x $op[flags of t but nnan ninf nsz, flags of t it] s
      if y is not a constant and x is not a constant and either it has nnan or x is never nan
      where s = c ?[flags of it but ninf, ninf of t, ninf of it if it has nnan] y : $unit
    c $needs x : t@{x $op y} = x $op[flags of t but nnan ninf nsz, flags of t it] s
      if y is not a constant and x is not a constant and either it has nnan or x is never nan
      where s = c ?[flags of it but ninf, ninf of t, ninf of it if it has nnan] $unit : y
  // A finite quotient may have an infinite divisor.
  c ? t@{x fdiv y} : x = x fdiv[flags of t but nnan ninf nsz, flags of t it] s
    if y is not a constant and x is not a constant and either it has nnan or x is never nan
    where s = c ?[flags of it but ninf nsz, ninf of t] y : 1.0
  c ? x : t@{x fdiv y} = x fdiv[flags of t but nnan ninf nsz, flags of t it] s
    if y is not a constant and x is not a constant and either it has nnan or x is never nan
    where s = c ?[flags of it but ninf nsz, ninf of t] 1.0 : y`);

export const FLOAT_CHOICE_BY_ARMS: Combines = [
  FACTOR_ARMS,
  OPERATION_OR_NONE,
  CLAMP,
  EXTREMUM_UNDER_CAST,
  INTEGER_EXTREMUM_UNDER_CAST,
];
