/** The overflow bit of a checked operation, joined with a test of its result or of an operand. */
import { setOperand } from '../../../core/ir/edit';
import { Builder } from '../../../core/ir/builder';
import type { Instruction } from '../../../core/ir/instruction';
import { complementedValue, match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, rules } from '../combine';
import { junctionOf } from './conditions/junction';

export const OVERFLOW_OR_TEST = rules(`
  // A product is nonzero or overflows exactly if neither factor is zero.
  o@overflow(t) | n@(result(t@umul.with.overflow(x, y)) != 0) = (x != 0) & (y != 0)
    if either o or n has one use
  overflow(t) | {result(t@umul.with.overflow(x, C1)) >u C2} = x >u (C2 /u C1)    if C1 != 0

  // The test counts only without overflow, and there the constant can change sides.
  for ($s $flag) in (u nuw) (s nsw):
    for ($name $undo) in (add -) (sub +):
      for $P in == !=:
        o@overflow(t) | {result(t@$s$name.with.overflow(x, C1)) $P C2} = o | (x $P (C2 $undo C1))
          if C2 $undo C1 is $flag
      for $P in <$s >$s:
        o@overflow(t) | {result(t@$s$name.with.overflow(x, C1)) $P C2} = o | (x $P (C2 $undo C1))
          if C2 $undo C1 is $flag and x is never undef
`);

/** A product with 0 does not overflow. The test also hid poison in the other factor, so that is frozen. */
export const NEEDLESS_ZERO_TEST = combine(['select'], (inst, cx) => {
  const junction = junctionOf(inst);
  const x = junction && match(junction.left, junction.isAnd ? 'x != 0' : 'x == 0')?.x;
  if (!junction || !x) return false;
  const overflow = junction.isAnd ? junction.right : complementedValue(junction.right);
  const product = ['u', 's']
    .map((sign) => overflow && match(overflow, `overflow(t@${sign}mul.with.overflow(x, y))`, { x }))
    .find((parts) => parts !== undefined);
  if (!product) return false;
  const call = product.t as Instruction;
  return cx.replace(
    inst,
    why`${call} cannot overflow if ${x} is 0, so ${junction.left} adds nothing`,
    () => {
      const frozen = new Builder(call).freeze(product.y, `${product.y.name}.fr`);
      setOperand(call, call.operand(0) === x ? 1 : 0, frozen);
      return junction.right;
    },
  );
});
