/** `llvm.matrix.multiply`. A sign can stand on either factor or on the product, so it goes where there are fewest lanes. */
import { setOperand } from '../../../core/ir/edit';
import { copyInstruction } from '../../../core/ir/create';
import { FAST_MATH } from '../../../core/ir/flags';
import { is } from '../../../core/ir/instruction';
import { memberCount } from '../../../core/ir/types';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine } from '../combine';

export const NEGATED_FACTOR = combine(['matrix.multiply'], (call, cx) => {
  const factors = call.args.slice(0, 2);
  const side = factors.findIndex((factor) => is(factor, 'fneg'));
  const [negated, other] = [factors[side], factors[1 - side]];
  if (side < 0 || !is(negated, 'fneg')) return false;
  if (is(other, 'fneg')) {
    return cx.change(call, why`The signs of ${negated} and ${other} cancel`, () => {
      setOperand(call, 0, negated.operand(0));
      setOperand(call, 1, other.operand(0));
    });
  }
  const [own, ofOther, ofProduct] = [negated, other, call].map(({ type }) => memberCount(type));
  if (!negated.hasOneUse) return false;
  if (ofOther < own && ofOther < ofProduct) {
    return cx.change(call, why`${other} has fewer lanes to negate than ${negated}`, (b) => {
      setOperand(call, side, negated.operand(0));
      setOperand(call, 1 - side, buildFormula(b, 'fneg(x)', { x: other }));
    });
  }
  if (ofProduct >= own) return false;
  return cx.replace(call, why`${call} has fewer lanes to negate than ${negated}`, (b) => {
    const x = b.add(copyInstruction(call, call.operands.with(side, negated.operand(0))));
    return buildFormula(b, 'fneg(x)', { x }, { fastMath: call.flags & FAST_MATH });
  });
});
