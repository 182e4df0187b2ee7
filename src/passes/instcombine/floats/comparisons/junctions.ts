/**
 * Two tests of the same floats are one. A predicate is a set of outcomes (less, equal, greater,
 * unordered) and a class test a set of classes, so "and" intersects them and "or" unites them.
 *
 *   (x olt y) | (x oeq y)    =>    x ole y
 */
import { FloatOrder } from '../../../../core/analysis/values/comparison';
import type { Builder } from '../../../../core/ir/builder';
import { floatOfType } from '../../../../core/ir/constants';
import { is, type InstructionOf } from '../../../../core/ir/instruction';
import { swappedPredicate } from '../../../../core/ir/predicates';
import type { Value } from '../../../../core/ir/values';
import {
  FLOAT_PREDICATES,
  isFloatZero,
  negateFloat,
  compareFloats,
  type FloatPredicate,
} from '../../../../core/numeric/float-arithmetic';
import { match } from '../../../../core/pattern/match';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import type { Junction, Merge, Merged } from '../../logic/conditions/junction';
import { floatValueOf } from '../float-builder';
import { buildClassTest, classTestOf, type ClassTest } from './class-tests';

type FloatCompare = InstructionOf<'fcmp'>;
type FloatMerge = (a: FloatCompare, b: FloatCompare, junction: Junction) => Merged | undefined;

function outcomesOf(predicate: FloatPredicate): number {
  return FLOAT_PREDICATES.indexOf(predicate);
}

function comparing(outcomes: number, x: Value, y: Value, fastMath: number): Merged['make'] {
  return (builder: Builder) =>
    buildFormula(builder, `x ${FLOAT_PREDICATES[outcomes]} y`, { x, y }, { fastMath });
}

/** The flags of a second side that may not be looked at promise nothing. */
function flagsOfBoth(a: FloatCompare, b: FloatCompare, { isLogical }: Junction): number {
  return isLogical ? a.flags : a.flags | b.flags;
}

const sameOperands: FloatMerge = (a, b, { isAnd }) => {
  const isTurned = a.left === b.right && a.right === b.left;
  if (!isTurned && (a.left !== b.left || a.right !== b.right)) return undefined;
  const first = outcomesOf(a.details.predicate);
  const second = outcomesOf(isTurned ? swappedPredicate(b.details.predicate) : b.details.predicate);
  return {
    because: why`both compare ${a.left} with ${a.right}`,
    make: comparing(isAnd ? first & second : first | second, a.left, a.right, a.flags & b.flags),
  };
};

function isNanTest({ right, details }: FloatCompare, predicate: 'ord' | 'uno'): boolean {
  const bound = floatValueOf(right);
  return details.predicate === predicate && bound !== undefined && isFloatZero(bound);
}

const twoNanTests: FloatMerge = (a, b, { isAnd, isLogical }) => {
  const predicate = isAnd ? 'ord' : 'uno';
  if (isLogical || !isNanTest(a, predicate) || !isNanTest(b, predicate)) return undefined;
  if (a.left.type !== b.left.type) return undefined;
  return {
    because: why`one comparison can test both ${a.left} and ${b.left} for a NaN`,
    make: comparing(outcomesOf(predicate), a.left, b.left, a.flags & b.flags),
  };
};

function withoutSign(value: Value): Value {
  const inner = match(value, 'fneg(x)')?.x ?? value;
  return (match(inner, 'fabs(x)') ?? match(inner, 'copysign(x, y)'))?.x ?? inner;
}

const orderedAndInfinite: FloatMerge = (a, b, { isAnd, isLogical }) => {
  const [guard, test] = isNanTest(a, 'ord') ? [a, b] : [b, a];
  if (!isAnd || isLogical || !isNanTest(guard, 'ord')) return undefined;
  if (floatValueOf(test.right)?.category !== 'infinity') return undefined;
  if (withoutSign(guard.left) !== withoutSign(test.left)) return undefined;
  const outcomes = outcomesOf(test.details.predicate) & ~FloatOrder.unordered;
  return {
    because: why`an ordered comparison is false for a NaN by itself`,
    make: comparing(outcomes, test.left, test.right, a.flags & b.flags),
  };
};

function joinedClasses(operator: 'and' | 'or' | 'xor', a: Value, b: Value): ClassTest | undefined {
  const first = a.hasOneUse && b.hasOneUse ? classTestOf(a) : undefined;
  const second = first && classTestOf(b);
  if (!first || second?.subject !== first.subject) return undefined;
  const [x, y] = [first.classes, second.classes];
  return { subject: first.subject, classes: { and: x & y, or: x | y, xor: x ^ y }[operator] };
}

function sameSubject({ isAnd, left, right }: Junction): Merged | undefined {
  const test = joinedClasses(isAnd ? 'and' : 'or', left, right);
  return (
    test && {
      because: why`both only ask for the class of ${test.subject}`,
      make: (builder) => buildClassTest(builder, test),
    }
  );
}

/** `x < F && x > -F` is `fabs(x) < F`, and `x > F || x < -F` is `fabs(x) > F`. */
const symmetricRange: FloatMerge = (a, b, junction) => {
  if (a.left !== b.left || !a.hasOneUse || !b.hasOneUse) return undefined;
  if (a.details.predicate !== swappedPredicate(b.details.predicate)) return undefined;
  const wanted = junction.isAnd ? /l[te]$/ : /g[te]$/;
  const [kept, other] = wanted.test(a.details.predicate) ? [a, b] : [b, a];
  const [bound, opposite] = [floatValueOf(kept.right), floatValueOf(other.right)];
  const { predicate } = kept.details;
  if (!wanted.test(predicate) || !bound || !opposite) return undefined;
  if (!compareFloats('oeq', bound, negateFloat(opposite))) return undefined;
  const parts = { x: a.left, F: floatOfType(a.left.type, bound) };
  const fastMath = flagsOfBoth(a, b, junction);
  return {
    because: why`the bounds on ${a.left} differ only in their sign`,
    make: (builder) => buildFormula(builder, `fabs(x) ${predicate} F`, parts, { fastMath }),
  };
};

export const floatTests: Merge = (junction) => {
  const { left, right, isLogical } = junction;
  if (!is(left, 'fcmp') || !is(right, 'fcmp')) return isLogical ? undefined : sameSubject(junction);
  return (
    sameOperands(left, right, junction) ??
    twoNanTests(left, right, junction) ??
    orderedAndInfinite(left, right, junction) ??
    sameSubject(junction) ??
    symmetricRange(left, right, junction)
  );
};

export const EXCLUSIVE_CLASS_TESTS = needing(
  ['call', 'fcmp'],
  combine(['xor'], (inst, cx) => {
    const test = joinedClasses('xor', inst.left, inst.right);
    return (
      test &&
      cx.replace(inst, why`Both sides of ${inst} only ask for the class of ${test.subject}`, (b) =>
        buildClassTest(b, test),
      )
    );
  }),
);
