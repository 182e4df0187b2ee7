/** Questions about a comparison that several of these files ask. */
import { simplifyOperation } from '../../../core/analysis/simplify';
import { mirrored, type Comparison } from '../../../core/analysis/values/comparison';
import type { Query } from '../../../core/analysis/values/query';
import { integerValue } from '../../../core/ir/constants';
import type { InstructionOf } from '../../../core/ir/instruction';
import { I1, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { signedMin } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { combine, flatten, type Combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';

export type IntegerCompare = InstructionOf<'icmp'>;

/** Tries the comparison as it is written, and then turned round. */
export function fromEitherSide(
  fold: (inst: IntegerCompare, comparison: Comparison, cx: Combiner) => boolean,
): Combine {
  return combine(['icmp'], (inst, cx) => {
    const comparison = { predicate: inst.details.predicate, left: inst.left, right: inst.right };
    return fold(inst, comparison, cx) || fold(inst, mirrored(comparison), cx);
  });
}

/** Only for a right side that is one number in every lane, none of which is poison. */
export function againstNumber(combines: Combines): Combines {
  return () =>
    flatten(combines).map((inner) => ({
      ...inner,
      apply: (inst, cx) => integerValue(inst.operand(1)) !== undefined && inner.apply(inst, cx),
    }));
}

/** The constant or the existing value that a comparison would come to. */
export function simplifyComparison(
  { predicate, left, right }: Comparison,
  query: Query,
): Value | undefined {
  const type = withScalarType(left.type, I1);
  const operands = [left, right];
  return simplifyOperation(
    { opcode: 'icmp', type, operands, flags: 0, details: { predicate } },
    query,
  )?.value;
}

/** The values of the left operand for which the comparison holds, if the right is a constant. */
export function acceptedRange({ left, right, details }: IntegerCompare): IntegerRange | undefined {
  const bound = integerValue(right);
  if (bound === undefined) return undefined;
  return IntegerRange.where(details.predicate, bound, scalarWidth(left.type));
}

/** Whether it holds for exactly the negative values, or for exactly the others. */
export function isSignTest(compare: IntegerCompare): boolean {
  const range = acceptedRange(compare);
  const half = range && signedMin(range.width);
  return range !== undefined && range.size === half && range.lower % half === 0n;
}
