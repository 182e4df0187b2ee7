/** A select between the two floats that its condition compares is their minimum or maximum. */
import { classesAllowedBy, possibleClasses } from '../../../../core/analysis/values/float-classes';
import { Flag } from '../../../../core/ir/flags';
import { foldCast } from '../../../../core/ir/fold';
import {
  is,
  isCast,
  type CastInstruction,
  type Instruction,
} from '../../../../core/ir/instruction';
import type { CastOpcode } from '../../../../core/ir/opcodes';
import { inverseFloatPredicate } from '../../../../core/ir/predicates';
import { haveSameShape } from '../../../../core/ir/types';
import { isConstant, type Value } from '../../../../core/ir/values';
import type { FloatValue } from '../../../../core/numeric/float';
import {
  compareFloats,
  isFloatZero,
  type FloatPredicate,
} from '../../../../core/numeric/float-arithmetic';
import { FloatClass } from '../../../../core/numeric/float-class';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import type { Combiner } from '../../combiner';
import { floatValueOf } from '../float-builder';
import { floatRules } from '../vocabulary';
import { whereSignsAreUnseen } from './unseen-signs';

/** The condition is an ordered comparison, so that each idiom has one form. */
export const ORDERED_CONDITION = floatRules(`
  for $P in ueq une ugt uge ult ule uno:
    t@{x $P[in order] y} ? x : y
      = (x $P.inverse[flags of t] y) ?[flags of it, nnan of t, ninf of t] y : x
    t@{x $P[in order] y} ? y : x
      = (x $P.inverse[flags of t] y) ?[flags of it, nnan of t, ninf of t] x : y`);

export const TO_INTRINSIC = whereSignsAreUnseen(
  Flag.nsz,
  floatRules(`
    for ($P $f) in (ogt maxnum) (oge maxnum) (ugt maxnum) (uge maxnum) (olt minnum) (ole minnum) (ult minnum) (ule minnum):
      t@(x $P[in order] y) ?[nnan nsz] x : y = $f[flags of it but nnan ninf, nnan of t, ninf of t](x, y)
      t@(x $P[in order] y) ?[nnan nsz] y : x = $f.dual[flags of it but nnan ninf, nnan of t, ninf of t](x, y)`),
);

interface Extremum {
  readonly isMaximum: boolean;
  readonly x: Value;
  readonly bound: FloatValue;
}

/** `min(x, F)` or `max(x, F)`, written as a select. */
function boundedValue(value: Value): Extremum | undefined {
  if (!is(value, 'select') || !is(value.condition, 'fcmp')) return undefined;
  const { left: x, right, details } = value.condition;
  const bound = floatValueOf(right);
  const picksLeft = value.trueValue === x && value.falseValue === right;
  if (!bound || !isOrder(details.predicate)) return undefined;
  if (!picksLeft && (value.trueValue !== right || value.falseValue !== x)) return undefined;
  return { isMaximum: isGreater(details.predicate) === picksLeft, x, bound };
}

function isOrder(predicate: FloatPredicate): boolean {
  return /[lg][te]$/.test(predicate);
}

function isGreater(predicate: FloatPredicate): boolean {
  return predicate[1] === 'g';
}

function isNever(classes: number, value: Value, { flags }: Instruction, cx: Combiner): boolean {
  return (possibleClasses(value, cx.query) & classesAllowedBy(flags) & classes) === 0;
}

/** `x olt y ? x : y` is one instruction on most targets, so no rule may take its comparison apart. */
export const KEEP_FLOAT_EXTREMUM = combine(['fcmp'], (inst, cx) => {
  const user = inst.hasOneUse ? inst.firstUse?.user : undefined;
  const { left, right, details, operands } = inst;
  if (!is(user, 'select') || !isOrder(details.predicate)) return false;
  const arms = [user.trueValue, user.falseValue];
  if (!arms.includes(left) || !arms.includes(right)) return false;
  // Otherwise it is no minimum or maximum of a kind that a target has.
  const oneIsNever = (classes: number): boolean =>
    operands.some((side) => isNever(classes, side, inst, cx));
  const settlesZeros =
    details.predicate.endsWith('t') || user.has(Flag.nsz) || oneIsNever(FloatClass.zero);
  return settlesZeros && oneIsNever(FloatClass.nan);
});

/** `x < 1.0 ? 1.0 : min(x, 9.0)` is `max(min(x, 9.0), 1.0)`, which is a clamp in its usual form. */
export const CLAMP = needing(
  ['fcmp'],
  combine(['select'], (inst, cx) => {
    const { condition, trueValue, falseValue } = inst;
    if (!is(condition, 'fcmp') || !isOrder(condition.details.predicate)) return false;
    const { left: x, right: F, details, flags } = condition;
    const inner = trueValue === F ? falseValue : falseValue === F ? trueValue : undefined;
    const [first, bound] = [inner && boundedValue(inner), floatValueOf(F)];
    if (!inner || first?.x !== x || !bound || !condition.hasOneUse) return false;
    const isMaximum = isGreater(details.predicate) === (falseValue === F);
    if (first.isMaximum === isMaximum || !isNever(FloatClass.nan, x, condition, cx)) return false;
    if (!compareFloats(isMaximum ? 'olt' : 'ogt', bound, first.bound)) return false;
    if (isFloatZero(bound) && !inst.has(Flag.nsz)) return false;
    const reason = why`${inner} is on the same side of ${F} as ${x}, so ${inst} can compare that`;
    return cx.replace(inst, reason, (builder) => {
      const predicate = isMaximum ? 'ugt' : 'ult';
      const test = buildFormula(builder, `F ${predicate} y`, { F, y: inner }, { fastMath: flags });
      return builder.select(test, F, inner);
    });
  }),
);

const INVERSES: Partial<Record<CastOpcode, CastOpcode>> = {
  fpext: 'fptrunc',
  fptrunc: 'fpext',
  fptosi: 'sitofp',
  fptoui: 'uitofp',
};

/** Whether `arm` is what `cast` makes of `source`. */
function isCastOf(arm: Value, source: Value, { opcode, type }: CastInstruction): boolean {
  if (isCast(arm)) return arm.opcode === opcode && arm.value === source;
  const inverse = INVERSES[opcode];
  if (!inverse || !isConstant(source) || !isConstant(arm)) return false;
  return foldCast(opcode, source, type) === arm && foldCast(inverse, arm, source.type) === source;
}

/** `x < 5.0 ? cast(x) : 5` is `cast(x < 5.0 ? x : 5.0)`, in which a minimum can be seen. */
export const EXTREMUM_UNDER_CAST = needing(
  ['fcmp'],
  combine(['select'], (inst, cx) => {
    const { condition, trueValue, falseValue } = inst;
    if (!is(condition, 'fcmp')) return false;
    const { left: x, right: y, details, flags } = condition;
    const cast = [trueValue, falseValue].find((arm) => isCast(arm) && arm.value === x);
    if (!cast || !isCast(cast) || !isOrder(details.predicate)) return false;
    const picksLeft = cast === trueValue;
    if (!isCastOf(picksLeft ? falseValue : trueValue, y, cast)) return false;
    if (!haveSameShape(x.type, cast.type)) return false;
    if (![x, y].some((side) => isNever(FloatClass.nan, side, condition, cx))) return false;

    // The new comparison is strict, so of two zeros it may choose the other.
    const losesSign = cast.opcode === 'fptosi' || cast.opcode === 'fptoui';
    const isStrict = details.predicate.endsWith('t') === picksLeft;
    const hasNoZeros = [x, y].some((side) => isNever(FloatClass.zero, side, condition, cx));
    if (!isStrict && !losesSign && !hasNoZeros) return false;
    const choosingLeft = picksLeft ? details.predicate : inverseFloatPredicate(details.predicate);
    const predicate = `${choosingLeft.slice(0, 2)}t`;
    return cx.replace(
      inst,
      why`${inst} chooses between ${x} and ${y}, and then converts`,
      (builder) => {
        const test = buildFormula(builder, `x ${predicate} y`, { x, y }, { fastMath: flags });
        return builder.cast(cast.opcode, builder.select(test, x, y), inst.type);
      },
    );
  }),
);

export const INTEGER_EXTREMUM_UNDER_CAST = floatRules(`
  for ($P $f) in (<s smin) (>s smax) (<u umin) (>u umax):
    for $cast in sitofp uitofp:
      (x $P K) ? $cast(x) : K1 = $cast($f(x, K))
        if $cast(K to K1) oeq K1 and K1 is never a negative zero
      (x $P K) ? K1 : $cast(x) = $cast($f.dual(x, K))
        if $cast(K to K1) oeq K1 and K1 is never a negative zero
      (x $P K) ? K1 : $cast(m@$f(x, K2)) = $cast($f.dual(m, K))
        if $cast(K to K1) oeq K1 and K1 is never a negative zero and K $P K2 and K2 is never poison`);
