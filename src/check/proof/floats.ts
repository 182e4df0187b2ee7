/** Floating-point operations on one lane. Floats stay bit patterns, so NaNs keep their payloads. */
import { FLOAT_CLASSES } from '../../core/ir/attribute-table';
import { Flag } from '../../core/ir/flags';
import type { Type } from '../../core/ir/types';
import { encodeFloat, finite, type FloatFormat } from '../../core/numeric/float';
import {
  FLOAT_PREDICATES,
  QUIET_NAN,
  type FloatPredicate,
} from '../../core/numeric/float-arithmetic';
import { signedMin } from '../../core/numeric/integer';
import { formatOf, REWRITE_FLAGS } from '../../interpreter/operations/floats';
import { flushesSubnormals } from '../../interpreter/operations/subnormals';
import type { Context } from './context';
import {
  and,
  anyOf,
  apply,
  bitOf,
  FALSE,
  isNegative,
  isSet,
  ite,
  join,
  not,
  notCovered,
  number,
  or,
  resize,
  slice,
  when,
  type Lane,
  type Term,
} from './terms';

function conversionTo({ exponentBits, fractionBits }: FloatFormat, name = 'to_fp'): string {
  return `(_ ${name} ${exponentBits} ${fractionBits + 1})`;
}

const asFloat = (format: FloatFormat, bits: Term): Term => apply(conversionTo(format), bits);
const asBits = (float: Term): Term => apply('fp.to_ieee_bv', float);

function test(property: string, format: FloatFormat, bits: Term): Term {
  return apply(`fp.is${property}`, asFloat(format, bits));
}

function isQuiet(format: FloatFormat, bits: Term): Term {
  return isSet(slice(bits, format.fractionBits - 1, 1));
}

export function isInClasses(format: FloatFormat, bits: Term, classes: number): Term {
  const [nan, negative] = [test('NaN', format, bits), isNegative(bits, format.width)];
  const tests = new Map([
    ['qnan', and(nan, isQuiet(format, bits))],
    ['snan', and(nan, not(isQuiet(format, bits)))],
  ]);
  const sizes = { inf: 'Infinite', norm: 'Normal', sub: 'Subnormal', zero: 'Zero' };
  for (const [size, property] of Object.entries(sizes)) {
    tests.set(`n${size}`, and(negative, test(property, format, bits)));
    tests.set(`p${size}`, and(not(negative), test(property, format, bits)));
  }
  return anyOf(
    [...tests].flatMap(([name, is]) => (classes & (FLOAT_CLASSES.get(name) ?? 0) ? is : [])),
  );
}

/** What `nnan`, `ninf` and `nsz` make of one operand or result. */
export function underFlags(cx: Context, flags: number, type: Type, lane: Lane): Lane {
  if (type.kind !== 'float' || flags === 0) return lane;
  const { format } = type;
  let bits = cx.script.bits(lane.bits, format.width);
  const poison = or(
    lane.poison,
    when(flags, Flag.nnan, test('NaN', format, bits)),
    when(flags, Flag.ninf, test('Infinite', format, bits)),
  );
  if (flags & Flag.nsz) {
    const flips = and(test('Zero', format, bits), isSet(cx.script.variable('fixed', 1, 'nsz')));
    bits = cx.script.bits(ite(flips, negated(bits, format.width), bits), format.width);
  }
  return { bits, poison };
}

function negated(bits: Term, width: number): Term {
  return apply('bvxor', bits, number(signedMin(width), width));
}

/**
 * The bits of a result. A NaN has either sign, and is the preferred one or a copy of an operand's,
 * quieted or not. A choice of all zeros is the first NaN operand, unchanged.
 */
function result(cx: Context, format: FloatFormat, float: Term, operands: readonly Term[]): Term {
  const { width, fractionBits } = format;
  const choice = cx.script.variable('fixed', 2 + operands.length, 'NaN');
  const picks = (bit: number): Term => isSet(slice(choice, bit, 1));
  const copied = operands.reduceRight(
    (otherwise, bits, index) =>
      ite(and(test('NaN', format, bits), not(picks(2 + index))), bits, otherwise),
    number(encodeFloat(format, QUIET_NAN), width),
  );
  const only = (bit: number, mask: bigint): Term =>
    ite(picks(bit), number(mask, width), number(0, width));
  const quieted = apply('bvor', copied, only(0, 1n << BigInt(fractionBits - 1)));
  const nan = apply('bvxor', quieted, only(1, signedMin(width)));
  return ite(apply('fp.isNaN', float), nan, asBits(float));
}

const ARITHMETIC = new Map([
  ['fadd', 'fp.add RNE'],
  ['fsub', 'fp.sub RNE'],
  ['fmul', 'fp.mul RNE'],
  ['fdiv', 'fp.div RNE'],
  ['fma', 'fp.fma RNE'],
  ['sqrt', 'fp.sqrt RNE'],
  ['floor', 'fp.roundToIntegral RTN'],
  ['ceil', 'fp.roundToIntegral RTP'],
  ['trunc', 'fp.roundToIntegral RTZ'],
  ['round', 'fp.roundToIntegral RNA'],
  ['roundeven', 'fp.roundToIntegral RNE'],
  ['rint', 'fp.roundToIntegral RNE'],
  ['nearbyint', 'fp.roundToIntegral RNE'],
]);

/** Passing over these flags leaves the source less freedom, which is safe. Not so the target. */
function requireStrict(cx: Context, flags: number): void {
  if (flushesSubnormals(cx.fn)) notCovered('"denormal-fp-math"');
  if (!(flags & REWRITE_FLAGS)) return;
  if (cx.side === 'target') notCovered('the flags reassoc, arcp, contract and afn');
  cx.script.isExact = false;
}

/** An instruction, or an intrinsic without its `llvm.`, whose first operand is a float. */
export function floatOperation(
  cx: Context,
  name: string,
  operands: readonly Term[],
  type: Type,
  flags: number,
): Term | undefined {
  const format = formatOf(type);
  const { width } = format;
  const [a, b] = operands;
  if (name === 'fneg') return negated(a, width);
  if (name === 'fabs') return join(['#b0', slice(a, 0, width - 1)]);
  if (name === 'copysign') return join([slice(b, width - 1, 1), slice(a, 0, width - 1)]);
  requireStrict(cx, flags);
  const floats = operands.map((bits) => asFloat(format, bits));
  const operator = ARITHMETIC.get(name);
  if (operator) return result(cx, format, apply(operator, ...floats), operands);
  if (name === 'fmuladd') {
    const apart = apply('fp.add RNE', apply('fp.mul RNE', floats[0], floats[1]), floats[2]);
    const isFused = isSet(cx.script.variable('fixed', 1, name));
    return result(cx, format, ite(isFused, apply('fp.fma RNE', ...floats), apart), operands);
  }
  return /^(min|max)(num|imum|imumnum)$/.test(name) ? extreme(cx, name, format, a, b) : undefined;
}

function extreme(cx: Context, name: string, format: FloatFormat, a: Term, b: Term): Term {
  const [aIsNan, bIsNan] = [a, b].map((bits) => test('NaN', format, bits));
  const isBelow = or(
    apply('fp.lt', asFloat(format, a), asFloat(format, b)),
    and(isNegative(a, format.width), not(isNegative(b, format.width))),
  );
  const ordered = name.startsWith('min') ? ite(isBelow, a, b) : ite(isBelow, b, a);
  let givesNan = name.endsWith('imum') ? or(aIsNan, bIsNan) : and(aIsNan, bIsNan);
  if (name === 'minnum' || name === 'maxnum') {
    // A signalling NaN may or may not have been quieted on its way here.
    const signals = or(and(aIsNan, not(isQuiet(format, a))), and(bIsNan, not(isQuiet(format, b))));
    givesNan = or(givesNan, and(signals, isSet(cx.script.variable('fixed', 1, name))));
  }
  const nan = result(cx, format, conversionTo(format, 'NaN'), [a, b]);
  return ite(givesNan, nan, ite(aIsNan, b, ite(bIsNan, a, ordered)));
}

export function floatCompare(
  cx: Context,
  predicate: FloatPredicate,
  [a, b]: readonly Term[],
  format: FloatFormat,
): Term {
  requireStrict(cx, 0);
  const relations = ['eq', 'gt', 'lt'].map((name) => {
    return apply(`fp.${name}`, asFloat(format, a), asFloat(format, b));
  });
  relations.push(or(test('NaN', format, a), test('NaN', format, b)));
  const table = FLOAT_PREDICATES.indexOf(predicate);
  return bitOf(anyOf(relations.filter((_, bit) => table & (1 << bit))));
}

export function floatCast(
  cx: Context,
  opcode: string,
  bits: Term,
  from: Type,
  to: Type,
  flags: number,
): Lane {
  requireStrict(cx, flags);
  if (from.kind !== 'float') {
    const conversion = conversionTo(formatOf(to), opcode === 'uitofp' ? 'to_fp_unsigned' : 'to_fp');
    const poison = when(flags, Flag.nneg, isNegative(bits, cx.widthOf(from)));
    return { bits: asBits(apply(conversion, 'RNE', bits)), poison };
  }
  const float = asFloat(from.format, bits);
  if (to.kind === 'float') {
    const converted = apply(conversionTo(to.format), 'RNE', float);
    const carried = carriedNan(from.format, to.format, bits);
    return { bits: result(cx, to.format, converted, [carried]), poison: FALSE };
  }
  return toInteger(from.format, float, cx.widthOf(to), opcode === 'fptosi');
}

/** A NaN in another format, with the top of its payload. Anything else becomes a number. */
function carriedNan(from: FloatFormat, to: FloatFormat, bits: Term): Term {
  const extra = to.fractionBits - from.fractionBits;
  const payload =
    extra > 0
      ? join([slice(bits, 0, from.fractionBits), number(0, extra)])
      : slice(bits, -extra, to.fractionBits);
  const nan = join([slice(bits, from.width - 1, 1), number(-1, to.exponentBits), payload]);
  return ite(test('NaN', from, bits), nan, number(0, to.width));
}

function toInteger(format: FloatFormat, float: Term, width: number, signed: boolean): Lane {
  const whole = apply('fp.roundToIntegral RTZ', float);
  // A power of two is exact in the format, unless it is too large and so is infinity.
  const bound = (power: number): Term =>
    asFloat(format, number(encodeFloat(format, finite(false, 1n, power)), format.width));
  const above = bound(signed ? width - 1 : width);
  const lowest = signed ? apply('fp.neg', above) : conversionTo(format, '+zero');
  const fits = and(
    not(apply('fp.isInfinite', float)),
    apply('fp.geq', whole, lowest),
    apply('fp.lt', whole, above),
  );
  // Spare bits keep Z3's conversion, which is unspecified out of range, away from the edge.
  const wide = apply(`(_ fp.to_sbv ${width + 2})`, 'RTZ', float);
  return { bits: resize(wide, width + 2, width), poison: not(fits) };
}
