/** `fcmp`. By the time these rules run, a constant operand is on the right. */
import { uniformConstant } from '../../pattern/match';
import { operatorOf, type Operation } from '../../ir/operation';
import { inverseFloatPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';
import { compareFloats, type FloatPredicate } from '../../numeric/float-arithmetic';
import { classesWhere, FloatClass } from '../../numeric/float-class';
import { FloatOrder, floatPredicateGiven } from '../values/comparison';
import { classesAllowedBy, mayFlushSubnormals, possibleClasses } from '../values/float-classes';
import type { Context } from './context';
import { rule, type Rule } from './rule';

const { equal, greater, less, unordered } = FloatOrder;

function compareByClasses(
  { operands: [left, right], flags, details }: Operation,
  cx: Context,
): boolean | undefined {
  const predicate = details.predicate as FloatPredicate;
  const classesOf = (value: Value): number => possibleClasses(value, cx) & classesAllowedBy(flags);
  if (predicate === 'true' || predicate === 'false') return predicate === 'true';
  if (right.kind === 'undef' && cx.mayChooseUndef) return floatPredicateGiven(predicate, unordered);
  if (left === right) {
    return (
      floatPredicateGiven(predicate, equal | unordered) ?? compareForNan(predicate, classesOf(left))
    );
  }
  const bound = uniformConstant(right);
  if (bound?.kind !== 'float') return compareForNan(predicate, classesOf(left) | classesOf(right));
  const classes = classesOf(left);
  const mayFlush = mayFlushSubnormals(left.type, cx);
  const canGive = (outcome: FloatPredicate): boolean =>
    (classes & classesWhere(outcome, bound.value, bound.type.format, mayFlush)) !== 0;
  if (!canGive(predicate)) return false;
  return canGive(inverseFloatPredicate(predicate)) ? undefined : true;
}

function compareForNan(predicate: FloatPredicate, classes: number): boolean | undefined {
  return classes & FloatClass.nan
    ? undefined
    : floatPredicateGiven(predicate, equal | greater | less);
}

/** `minnum(x, 1.0)` is less than 2.0, whatever `x` is. */
function compareClamped({ operands: [left, right], details }: Operation): boolean | undefined {
  const bound = uniformConstant(right);
  if (left.kind !== 'instruction' || bound?.kind !== 'float') return undefined;
  const operator = operatorOf(left);
  if (operator !== 'minnum' && operator !== 'maxnum') return undefined;
  const isBelow = operator === 'minnum';
  const limit = uniformConstant(left.operand(1));
  if (limit?.kind !== 'float') return undefined;
  if (!compareFloats(isBelow ? 'olt' : 'ogt', limit.value, bound.value)) return undefined;
  return floatPredicateGiven(details.predicate as FloatPredicate, isBelow ? less : greater);
}

export const FLOAT_COMPARE_RULES: readonly Rule[] = [
  rule('fcmp', 'that is the answer for every kind of float that it can meet', compareByClasses),
  rule('fcmp', 'the value was clamped to one side of the constant', compareClamped),
];
