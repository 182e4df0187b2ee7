/** Addition commutes and subtraction does not, so `x - y` becomes `x + -y` where `-y` is free. */
import { Flag } from '../../../core/ir/flags';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine } from '../combine';
import { freeNegation } from '../shared/negation';

export const ADD_NEGATION = combine(['sub'], (inst, cx) => {
  const { left, right } = inst;
  const savesOne = match(left, '0') !== undefined;
  if (savesOne && isPartOfAbs(inst)) return false;
  const negate = freeNegation(right, { savesOne, cannotOverflow: savesOne && inst.has(Flag.nsw) });
  if (!negate) return false;
  return cx.replace(
    inst,
    why`Moved the minus sign of ${inst} into ${right}, which absorbs it`,
    (builder) => (savesOne ? negate(builder) : builder.binary('add', negate(builder), left)),
  );
});

/** `c ? x : -x` is easier to recognize as it is. */
function isPartOfAbs(negation: BinaryInstruction): boolean {
  return negation.uses.some(
    ({ user, index }) =>
      is(user, 'select') && index > 0 && user.operand(3 - index) === negation.right,
  );
}
