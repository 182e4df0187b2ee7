/**
 * `llvm.is.fpclass` asks whether a float is in a set of classes. So does a comparison with zero, with
 * an infinity or with the least normal number, and the two forms convert into each other.
 *
 *   is.fpclass(x, inf | nan)    =>    fabs(x) ueq inf
 */
import { denormalModes } from '../../../../core/analysis/fold/denormals';
import { possibleClasses } from '../../../../core/analysis/values/float-classes';
import type { Builder } from '../../../../core/ir/builder';
import {
  constantInt,
  floatOfType,
  integerOfType,
  integerValue,
} from '../../../../core/ir/constants';
import { setOperand } from '../../../../core/ir/edit';
import type { IRFunction } from '../../../../core/ir/function';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { inverseFloatPredicate } from '../../../../core/ir/predicates';
import { I32 } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { floatOfNumber, type FloatValue } from '../../../../core/numeric/float';
import {
  compareFloats,
  FLOAT_PREDICATES,
  isFloatZero,
  type FloatPredicate,
} from '../../../../core/numeric/float-arithmetic';
import {
  classesBeforeAbsolute,
  classesWhere,
  classOfFloat,
  FloatClass,
  leastNormal,
  negateClasses,
} from '../../../../core/numeric/float-class';
import { match } from '../../../../core/pattern/match';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { combine } from '../../combine';
import type { Combiner } from '../../combiner';
import { floatValueOf, formatOf } from '../float-builder';

const { all, zero, subnormal } = FloatClass;

export interface ClassTest {
  readonly subject: Value;
  readonly classes: number;
}

/** The classes for which `x predicate bound` holds, unless it splits one of them. */
function classesPassing(
  predicate: FloatPredicate,
  bound: FloatValue,
  x: Value,
  fn: IRFunction,
): number | undefined {
  const format = formatOf(x);
  const classes = classesWhere(predicate, bound, format, false);
  if (classes & classesWhere(inverseFloatPredicate(predicate), bound, format, false))
    return undefined;
  const { input } = denormalModes(fn, x.type);
  if (input === 'ieee') return classes;
  if (classOfFloat(format, bound) & subnormal) return undefined;
  // The comparison reads a subnormal as zero; under `dynamic` it only may.
  const flushed = classes & zero ? classes | subnormal : classes & ~subnormal;
  return input !== 'dynamic' || flushed === classes ? flushed : undefined;
}

function isLandmark(bound: FloatValue, x: Value): boolean {
  return (
    bound.category !== 'finite' ||
    isFloatZero(bound) ||
    compareFloats('oeq', bound, leastNormal(formatOf(x)))
  );
}

export function classTestOf(condition: Value): ClassTest | undefined {
  if (!is(condition, 'fcmp')) {
    const call = match(condition, 'is.fpclass(x, C)');
    return call && { subject: call.x, classes: Number(call.C) };
  }
  const { left, right, details, fn } = condition;
  const bound = floatValueOf(right);
  // Where subnormals are read as zero, a comparison with zero is much cheaper than the test.
  if (
    bound &&
    isFloatZero(bound) &&
    details.predicate !== 'ord' &&
    details.predicate !== 'uno' &&
    denormalModes(fn, left.type).input !== 'ieee'
  )
    return undefined;
  const classes =
    bound && isLandmark(bound, left)
      ? classesPassing(details.predicate, bound, left, fn)
      : undefined;
  if (classes === undefined) return undefined;
  const x = match(left, 'fabs(x)')?.x;
  return x ? { subject: x, classes: classesBeforeAbsolute(classes) } : { subject: left, classes };
}

export function buildClassTest(builder: Builder, { subject, classes }: ClassTest): Value {
  return buildFormula(builder, 'is.fpclass(x, C)', { x: subject, C: constantInt(I32, classes) });
}

function setTest(call: CallLike, { subject, classes }: ClassTest): void {
  setOperand(call, 0, subject);
  setOperand(call, 1, constantInt(I32, classes));
}

const EQUALITIES = ['oeq', 'ueq', 'one', 'une'] as const;

/** The comparisons that may stand for a class test. */
const COMPARISONS: readonly [operand: string, bound: number, readonly FloatPredicate[]][] = [
  ['fabs(x)', Infinity, EQUALITIES],
  ['x', Infinity, EQUALITIES],
  ['x', -Infinity, EQUALITIES],
  ['x', 0, FLOAT_PREDICATES.slice(1, -1)],
];

function asComparison(call: CallLike, { subject: x, classes }: ClassTest, cx: Combiner): boolean {
  // A comparison may raise an exception, which a class test never does.
  if (cx.fn.attributes.fn.has('strictfp')) return false;
  for (const [operand, number, predicates] of COMPARISONS) {
    const bound = floatOfNumber(number);
    const predicate = predicates.find((each) => {
      const passing = classesPassing(each, bound, x, cx.fn);
      return (
        passing !== undefined &&
        classes === (operand === 'x' ? passing : classesBeforeAbsolute(passing))
      );
    });
    if (!predicate) continue;
    const F = floatOfType(x.type, bound);
    return cx.replace(
      call,
      why`A comparison with ${F} tells the classes that ${call} asks for`,
      (b) => buildFormula(b, `${operand} ${predicate} F`, { x, F }),
    );
  }
  return false;
}

export const CLASS_TESTS = combine(['is.fpclass'], (call, cx) => {
  const subject = call.operand(0);
  const classes = Number(integerValue(call.operand(1)));
  const negated = match(subject, 'fneg(x)');
  const x = (negated ?? match(subject, 'fabs(x)'))?.x;
  if (x) {
    const before = negated ? negateClasses(classes) : classesBeforeAbsolute(classes);
    return cx.change(call, why`The class of ${x} tells that of ${subject}`, () =>
      setTest(call, { subject: x, classes: before }),
    );
  }
  if (asComparison(call, { subject, classes }, cx)) return true;
  const possible = possibleClasses(subject, cx.query);
  if (classes & ~possible) {
    return cx.change(call, why`${call} need not ask for classes that ${subject} never has`, () =>
      setTest(call, { subject, classes: classes & possible }),
    );
  }
  return (
    classes === possible &&
    cx.replace(call, why`${subject} is always in a class that ${call} asks for`, () =>
      integerOfType(call.type, true),
    )
  );
});

/** Where subnormals are read as zero, all that is below the least normal number is zero. */
export const BELOW_NORMAL = combine(['fcmp'], (inst, cx) => {
  const [x, bound] = [match(inst.left, 'fabs(x)')?.x, floatValueOf(inst.right)];
  if (!x || !bound || !compareFloats('oeq', bound, leastNormal(formatOf(x)))) return false;
  const classes = classTestOf(inst)?.classes;
  const predicate = EQUALITIES.find(
    (each) => classes !== undefined && classesPassing(each, floatOfNumber(0), x, cx.fn) === classes,
  );
  if (!predicate || classes === all) return false;
  return cx.replace(inst, why`${cx.fn} reads subnormals as zero, so ${inst} tests for zero`, (b) =>
    buildFormula(b, `x ${predicate} 0.0`, { x }, { fastMath: inst.flags }),
  );
});
