/** Sets of the ten classes of float, as the masks of `nofpclass` and `llvm.is.fpclass`. */
import { decodeFloat, encodeFloat, finite, type FloatFormat, type FloatValue } from './float';
import {
  compareFloats,
  FLOAT_PREDICATES,
  negateFloat,
  type FloatPredicate,
} from './float-arithmetic';
import { isSignalling } from './float-intrinsics';
import { allOnes } from './integer';

/** After the two NaNs, the bits run along the number line. */
export const FloatClass = {
  signallingNan: 0x001,
  quietNan: 0x002,
  negativeInfinity: 0x004,
  negativeNormal: 0x008,
  negativeSubnormal: 0x010,
  negativeZero: 0x020,
  positiveZero: 0x040,
  positiveSubnormal: 0x080,
  positiveNormal: 0x100,
  positiveInfinity: 0x200,
  nan: 0x003,
  infinity: 0x204,
  normal: 0x108,
  subnormal: 0x090,
  zero: 0x060,
  belowZero: 0x01c,
  negative: 0x03c,
  positive: 0x3c0,
  all: 0x3ff,
} as const;

const BITS_OF_NUMBERS = [2, 3, 4, 5, 6, 7, 8, 9];

export function negateClasses(classes: number): number {
  const mirror = (all: number, bit: number): number => all | (((classes >> bit) & 1) << (11 - bit));
  return BITS_OF_NUMBERS.reduce(mirror, classes & FloatClass.nan);
}

export function withEitherSign(classes: number): number {
  return classes | negateClasses(classes);
}

export function absoluteClasses(classes: number): number {
  return withEitherSign(classes) & ~FloatClass.negative;
}

/** The classes of `x` for which `fabs(x)` is in `classes`. */
export function classesBeforeAbsolute(classes: number): number {
  return withEitherSign(classes & ~FloatClass.negative);
}

export function leastNormal(format: FloatFormat): FloatValue {
  return endsOfClass(format, 8)[0];
}

/** The least and greatest value of the class with this bit number. */
function endsOfClass(format: FloatFormat, bit: number): FloatValue[] {
  if (bit < 6) {
    return endsOfClass(format, 11 - bit)
      .map(negateFloat)
      .toReversed();
  }
  const { fractionBits, exponentBits } = format;
  const highest = 2 ** (exponentBits - 1) - 1;
  const lowestBit = 1 - highest - fractionBits;
  const infinity: FloatValue = { category: 'infinity', negative: false };
  return [
    [finite(false, 0n, 0), finite(false, 0n, 0)],
    [finite(false, 1n, lowestBit), finite(false, allOnes(fractionBits), lowestBit)],
    [
      finite(false, 1n, 1 - highest),
      finite(false, allOnes(fractionBits + 1), highest - fractionBits),
    ],
    [infinity, infinity],
  ][bit - 6];
}

/** The class of `value` once it is rounded to the format. */
export function classOfFloat(format: FloatFormat, exact: FloatValue): number {
  const value = decodeFloat(format, encodeFloat(format, exact));
  if (value.category === 'nan') {
    return isSignalling(value) ? FloatClass.signallingNan : FloatClass.quietNan;
  }
  const magnitude = { ...value, negative: false };
  const bit =
    [9, 8, 7].find((at) => compareFloats('oge', magnitude, endsOfClass(format, at)[0])) ?? 6;
  return 1 << (value.negative ? 11 - bit : bit);
}

/**
 * The classes that have some `x` for which `x predicate bound` holds. With `mayFlush`, a subnormal
 * may also be read as zero.
 */
export function classesWhere(
  predicate: FloatPredicate,
  bound: FloatValue,
  format: FloatFormat,
  mayFlush: boolean,
): number {
  const accepted = FLOAT_PREDICATES.indexOf(predicate);
  const accepts = (outcome: FloatPredicate): boolean =>
    (accepted & FLOAT_PREDICATES.indexOf(outcome)) !== 0;
  if (bound.category === 'nan') return accepts('uno') ? FloatClass.all : 0;
  let classes = accepts('uno') ? FloatClass.nan : 0;
  for (const bit of BITS_OF_NUMBERS) {
    const [low, high] = endsOfClass(format, bit);
    const canBeEqual = compareFloats('ole', low, bound) && compareFloats('oge', high, bound);
    const passes =
      (accepts('olt') && compareFloats('olt', low, bound)) ||
      (accepts('ogt') && compareFloats('ogt', high, bound)) ||
      (accepts('oeq') && canBeEqual);
    if (passes) classes |= 1 << bit;
  }
  if (!mayFlush) return classes;
  if (classOfFloat(format, bound) & FloatClass.subnormal) {
    classes |= classesWhere(predicate, finite(false, 0n, 0), format, false);
  }
  return classes & FloatClass.zero ? classes | FloatClass.subnormal : classes;
}
