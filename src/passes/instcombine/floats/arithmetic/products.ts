/** `fmul`, and what it shares with `fdiv`: the sign of the result is the product of the signs. */
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { isFloatZero } from '../../../../core/numeric/float-arithmetic';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import { floatValueOf } from '../float-builder';
import { floatRules } from '../vocabulary';

export const SIGNS_OF_FACTORS = floatRules(`
  for $op in fmul fdiv:
    fneg(x) $op fneg(y) = x $op y
    a@fabs(x) $op a = x $op x
    a@fabs(x) $op b@fabs(y) = fabs(x $op y)    if either a or b has one use`);

export const TIMES_A_SIGN = floatRules(`
  {c ? 1.0 : -1.0} fmul x = c ? x : fneg(x)
  {c ? -1.0 : 1.0} fmul x = c ? fneg(x) : x`);

export const TIMES_A_CONSTANT = floatRules(`
  x fmul -1.0 = fneg(x)
  // Only its sign is left of a finite number.
  x fmul K = copysign(K, x)
    if K is a positive zero and either it has nnan or x is finite
  x fmul K = copysign(K, fneg(x))
    if fneg(K) is a positive zero and either it has nnan or x is finite
  x fmul[ninf] K = copysign(K, x)          if K is a positive zero and x is never nan
  x fmul[ninf] K = copysign(K, fneg(x))    if fneg(K) is a positive zero and x is never nan
  fneg(x) fmul K = x fmul fneg(K)
  uitofp(c) fmul[nnan nsz] x = c ? x : 0.0    if c is a boolean`);

export const REGROUP_PRODUCTS = floatRules(`
  // Constants are joined, unless that overflows or underflows.
  t@(x fmul[reassoc] K1) fmul[reassoc] K = x fmul[flags of t it] (K fmul K1)
    if K is a nonzero number and K fmul K1 is normal
  t@{K1 fdiv[reassoc] x} fmul[reassoc] K = (K fmul K1) fdiv[flags of t it] x
    if K is a nonzero number and K fmul K1 is normal
  t@(x fdiv[reassoc] K1) fmul[reassoc] K = x fmul[flags of t it] (K fdiv K1)
    if K is a nonzero number and K fdiv K1 is normal
  t@{x fdiv[reassoc] K1} fmul[reassoc] K = x fdiv[flags of t it] (K1 fdiv K)
    if K is a nonzero number and K1 fdiv K is normal
  // These can then become an \`fma\`.
  t@{x fadd[reassoc] K1} fmul[reassoc] K = (x fmul[flags of t it] K) fadd[flags of t it] (K fmul K1)
    if K is a nonzero number
  t@{K1 fsub[reassoc] x} fmul[reassoc] K = (K fmul K1) fsub[flags of t it] (x fmul[flags of t it] K)
    if K is a nonzero number

  // Divisions go last, where they can meet.
  t@{x fdiv[reassoc] y} fmul[reassoc] z = (x fmul[flags of t it] z) fdiv[flags of t it] y

  // The product of two negative numbers has a root, though neither has.
  {sqrt(x)} fmul[reassoc nnan] {sqrt(y)} = sqrt(x fmul y)
  (1.0 fdiv r@sqrt(x)) fmul[reassoc nsz] x = x fdiv r
  q@(x fdiv sqrt(y)) fmul[reassoc nnan nsz] q = (x fmul x) fdiv y    if q has two uses
  q@(sqrt(y) fdiv x) fmul[reassoc nnan nsz] q = y fdiv (x fmul x)    if q has two uses`);

/** Equal factors come together, where they may be seen as a power. */
export const GATHER_FACTORS = floatRules(
  '{x fmul y} fmul[reassoc] x = (x fmul x) fmul y    unless x is the same as y',
);

export const TIMES_A_FUNCTION = floatRules(`
  {llvm.log2({x fmul 0.5})} fmul[fast] y = (llvm.log2(x) fmul y) fsub y`);

/** A product that starts from zero stays zero. */
export const RUNNING_PRODUCT_OF_ZERO = needing(
  ['phi'],
  combine(['fmul'], (inst, cx) => {
    if (!inst.has(Flag.nnan | Flag.nsz)) return false;
    const phi = inst.operands.find(
      (operand) =>
        is(operand, 'phi') && operand.operandCount === 2 && operand.operands.includes(inst),
    );
    const start = is(phi, 'phi') ? phi.operands.find((value) => value !== inst) : undefined;
    const value = start && floatValueOf(start);
    if (!start || !value || !isFloatZero(value)) return false;
    return cx.replace(inst, why`${inst} is a running product that starts from zero`, () => start);
  }),
);
