/** What holds of many intrinsics, those on floats too. */
import { AttributeList } from '../../../core/ir/attributes';
import { setDetails, swapOperands } from '../../../core/ir/edit';
import { INTRINSICS } from '../../../core/ir/intrinsics';
import { isConstant } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';
import { foldIntoPhi } from '../shared/into-phi';
import { foldIntoSelect } from '../shared/into-select';

const ALL = [...INTRINSICS.values()];

export const COMMUTING = ALL.flatMap(({ commutative, operator }) => (commutative ? operator : []));

export const CONSTANT_LAST = combine(COMMUTING, (inst, cx) => {
  if (!isConstant(inst.operand(0)) || isConstant(inst.operand(1))) return false;
  return cx.change(
    inst,
    why`Swapped the operands of ${inst}: the constant goes on the right`,
    () => {
      const { attributes } = inst.details;
      const parameters = [
        attributes.parameter(1),
        attributes.parameter(0),
        ...attributes.parameters.slice(2),
      ];
      swapOperands(inst);
      setDetails(inst, {
        attributes: new AttributeList(attributes.fn, attributes.result, parameters),
      });
    },
  );
});

const SPECULATABLE = ALL.flatMap(({ attributes, operator }) =>
  attributes.fn.includes('speculatable') ? operator : [],
);

/** The last resort for an intrinsic, once its own family has had its turn. */
export const INTRINSIC_INTO_CHOICE = combine(SPECULATABLE, (inst, cx) =>
  inst.args.some((operand) => {
    // A select of vectors costs more than one of scalars.
    const needsBoth = inst.type.kind === 'vector' && operand.type.kind !== 'vector';
    return foldIntoSelect(inst, operand, cx, { needsBoth }) || foldIntoPhi(inst, operand, cx);
  }),
);
