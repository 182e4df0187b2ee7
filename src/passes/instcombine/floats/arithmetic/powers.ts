/** The laws of exponents, and of trigonometry. They hold of real numbers, and so need `reassoc`. */
import { canEmit } from '../../../../core/facts/library';
import { mathFunctionFor } from '../../../../core/facts/library/math';
import { setFlags } from '../../../../core/ir/edit';
import { FAST_MATH, Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { match } from '../../../../core/pattern/match';
import { callLibraryFunction } from '../../../../core/transform/library-calls';
import { copyMetadata } from '../../../../core/transform/merge-metadata';
import { why } from '../../../reason';
import { changeFunctionAttributes } from '../../calls/attributes';
import { combine, needing } from '../../combine';
import { isOnlyUser } from '../../shared/into-select';
import { FloatBuilder } from '../float-builder';
import { floatRules } from '../vocabulary';

export const MULTIPLY_POWERS = floatRules(
  `
  {pow(x, y)} fmul[reassoc] x = pow(x, y fadd 1.0)
  {powi[reassoc](x, n)} fmul[reassoc] x = powi(x, n + 1)    if n + 1 is nsw

  a@powi[reassoc](x, n) fmul[reassoc] b@powi[reassoc](x, m) = powi(x, n + m)
    if n + m is nsw and either a is used only by it or b is used only by it
  a@pow(x, y) fmul[reassoc] b@pow(x, z) = pow(x, y fadd z)
    if either a is used only by it or b is used only by it
  a@pow(x, z) fmul[reassoc] b@pow(y, z) = pow(x fmul y, z)
    if either a is used only by it or b is used only by it
  for $exp in exp exp2:
    a@$exp(x) fmul[reassoc] b@$exp(y) = $exp(x fadd y)
      if either a is used only by it or b is used only by it`,
  {
    phrases: {
      'is used only by': {
        test: (value, _, user) => user.kind === 'instruction' && isOnlyUser(user, value),
        hasObject: true,
      },
    },
  },
);

export const DIVIDE_POWERS = floatRules(`
  // A product is cheaper than a quotient.
  z fdiv[reassoc arcp] {pow(x, y)} = z fmul pow(x, fneg(y))
  z fdiv[reassoc arcp ninf] {powi(x, n)} = z fmul powi(x, -n)
  for $exp in exp exp2:
    z fdiv[reassoc arcp] {$exp(x)} = z fmul $exp(fneg(x))
  z fdiv[reassoc arcp] r@{sqrt[reassoc arcp](q@{x fdiv[reassoc] y})}
    = z fmul sqrt[flags of r](y fdiv[flags of q] x)

  {pow(x, y)} fdiv[reassoc] x = pow(x, y fadd -1.0)
  {powi[reassoc](x, n)} fdiv[reassoc nnan] x = powi(x, n + -1)    if n - 1 is nsw
  {powi[reassoc](x, n)} fdiv[reassoc nnan] (x fmul[reassoc] y) = powi(x, n + -1) fdiv y
    if n - 1 is nsw`);

export const TANGENT_TIMES_COSINE = needing(
  ['call'],
  combine(['fmul'], (inst, cx) => {
    const x = inst.has(Flag.contract) && match(inst, 'tan(x) fmul cos(x)')?.x;
    if (!x || !inst.operands.every(({ hasOneUse }) => hasOneUse)) return false;
    return cx.replace(inst, why`Rewrote ${inst} by tan(x) * cos(x) = sin(x)`, (builder) => {
      const sine = new FloatBuilder(builder, inst).formula('sin(x)', { x });
      if (is(sine, 'call')) copyMetadata(sine, inst, 'fpmath');
      return sine;
    });
  }),
);

export const SINE_OVER_COSINE = needing(
  ['call'],
  combine(['fdiv'], (inst, cx) => {
    const { type, left } = inst;
    if (!inst.has(Flag.reassoc) || type.kind !== 'float' || !is(left, 'call')) return false;
    const tangent = match(inst, 'sin(x) fdiv cos(x)');
    const x = (tangent ?? match(inst, 'cos(x) fdiv sin(x)'))?.x;
    const name = mathFunctionFor('tan', type);
    if (!x || !name || !canEmit(name, cx.fn)) return false;
    if (!inst.operands.every(({ hasOneUse }) => hasOneUse)) return false;
    return cx.replace(inst, why`Rewrote ${inst} by sin(x) / cos(x) = tan(x)`, (builder) => {
      const t = callLibraryFunction(builder, name, [x]);
      setFlags(t, inst.flags & FAST_MATH);
      // Like the intrinsics that it stands for, it does not set `errno`.
      const promises = left.calledFunction?.attributes.fn.without('speculatable');
      if (promises) changeFunctionAttributes(t, () => promises);
      return tangent ? t : new FloatBuilder(builder, inst).formula('1.0 fdiv t', { t });
    });
  }),
);
