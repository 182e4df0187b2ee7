/**
 * Rounds a double to a half with integer instructions. Going by way of a float would round twice.
 *
 * The work is done on the half's bits followed by two more: the first bit that is cut off, and a
 * sticky bit that is set if any later one is.
 */
import type { Register } from '../../instruction';
import { scalar } from '../../types';
import type { Builder } from '../builder';
import { FloatBuilder } from '../float-builder';
import { noWay, type Expansion } from './action';

const [s16, s32, s64] = [16, 32, 64].map(scalar);

const BIAS_DIFFERENCE = 1023 - 15;
const MAX_DOUBLE_EXPONENT = 0x7ff;
const MAX_FINITE_EXPONENT = 30;
const INFINITY = 0x7c00;
const QUIET_BIT = 0x200;
/** Ten of the fraction, and the two for rounding. */
const KEPT_BITS = 12;

function test(b: Builder, predicate: string, x: Register, y: number): Register {
  return b.compare(predicate, x, b.constant(s32, y));
}

function fractionOf(b: Builder, low: Register, high: Register): Register {
  const kept = b.binary('G_AND', b.binary('G_LSHR', high, 8), 0xffe);
  const rest = b.binary('G_OR', b.binary('G_AND', high, 0x1ff), low);
  return b.binary('G_OR', kept, b.op('G_ZEXT', s32, test(b, 'ne', rest, 0)));
}

/** The leading one becomes visible, and moves right as far as the exponent is too small. */
function subnormal(b: Builder, fraction: Register, exponent: Register): Register {
  const deficit = b.binary('G_SUB', b.constant(s32, 1), exponent);
  const distance = b.binary('G_SMIN', b.binary('G_SMAX', deficit, 0), KEPT_BITS + 1);
  const significand = b.binary('G_OR', fraction, 1 << KEPT_BITS);
  const shifted = b.binary('G_LSHR', significand, distance);
  const lostBits = b.compare('ne', b.binary('G_SHL', shifted, distance), significand);
  return b.binary('G_OR', shifted, b.op('G_ZEXT', s32, lostBits));
}

/** Up if more than a half is cut off (x11), or just a half from an odd number (110). */
function rounded(b: Builder, bits: Register): Register {
  const tail = b.binary('G_AND', bits, 0b111);
  const cut = b.binary('G_LSHR', bits, 2);
  const isEvenAndOver = b.op('G_ZEXT', s32, test(b, 'eq', tail, 0b011));
  const isOddAndHalf = b.op('G_ZEXT', s32, test(b, 'sgt', tail, 0b101));
  return b.binary('G_ADD', cut, b.binary('G_OR', isEvenAndOver, isOddAndHalf));
}

export const truncateDoubleToHalf: Expansion = (cx) => {
  const { b } = cx;
  const { result, sources, flags } = cx.inst;
  if (result.type !== s16 || sources[0].type !== s64) noWay();
  if (flags.includes('afn')) {
    const f = FloatBuilder.like(cx);
    f.into(result).op('G_FPTRUNC', f.as(s32).op('G_FPTRUNC', sources[0]));
    return 'two truncations, since afn allows rounding twice';
  }
  const [low, high] = b.unmerge(s32, sources[0]);
  const biased = b.binary('G_AND', b.binary('G_LSHR', high, 20), MAX_DOUBLE_EXPONENT);
  const exponent = b.binary('G_ADD', biased, -BIAS_DIFFERENCE);
  const fraction = fractionOf(b, low, high);
  const quietBit = b.constant(s32, QUIET_BIT);
  const payload = b.select(test(b, 'ne', fraction, 0), quietBit, b.constant(s32, 0));
  const notFinite = b.binary('G_OR', payload, INFINITY);

  const normal = b.binary('G_OR', fraction, b.binary('G_SHL', exponent, KEPT_BITS));
  const tiny = subnormal(b, fraction, exponent);
  const inRange = rounded(b, b.select(test(b, 'slt', exponent, 1), tiny, normal));
  const finite = b.select(
    test(b, 'sgt', exponent, MAX_FINITE_EXPONENT),
    b.constant(s32, INFINITY),
    inRange,
  );
  const isSpecial = test(b, 'eq', exponent, MAX_DOUBLE_EXPONENT - BIAS_DIFFERENCE);
  const magnitude = b.select(isSpecial, notFinite, finite);
  const sign = b.binary('G_AND', b.binary('G_LSHR', high, 16), 0x8000);
  b.op('G_TRUNC', result, b.binary('G_OR', sign, magnitude));
  return 'integer arithmetic on its sign, exponent and fraction';
};
