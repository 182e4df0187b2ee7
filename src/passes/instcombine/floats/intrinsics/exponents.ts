/** `ldexp` multiplies by a power of two, and `frexp` splits a float into a fraction and such a power. */
import { mayFlushSubnormals } from '../../../../core/analysis/values/float-classes';
import { nullValue } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { finite, holdsExactly } from '../../../../core/numeric/float';
import { classOfFloat, FloatClass } from '../../../../core/numeric/float-class';
import { uniformConstant } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { combine } from '../../combine';
import { FloatBuilder, formatOf } from '../float-builder';

/** Far past the exponents of every format. */
const MAX_SCALING = 20_000n;

export const SCALING_BY_CONSTANT = combine(['ldexp'], (call, cx) => {
  const [x, n] = [call.operand(0), uniformConstant(call.operand(1))];
  if (n?.kind !== 'int' || n.signed > MAX_SCALING || n.signed < -MAX_SCALING) return false;
  const factor = finite(false, 1n, Number(n.signed));
  const isFlushed =
    classOfFloat(formatOf(call), factor) & FloatClass.subnormal &&
    mayFlushSubnormals(call.type, cx.query);
  if (isFlushed || !holdsExactly(formatOf(call), factor)) return false;
  return cx.replace(call, why`${call} multiplies by a constant power of two`, (builder) => {
    const b = new FloatBuilder(builder, call);
    return b.formula('x fmul K', { x, K: b.constant(factor) });
  });
});

export const SPLIT_TWICE = combine(['frexp'], (call, cx) => {
  const fraction = call.operand(0);
  const first = is(fraction, 'extractvalue') ? fraction.operand(0) : undefined;
  if (!is(first, 'call') || first.callee !== call.callee || call.type.kind !== 'struct')
    return false;
  const exponent = nullValue(call.type.fields[1]);
  return cx.replace(call, why`${fraction} is a fraction already, so its exponent is 0`, (builder) =>
    builder.insertValue(first, exponent, [1]),
  );
});
