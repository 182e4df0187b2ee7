/** Two conditions joined by "and" or "or", whether or not an instruction joins just these two. */
import type { Builder } from '../../../../core/ir/builder';
import { integerOfType } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { logicalOperands } from '../../../../core/pattern/match';
import type { Reason } from '../../../reason';
import type { Combiner } from '../../combiner';

export interface Junction {
  readonly isAnd: boolean;
  /** As a `select`, which does not pass on poison from `right` if `left` settles the result. */
  readonly isLogical: boolean;
  readonly left: Value;
  readonly right: Value;
}

/** How to say with one condition what a junction says with two. */
export interface Merged {
  /** Ends the sentence "Merged %a and %b: …". */
  readonly because: Reason;
  readonly make: (builder: Builder) => Value;
}

export type Merge = (junction: Junction, cx: Combiner) => Merged | undefined;

export function junctionOf(value: Value): Junction | undefined {
  const conjuncts = logicalOperands(value, 'and');
  const sides = conjuncts ?? logicalOperands(value, 'or');
  if (!sides) return undefined;
  const [left, right] = sides;
  return { isAnd: conjuncts !== undefined, isLogical: is(value, 'select'), left, right };
}

export function joined(builder: Builder, { isAnd, isLogical, left, right }: Junction): Value {
  if (!isLogical) return builder.binary(isAnd ? 'and' : 'or', left, right);
  const settled = integerOfType(left.type, !isAnd);
  return isAnd ? builder.select(left, right, settled) : builder.select(left, settled, right);
}

/** The result of a junction whose first side settles it: false for "and", true for "or". */
export function settled({ isAnd, left }: Junction): Value {
  return integerOfType(left.type, !isAnd);
}
