/** `icmp` of integers. By the time these rules run, a constant operand is on the right. */
import { integerOfType, isNullValue } from '../../ir/constants';
import { match, uniformInteger } from '../../pattern/match';
import type { Operation } from '../../ir/operation';
import { isEqualityPredicate, isSignedPredicate, isTrueWhenEqual } from '../../ir/predicates';
import { I1, scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { IntegerPredicate } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { assumedFacts, declaredRange, guardOf } from '../values/assumptions';
import { mirrored, type Comparison } from '../values/comparison';
import { impliedComparison, impliedCondition } from '../values/implied';
import { knownBits } from '../values/known-bits';
import { areKnownDifferent, isKnownNonZero } from '../values/non-zero';
import { constantRange, evidentRange } from '../values/value-range';
import { againstExtreme, byCommonBound } from './compare-bounds';
import { beforeCasts, withoutCommonOperation, withoutCommonTerm } from './compare-operands';
import { TRUTHS } from './compare-truths';
import type { Context } from './context';
import {
  firstOf,
  hasSpecialOperand,
  identities,
  identity,
  needing,
  rule,
  truth,
  when,
  type Rule,
} from './rule';

type Decision = (comparison: Comparison, cx: Context) => Value | boolean | undefined;

export function comparisonRule(because: string, decide: Decision): Rule {
  return rule('icmp', because, ({ operands: [left, right], details }: Operation, cx) =>
    decide({ predicate: details.predicate as IntegerPredicate, left, right }, cx),
  );
}

const fromEitherSide =
  (decide: Decision): Decision =>
  (comparison, cx) =>
    decide(comparison, cx) ?? decide(mirrored(comparison), cx);

const isInteger = (value: Value): boolean => scalarType(value.type).kind === 'integer';

/** A boolean is 0 or 1 when read unsigned, and 0 or -1 when read signed. */
const BOOLEANS: readonly Rule[] = [
  ...['!= false', '>u false', '<s false', '== true', '>=u true', '<=s true'].map((test) =>
    identity(`x ${test} = x`),
  ),
  ...['== false', '<=u false', '>=s false', '!= true', '<u true', '>s true'].map((test) =>
    identity(`~x ${test} = x`),
  ),
  when(
    ({ operands }) => scalarType(operands[0].type) === I1,
    comparisonRule(
      'one condition implies the other',
      fromEitherSide(({ predicate, left, right }) => {
        if (predicate !== 'ule' && predicate !== 'sge') return undefined;
        return impliedCondition(left, true, right) || undefined;
      }),
    ),
  ),
];

function againstZero({ predicate, left, right }: Comparison, cx: Context): boolean | undefined {
  if (!isNullValue(right) && uniformInteger(right) !== 0n) return undefined;
  if (predicate === 'ult' || predicate === 'uge') return predicate === 'uge';
  if (!isSignedPredicate(predicate)) {
    return isKnownNonZero(left, cx) ? !isTrueWhenEqual(predicate) : undefined;
  }
  const bits = knownBits(left, cx);
  if (bits.isNegative) return predicate[1] === 'l';
  const isSettled = predicate === 'slt' || predicate === 'sge' || isKnownNonZero(left, cx);
  return bits.isNonNegative && isSettled ? predicate[1] === 'g' : undefined;
}

const byRange: Rule = {
  operators: ['icmp'],
  formula: undefined,
  mayFit: undefined,
  apply({ type, operands: [left, right], details }, cx) {
    if (!isInteger(left)) return undefined;
    const isFixed = uniformInteger(right) !== undefined;
    const bound = isFixed ? constantRange(right) : declaredRange(right);
    if (!bound) return undefined;
    const range = isFixed ? evidentRange(left, cx) : declaredRange(left);
    const answer = range?.compare(details.predicate as IntegerPredicate, bound);
    if (!range || answer === undefined) return undefined;
    const because = range.isFull
      ? 'that is the answer for every value of the type'
      : `the value it compares is ${range.toString()}`;
    return { value: integerOfType(type, answer), because };
  },
};

function ofNegation({ predicate, left, right }: Comparison): boolean | undefined {
  if (!match(left, '-zext(x)') || uniformInteger(right) === undefined) return undefined;
  const notPositive = IntegerRange.where('sle', 0n, scalarWidth(left.type));
  return notPositive.compare(predicate, constantRange(right));
}

export const INTEGER_COMPARE_RULES: readonly Rule[] = [
  ...identities(`
    x == undef = undef
    x != undef = undef`),
  when(
    ({ operands }) => operands[0] === operands[1],
    comparisonRule('it compares a value with itself', ({ predicate }) =>
      isTrueWhenEqual(predicate),
    ),
  ),
  when(
    hasSpecialOperand,
    comparisonRule('undef may be taken to equal the other side', ({ predicate, right }, cx) =>
      right.kind === 'undef' && cx.mayChooseUndef ? isTrueWhenEqual(predicate) : undefined,
    ),
  ),
  ...BOOLEANS,
  comparisonRule('it is known how the value compares with zero', againstZero),
  ...truth('x >=u 1', 'x is not 0', ({ x }, cx) => isKnownNonZero(x, cx)),
  byRange,
  needing(
    'zext sext ptrtoint',
    comparisonRule('that is the answer for the values before they were cast', beforeCasts),
  ),
  needing(
    'add',
    comparisonRule(
      'that is the answer without the term that both sides have',
      fromEitherSide(withoutCommonTerm),
    ),
  ),
  ...TRUTHS,
  needing('sub', comparisonRule('the negation of an extended value is not positive', ofNegation)),
  needing(
    'shl lshr ashr udiv sdiv',
    comparisonRule(
      'that is the answer without the step that both sides take',
      withoutCommonOperation,
    ),
  ),
  needing(
    'select call',
    comparisonRule('one side is a minimum or maximum of the other', fromEitherSide(againstExtreme)),
  ),
  when(
    ({ details }) => details.predicate?.[0] === 'u',
    comparisonRule(
      'one side only grows from a value, and the other only shrinks from it',
      fromEitherSide(byCommonBound),
    ),
  ),
  comparisonRule('an assumption settles it', (comparison, cx) => {
    const facts = [...assumedFacts(comparison.left, cx), ...assumedFacts(comparison.right, cx)];
    return firstOf(facts, ({ condition, holds }) =>
      impliedComparison(condition, holds, comparison),
    );
  }),
  comparisonRule('the two sides are never equal', ({ predicate, left, right }, cx) => {
    const isAsked = isEqualityPredicate(predicate) && !isNullValue(right);
    return isAsked && areKnownDifferent(left, right, cx) ? predicate === 'ne' : undefined;
  }),
  comparisonRule('the branch that leads here settles it', (comparison, { at }) => {
    const guard = at && guardOf(at);
    return guard && impliedComparison(guard.condition, guard.holds, comparison);
  }),
];
