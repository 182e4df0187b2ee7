/**
 * A logical shift by a constant goes away if it can sink through a tree of logic to leaves that
 * absorb it: constants, and other shifts.
 *
 *   ((x << 4) | 48) >>u 4 = (x & 15) | 3
 */
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import { integerValue, nullValue } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { takeName } from '../../../core/ir/edit';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes, wrap } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine } from '../combine';
import { hasPlainLanes, leaf, phiRecipe, planRebuild, type Recipe } from '../shared/rebuild';

export const SHIFT_INTO_TREE = combine(['shl', 'lshr'], (shift, cx) => {
  const { left, right, type } = shift;
  const amount = integerValue(right);
  if (amount === undefined || amount >= scalarWidth(type)) return false;
  const plan = planRebuild(left, (value) => {
    const recipe = recipeFor(value, shift, amount, cx.query);
    return recipe ? [recipe] : [];
  });
  const reason = why`Moved ${shift} into ${left}, where constants and other shifts absorb it`;
  return plan && cx.replace(shift, reason, (builder) => plan.build(builder, takeName));
});

function recipeFor(
  value: Value,
  shift: BinaryInstruction,
  amount: bigint,
  query: Query,
): Recipe | undefined {
  if (hasPlainLanes(value))
    return leaf((builder) => builder.binary(shift.opcode, value, shift.right));
  if (value.kind !== 'instruction' || !value.hasOneUse) return undefined;
  const { operands } = value;
  switch (value.opcode) {
    case 'and':
    case 'or':
    case 'xor':
    case 'select':
      return {
        parts: operands.slice(-2),
        make: (builder, parts) =>
          builder.add(copyInstruction(value, [...operands.slice(0, -2), ...parts])),
      };
    case 'phi':
      return phiRecipe(value);
    case 'shl':
    case 'lshr':
      return shiftedShift(value, shift, amount, query);
    case 'mul': {
      // `x * -8` is `-x << 3`.
      const width = scalarWidth(value.type);
      if (!is(shift, 'lshr') || integerValue(value.right) !== wrap(-1n << amount, width))
        return undefined;
      return leaf((builder) =>
        buildFormula(builder, '-x & C', { x: value.left, C: allOnes(width) >> amount }),
      );
    }
    default:
      return undefined;
  }
}

function shiftedShift(
  inner: BinaryInstruction,
  outer: BinaryInstruction,
  amount: bigint,
  query: Query,
): Recipe | undefined {
  const { left: x, type } = inner;
  const [first, width] = [integerValue(inner.right), scalarWidth(type)];
  if (first === undefined || first >= width) return undefined;
  const as = (text: string, C: bigint): Recipe =>
    leaf((builder) => buildFormula(builder, text, { x, C }));
  const again = is(inner, 'shl') ? 'x << C' : 'x >>u C';
  if (inner.opcode === outer.opcode)
    return first + amount < width ? as(again, first + amount) : leaf(() => nullValue(type));
  const survivors = (places: bigint): bigint =>
    is(inner, 'shl') ? allOnes(width) >> places : wrap(-1n << places, width);
  if (first === amount) return as('x & C', survivors(first));
  // Going less far keeps some bits that the pair would have lost, so those must be zeros.
  if (first < amount) return undefined;
  const regained = survivors(first - amount) ^ survivors(first);
  return (knownBits(x, query).possibleOnes & regained) === 0n
    ? as(again, first - amount)
    : undefined;
}
