/** To clear, flip or set the top bit of a float's encoding is to work on its sign. */
import { haveSameShape, scalarType, scalarWidth } from '../../../core/ir/types';
import { is } from '../../../core/ir/instruction';
import { signedMax, signedMin } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing } from '../combine';

const ON_THE_SIGN = { and: 'fabs(x)', xor: 'fneg(x)', or: 'fneg(fabs(x))' };

export const SIGN_OF_FLOAT = needing(
  ['bitcast'],
  combine(['and', 'or', 'xor'], (inst, cx) => {
    const { left, right, opcode, type } = inst;
    const mask = (opcode === 'and' ? signedMax : signedMin)(scalarWidth(type));
    if (!is(left, 'bitcast') || uniformInteger(right) !== mask) return false;
    const x = left.value;
    const float = scalarType(x.type);
    // A pair of doubles has two signs.
    if (float.kind !== 'float' || float.format.name === 'ppc_fp128' || !haveSameShape(x.type, type))
      return false;
    if (cx.fn.attributes.fn.has('noimplicitfloat')) return false;
    const formula = ON_THE_SIGN[opcode];
    return cx.replace(
      inst,
      why`${inst} works on the sign bit of x = ${x}, as ${formula} does`,
      (builder) => builder.cast('bitcast', buildFormula(builder, formula, { x }), type),
    );
  }),
);
