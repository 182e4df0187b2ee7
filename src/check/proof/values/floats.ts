/** Floating-point operations on one lane, with the freedom that NaNs and flags give. */
import { FLOAT_CLASSES } from '../../../core/ir/attribute-table';
import { Flag } from '../../../core/ir/flags';
import type { Type } from '../../../core/ir/types';
import { encodeFloat, finite, type FloatFormat } from '../../../core/numeric/float';
import { FLOAT_PREDICATES, type FloatPredicate } from '../../../core/numeric/float-arithmetic';
import { allOnes, signedMax, signedMin } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';
import { bitwise, concat, extract } from '../terms/bits';
import { bitOf, equal, equals, isNegative, isSet } from '../terms/compare';
import {
  absolute,
  arithmetic,
  convert,
  flipIf,
  floatConstant,
  fromInteger,
  hasSign,
  isFloatZero,
  isInfinite,
  isNan,
  isTiny,
  negate,
  numeric,
  precedes,
  ROUNDINGS,
  surelyNan,
  toInteger,
  type FloatOperator,
} from '../terms/floats';
import { and, anyOf, ite, not, or } from '../terms/logic';
import { constant, FALSE, unknown, type Term } from '../terms/term';
import { flagged } from './integers';
import type { Lane } from './lanes';
import { evaluate, isMathematical } from './mathematics';

export const REWRITE_FLAGS = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;

/** The two formats that are not IEEE 754's can be moved about, but not looked into. */
export function formatOf(type: Type): FloatFormat {
  if (type.kind !== 'float') return notCovered(`a ${type.kind} in the place of a float`);
  const { name } = type.format;
  return name === 'x86_fp80' || name === 'ppc_fp128' ? notCovered(name) : type.format;
}

function isQuiet(format: FloatFormat, bits: Term): Term {
  return isSet(extract(bits, format.fractionBits - 1, 1));
}

export function isInClasses(format: FloatFormat, bits: Term, classes: number): Term {
  const has = (name: string): boolean => (classes & (FLOAT_CLASSES.get(name) ?? 0)) !== 0;
  const either = (test: Term, first: string, second: string, isFirst: Term): Term =>
    and(test, or(has(first) ? isFirst : FALSE, has(second) ? not(isFirst) : FALSE));
  const [nan, infinite] = [isNan(format, bits), isInfinite(format, bits)];
  const [tiny, zero] = [isTiny(format, bits), isFloatZero(format, bits)];
  const sizes = {
    inf: infinite,
    norm: not(or(nan, infinite, tiny)),
    sub: and(tiny, not(zero)),
    zero,
  };
  const sign = hasSign(numeric(format, bits));
  return or(
    either(nan, 'qnan', 'snan', isQuiet(format, bits)),
    ...Object.entries(sizes).map(([size, test]) => either(test, `n${size}`, `p${size}`, sign)),
  );
}

/** What `nnan` and `ninf` make of an operand or a result, and `nsz` too if `mayFlip`. */
export function underFlags(
  cx: Execution,
  flags: number,
  type: Type,
  lane: Lane,
  mayFlip = true,
): Lane {
  if (type.kind !== 'float' || !(flags & (Flag.nnan | Flag.ninf | Flag.nsz))) return lane;
  const format = formatOf(type);
  const poison = or(
    lane.poison,
    flagged(flags, Flag.nnan, () => isNan(format, lane.bits)),
    flagged(flags, Flag.ninf, () => isInfinite(format, lane.bits)),
  );
  const bits = flags & Flag.nnan ? numeric(format, lane.bits) : lane.bits;
  if (!(flags & Flag.nsz) || !mayFlip) return { bits, poison };
  const flips = and(isFloatZero(format, bits), isSet(cx.choice('sign', 1)));
  return { bits: flipIf(flips, bits), poison };
}

/** What is known of an operand that is a NaN, and the fraction that a result may copy from it. */
interface Payload {
  readonly isNan: Term;
  readonly fraction: Term;
}

function payloadOf(from: FloatFormat, to: FloatFormat, bits: Term): Payload {
  const extra = to.fractionBits - from.fractionBits;
  const own = extract(bits, Math.max(0, -extra), Math.min(from.fractionBits, to.fractionBits));
  return {
    isNan: isNan(from, bits),
    fraction: extra > 0 ? concat([own, constant(0, extra)]) : own,
  };
}

/**
 * The bits of a result. A NaN has either sign, and its fraction is the preferred one or a copy of
 * an operand's, quieted or not. A choice that is none of those stands for the first operand's.
 */
function withNan(
  cx: Execution,
  format: FloatFormat,
  number: Term,
  payloads: readonly Payload[],
): Term {
  const { width, fractionBits, exponentBits } = format;
  const isNumber = not(isNan(format, number));
  if (not(isNumber) === FALSE) return number;
  const picked = cx.choice('nan', width);
  const wanted = extract(picked, 0, fractionBits);
  const preferred = constant(signedMin(fractionBits), fractionBits);
  const quieted = ({ fraction }: Payload): Term => bitwise('bvor', [fraction, preferred]);
  const isCopy = payloads.map((one) => {
    const isKept = and(equal(wanted, one.fraction), not(equals(wanted, 0)));
    return and(one.isNan, or(isKept, equal(wanted, quieted(one))));
  });
  const first = payloads.reduceRight(
    (rest, one) => ite(and(one.isNan, not(equals(one.fraction, 0))), one.fraction, rest),
    preferred,
  );
  const fraction = ite(or(equal(wanted, preferred), ...isCopy), wanted, first);
  const nan = concat([extract(picked, width - 1, 1), constant(-1, exponentBits), fraction]);
  return ite(isNumber, number, surelyNan(format.name, nan));
}

/** Applies `"denormal-fp-math"`: an input must be flushed, and an output may be. */
function flushed(cx: Execution, format: FloatFormat, bits: Term, place: 'input' | 'output'): Term {
  const { fn } = cx.runningFunction.attributes;
  const own = format.name === 'float' ? fn.string('denormal-fp-math-f32') : undefined;
  const modes = (own ?? fn.string('denormal-fp-math') ?? 'ieee').split(',');
  const mode = modes[place === 'input' ? modes.length - 1 : 0];
  if (mode === 'ieee' || mode === '') return bits;
  const is = (name: string): Term =>
    mode === 'dynamic'
      ? unknown(`${place} ${format.name} ${name}`, 0)
      : mode === name
        ? not(FALSE)
        : FALSE;
  const keepsSign = is('preserve-sign');
  const isSubnormal = and(isTiny(format, bits), not(isFloatZero(format, bits)));
  const flushes = and(isSubnormal, or(keepsSign, is('positive-zero')));
  const zero = ite(
    and(keepsSign, hasSign(bits)),
    floatConstant(format, -0),
    floatConstant(format, 0),
  );
  return ite(place === 'input' ? flushes : and(flushes, isSet(cx.choice('option', 1))), zero, bits);
}

const EXTREME = /^(min|max)(num|imum|imumnum)$/;
const INTERPRETED = new Set<string>(['fadd', 'fmul', 'fdiv', 'fma', 'sqrt', ...ROUNDINGS]);

/** Whether the sign of a zero operand can show in anything but the sign of a zero result. */
export function heedsSignOfZero(name: string): boolean {
  return name === 'fdiv' || name === 'copysign' || isMathematical(name);
}

/** An instruction, or an intrinsic without its `llvm.`. Gives nothing for any other name. */
export function floatOperation(
  cx: Execution,
  name: string,
  given: readonly Term[],
  format: FloatFormat,
  flags: number,
): Term | undefined {
  if (name === 'fneg') return negate(given[0]);
  if (name === 'fabs') return absolute(given[0]);
  if (name === 'arithmetic.fence') return given[0];
  if (name === 'copysign') {
    return flipIf(hasSign(given[1]), absolute(given[0]));
  }
  const floatCount = name === 'powi' || name === 'ldexp' ? 1 : given.length;
  const operands = given.map((bits, at) =>
    at < floatCount ? flushed(cx, format, bits, 'input') : bits,
  );
  const floats = operands.slice(0, floatCount);
  const number = numberOf(cx, name, format, operands, floatCount);
  if (!number) return undefined;
  // A minimum is exact in whatever order it is taken.
  if (!EXTREME.test(name) || cx.side === 'source')
    cx.noteRewriteFlags(number, flags & REWRITE_FLAGS);
  const payloads = floats.map((bits) => payloadOf(format, format, bits));
  const result = withNan(cx, format, flushed(cx, format, number, 'output'), payloads);
  if (name !== 'canonicalize') return result;
  const quietBit = constant(1n << BigInt(format.fractionBits - 1), format.width);
  return ite(
    isNan(format, number),
    surelyNan(format.name, bitwise('bvor', [result, quietBit])),
    result,
  );
}

function numberOf(
  cx: Execution,
  name: string,
  format: FloatFormat,
  operands: readonly Term[],
  floatCount: number,
): Term | undefined {
  const [a, b, c] = operands;
  if (INTERPRETED.has(name)) return arithmetic(name as FloatOperator, format, operands);
  if (name === 'fsub') return arithmetic('fadd', format, [a, negate(b)]);
  if (name === 'rint' || name === 'nearbyint') return arithmetic('roundeven', format, operands);
  if (name === 'canonicalize') return numeric(format, a);
  if (name === 'fmuladd') {
    const apart = arithmetic('fadd', format, [arithmetic('fmul', format, [a, b]), c]);
    return ite(isSet(cx.choice('option', 1)), arithmetic('fma', format, operands), apart);
  }
  if (EXTREME.test(name)) return extreme(cx, name, format, a, b);
  if (!isMathematical(name)) return undefined;
  cx.setting.isExact = false;
  const args = operands.map((bits, at) => (at < floatCount ? numeric(format, bits) : bits));
  return evaluate(name, format, args).number;
}

function extreme(
  cx: Execution,
  name: string,
  format: FloatFormat,
  first: Term,
  second: Term,
): Term {
  const [a, b] = [numeric(format, first), numeric(format, second)];
  const [aIsNan, bIsNan] = [isNan(format, a), isNan(format, b)];
  const isBelow = precedes(format, a, b);
  const ordered = name.startsWith('min') ? ite(isBelow, a, b) : ite(isBelow, b, a);
  let givesNan = name.endsWith('imum') ? or(aIsNan, bIsNan) : FALSE;
  if (name === 'minnum' || name === 'maxnum') {
    // A signalling NaN gives a NaN, unless it is taken for a quiet one.
    const signals = [first, second].map((bits) =>
      and(isNan(format, bits), not(isQuiet(format, bits))),
    );
    givesNan = and(anyOf(signals), isSet(cx.choice('option', 1)));
  }
  return ite(givesNan, floatConstant(format, NaN), ite(aIsNan, b, ite(bIsNan, a, ordered)));
}

export function floatCompare(
  cx: Execution,
  predicate: FloatPredicate,
  operands: readonly Term[],
  format: FloatFormat,
): Term {
  const [a, b] = operands.map((bits) => numeric(format, flushed(cx, format, bits, 'input')));
  const areZeros = and(isFloatZero(format, a), isFloatZero(format, b));
  const isLess = (x: Term, y: Term): Term => and(not(areZeros), precedes(format, x, y));
  const isEqual = or(areZeros, equal(a, b));
  // The bits of a predicate's position say which of equal, greater, less and unordered it accepts.
  const table = FLOAT_PREDICATES.indexOf(predicate);
  const strict = [FALSE, isEqual, isLess(b, a), not(isLess(a, b))];
  const ordered = table & 4 ? not(strict[~table & 3]) : strict[table & 3];
  const isUnordered = or(isNan(format, a), isNan(format, b));
  return bitOf(table & 8 ? or(isUnordered, ordered) : and(not(isUnordered), ordered));
}

export function floatCast(
  cx: Execution,
  opcode: string,
  given: Term,
  from: Type,
  to: Type,
  flags: number,
): Lane {
  if (from.kind !== 'float') {
    const poison = flagged(flags, Flag.nneg, () => isNegative(given));
    return { bits: fromInteger(formatOf(to), given, opcode === 'sitofp'), poison };
  }
  const format = formatOf(from);
  const bits = flushed(cx, format, given, 'input');
  if (to.kind === 'float') {
    const wanted = formatOf(to);
    const number = flushed(cx, wanted, convert(format, wanted, bits), 'output');
    cx.noteRewriteFlags(number, flags & REWRITE_FLAGS);
    return { bits: withNan(cx, wanted, number, [payloadOf(format, wanted, bits)]), poison: FALSE };
  }
  const [width, signed] = [cx.widthOf(to), opcode.startsWith('fptosi')];
  const [isLow, isHigh] = outOfRange(format, numeric(format, bits), width, signed);
  const [nan, whole] = [isNan(format, bits), toInteger(format, bits, width)];
  if (!opcode.endsWith('.sat')) return { bits: whole, poison: or(nan, isLow, isHigh) };
  const lowest = constant(signed ? signedMin(width) : 0, width);
  const highest = constant(signed ? signedMax(width) : allOnes(width), width);
  const clamped = ite(isLow, lowest, ite(isHigh, highest, whole));
  return { bits: ite(nan, constant(0, width), clamped), poison: FALSE };
}

/** Whether the integer part of a number is too low for the width, and whether it is too high. */
function outOfRange(
  format: FloatFormat,
  number: Term,
  width: number,
  signed: boolean,
): [Term, Term] {
  const rounded = (negative: boolean, magnitude: bigint): bigint =>
    encodeFloat(format, finite(negative, magnitude, 0));
  const limit = 1n << BigInt(signed ? width - 1 : width);
  const isHigh = not(precedes(format, number, constant(rounded(false, limit), format.width)));
  // The first float that is a whole step under the lowest integer. It may be the next one down.
  const [last, past] = signed
    ? [rounded(true, limit), rounded(true, limit + 1n)]
    : [0n, rounded(true, 1n)];
  const isExact = !signed || width - 1 <= format.fractionBits;
  const infinity = floatConstant(format, -Infinity).value;
  const first = isExact ? past : last === infinity ? last : last + 1n;
  return [not(precedes(format, constant(first, format.width), number)), isHigh];
}
