/**
 * `std::bit_ceil` rounds up to a power of two. Its select is there for the values that would shift
 * by the whole width, and a mask on the amount serves those as well.
 *
 *   x >u 1 ? 1 << (32 - ctlz(x - 1)) : 1    =>    1 << (-ctlz(x - 1) & 31)
 */
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { FALSE } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { scalarWidth } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { computeRange } from '../../../core/numeric/range-arithmetic';
import { match, uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine } from '../combine';

/** The range of `value`, if it is `x`, or one step from it, and `x` is in `range`. */
function rangeGiven(value: Value, x: Value, range: IntegerRange): IntegerRange | undefined {
  if (value === x) return range;
  const sum = match(value, 'x + C', { x });
  if (sum) return range.shiftedBy(sum.C);
  const minuend = match(value, '~x', { x }) ? -1n : match(value, 'C - x', { x })?.C;
  return minuend === undefined
    ? undefined
    : computeRange('sub', IntegerRange.single(range.width, minuend), range);
}

export const NEXT_POWER_OF_TWO = combine(['select'], (inst, cx) => {
  const isFirst = uniformInteger(inst.trueValue) === 1n;
  if (!isFirst && uniformInteger(inst.falseValue) !== 1n) return false;
  const shift = inst.operand(isFirst ? 2 : 1);
  const parts = match(shift, '1 << n@(C - t@(ctlz(y)))');
  const comparison = comparisonOf(inst.condition, isFirst);
  const bound = comparison && uniformInteger(comparison.right);
  if (!parts || !comparison || bound === undefined || !shift.hasOneUse || !parts.n.hasOneUse)
    return false;
  const width = scalarWidth(inst.type);
  const { predicate, left } = comparison;
  if (parts.C !== BigInt(width) || !isPowerOfTwo(parts.C) || left.type !== inst.type) return false;

  // Where the select gives 1, the count must be 0 or the width, so `y` must be negative or zero.
  const tested = IntegerRange.where(predicate, bound, width);
  const sum = match(left, 'x + C');
  const range =
    rangeGiven(parts.y, left, tested) ??
    (sum && rangeGiven(parts.y, sum.x, tested.shiftedBy(-sum.C)));
  if (!range || !IntegerRange.where('sle', 0n, width).contains(range)) return false;
  return cx.replace(
    inst,
    why`With a mask on its amount, ${shift} is 1 too wherever ${inst} chooses that`,
    (builder) => {
      const { t, y } = parts;
      for (const each of [t, y].filter(isInstruction)) {
        if (each === t) setOperand(each, 1, FALSE);
        if (each !== left && each !== sum?.x) dropPoisonAnnotations(each);
      }
      return buildFormula(builder, '1 << (-t & C)', { t, C: parts.C - 1n });
    },
  );
});
