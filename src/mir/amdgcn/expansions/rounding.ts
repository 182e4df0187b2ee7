/** Rounding a double to an integer, which gfx6 has no instructions for, and splitting a float. */
import { allOnes, signedMin } from '../../../core/numeric/integer';
import type { Context, Expansion } from '../../legalize/actions/action';
import { FloatBuilder } from '../../legalize/float-builder';
import { s16, s32, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { call, intrinsicNamed } from './intrinsic';

const FRACTION_BITS = 52;
const EXPONENT_BITS = 11;
const BIAS = 1023;

function truncate({ inst: { result, sources }, b }: Context): string {
  const [x] = sources;
  const [, high] = b.unmerge(s32, x);
  const place = [FRACTION_BITS - 32, EXPONENT_BITS].map((value) => b.constant(s32, value));
  const exponent = b.binary(
    'G_SUB',
    b.op('G_INTRINSIC', s32, intrinsicNamed('ubfe'), high, ...place),
    BIAS,
  );
  const sign = b.binary('G_AND', high, signedMin(32));
  const zero = b.constant(s32, 0);
  const belowPoint = b.binary('G_ASHR', b.constant(s64, allOnes(FRACTION_BITS)), exponent);
  const masked = b.binary('G_AND', x, b.binary('G_XOR', belowPoint, -1));
  const small = b.select(b.compare('slt', exponent, zero), b.merge(s64, [zero, sign]), masked);
  b.select(b.compare('sgt', exponent, b.constant(s32, FRACTION_BITS - 1)), x, small, result);
  return 'a mask over the bits below the binary point';
}

const LOSES_SIGN = 'Unlike llc, irlab keeps the sign of a negative number that rounds to zero';

function ceiling({ inst: { result, sources, flags }, b, note }: Context): string {
  const [x] = sources;
  const f = new FloatBuilder(b, s64);
  const whole = f.op('G_INTRINSIC_TRUNC', x);
  const isShort = b.binary('G_AND', f.compare('ogt', x, 0), f.compare('one', x, whole));
  const keepsSign = !flags.includes('nsz');
  if (keepsSign) note(LOSES_SIGN);
  f.into(result).add(whole, f.select(isShort, 1, keepsSign ? -0 : 0));
  return 'a truncation, plus 1 if that made a positive number smaller';
}

function floor({ inst: { result, sources }, b, note }: Context): string {
  const [x] = sources;
  const f = new FloatBuilder(b, s64);
  const whole = f.op('G_INTRINSIC_TRUNC', x);
  f.into(result).add(whole, f.select(f.compare('olt', x, whole), -1, -0));
  note(
    "Unlike llc, whose code gives 0 for every finite number, irlab does not use the hardware's fract",
  );
  return 'a truncation, less 1 if that made a negative number larger';
}

/** A sum with 2^52 has no room for a fraction, so adding it does the rounding. */
function nearest({ inst: { result, sources, flags }, b, note }: Context): string {
  const [x] = sources;
  const f = new FloatBuilder(b, s64);
  const huge = f.op('G_FCOPYSIGN', 2 ** FRACTION_BITS, x);
  let rounded = f.subtract(f.add(x, huge), huge);
  if (!flags.includes('nsz')) {
    note(LOSES_SIGN);
    rounded = f.op('G_FCOPYSIGN', rounded, x);
  }
  f.into(result).select(f.compare('ogt', f.op('G_FABS', x), 2 ** FRACTION_BITS - 0.5), x, rounded);
  return 'a sum with 2^52, which is then taken off again';
}

const ROUNDINGS: Readonly<Record<string, Expansion>> = {
  G_INTRINSIC_TRUNC: truncate,
  G_FCEIL: ceiling,
  G_FFLOOR: floor,
  G_INTRINSIC_ROUNDEVEN: nearest,
};

export const roundDouble: Expansion = (cx) => ROUNDINGS[cx.inst.opcode](cx);

export function splitFloat({ generation }: Subtarget): Expansion {
  return (cx) => {
    const {
      inst: {
        results,
        sources: [x],
      },
      b,
    } = cx;
    const f = FloatBuilder.like(cx);
    let fraction = call(f, 'frexp.mant', x);
    let exponent = call(f.as(x.type === s16 ? s16 : s32), 'frexp.exp', x);
    // gfx6 gets infinities and NaNs wrong.
    if (generation < 7) {
      const isFinite = f.compare('olt', f.withoutFlags.op('G_FABS', x), Infinity);
      exponent = b.select(isFinite, exponent, b.constant(exponent.type, 0));
      fraction = b.select(isFinite, fraction, x);
    }
    b.op('COPY', results[0], fraction);
    b.resize('G_SEXT', results[1], exponent);
    return 'an instruction for the fraction and one for the exponent';
  };
}
