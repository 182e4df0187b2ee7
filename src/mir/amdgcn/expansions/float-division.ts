/**
 * Float division. The hardware only estimates a reciprocal, which Newton's method then improves.
 * `div.scale` first moves the operands away from the ends of the range, `div.fmas` undoes that in
 * the last step, and `div.fixup` puts in the results for zeros, infinities and NaNs.
 */
import { numberOfFloat } from '../../../core/numeric/float';
import { floatIn } from '../../floats';
import type { Register } from '../../instruction';
import { noWay, type Context, type Expansion } from '../../legalize/actions/action';
import { immediate } from '../../legalize/builder';
import { FloatBuilder } from '../../legalize/float-builder';
import { Subnormals, type FloatMode } from '../float-mode';
import { s1, s16, s32, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { setFloatSubnormals } from './float-environment';
import { call, intrinsicNamed } from './intrinsic';

/** The scaled denominator, and then the scaled numerator with whether the quotient is scaled too. */
function scaled({ inst: { result, sources, flags }, b }: Context): Register[] {
  const [[denominator], [numerator, isScaled]] = [0, 1].map((which) => {
    return b.build(
      'G_INTRINSIC',
      [result.type, s1],
      [intrinsicNamed('div.scale'), ...sources, immediate(which)],
      flags,
    );
  });
  return [denominator, numerator, isScaled];
}

function finish(cx: Context, quotient: Register): void {
  const { result, sources } = cx.inst;
  call(FloatBuilder.like(cx).into(result), 'div.fixup', quotient, sources[1], sources[0]);
}

/** One step of Newton's method towards 1 / y. */
function improved(
  f: FloatBuilder,
  minusY: Register,
  inverse: Register,
  commuted = false,
): Register {
  const error = f.fma(minusY, inverse, 1);
  return commuted ? f.fma(inverse, error, inverse) : f.fma(error, inverse, inverse);
}

const SIGN_AND_EXPONENT = 0xff80_0000;

function divideHalves(cx: Context, { hasMad }: Subtarget): void {
  const f = FloatBuilder.like(cx).as(s32);
  const mad = hasMad ? 'G_FMAD' : 'G_FMA';
  const [x, y] = cx.inst.sources.map((source) => f.op('G_FPEXT', source));
  const minusY = f.withoutFlags.negate(y);
  const inverse = call(f, 'rcp', y);
  const rough = f.multiply(x, inverse);
  const better = f.op(mad, f.op(mad, minusY, rough, x), inverse, rough);
  const error = f.multiply(f.op(mad, minusY, better, x), inverse);
  const nudged = f.add(cx.b.binary('G_AND', error, SIGN_AND_EXPONENT), better);
  finish(cx, f.as(s16).op('G_FPTRUNC', nudged));
}

function divideSingles(cx: Context, subtarget: Subtarget, mode: FloatMode): void {
  const f = FloatBuilder.like(cx);
  const [y, x, isScaled] = scaled(cx);
  const estimate = call(f, 'rcp', y);
  const minusY = f.negate(y);
  // The errors below are tiny, and must not be flushed to zero.
  const flushes = mode.floatSubnormals !== Subnormals.kept;
  if (flushes) setFloatSubnormals(cx.b, Subnormals.kept, subtarget, mode);
  const inverse = improved(f, minusY, estimate);
  const rough = f.multiply(x, inverse);
  const better = f.fma(f.fma(minusY, rough, x), inverse, rough);
  const rest = f.fma(minusY, better, x);
  if (flushes) setFloatSubnormals(cx.b, mode.floatSubnormals, subtarget, mode);
  finish(cx, call(f, 'div.fmas', rest, inverse, better, isScaled));
}

/** The condition that gfx6 gives cannot be used, so this looks at which operands have changed. */
function wasScaled({ inst, b }: Context, after: readonly Register[]): Register {
  const [x, y] = inst.sources.map((before, index) => {
    return b.compare('eq', b.unmerge(s32, before)[1], b.unmerge(s32, after[index])[1]);
  });
  return b.binary('G_XOR', x, y);
}

function divideDoubles(cx: Context, { generation }: Subtarget): void {
  const f = FloatBuilder.like(cx);
  const [y, x, isScaled] = scaled(cx);
  const minusY = f.negate(y);
  const inverse = improved(f, minusY, improved(f, minusY, call(f, 'rcp', y), true), true);
  const rough = f.multiply(x, inverse);
  const rest = f.fma(minusY, rough, x);
  finish(
    cx,
    call(f, 'div.fmas', rest, inverse, rough, generation < 7 ? wasScaled(cx, [x, y]) : isScaled),
  );
}

function approximateDoubles(cx: Context): string {
  const {
    result,
    sources: [x, y],
  } = cx.inst;
  const f = FloatBuilder.like(cx).withoutFlags;
  const minusY = f.negate(y);
  const inverse = improved(f, minusY, improved(f, minusY, call(FloatBuilder.like(cx), 'rcp', y)));
  const rough = f.multiply(x, inverse);
  f.into(result).fma(f.fma(minusY, rough, x), inverse, rough);
  return "a reciprocal and Newton's method without scaling, which afn allows";
}

/** Gives nothing if an estimate is not good enough. That of a half is as good as a division. */
function approximate(cx: Context): string | undefined {
  const {
    result,
    sources: [x, y],
    flags,
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  const mayBeRough = flags.includes('afn');
  if (result.type === s64) return mayBeRough ? approximateDoubles(cx) : undefined;
  if (!mayBeRough && result.type !== s16) return undefined;
  const constant = floatIn(x);
  if (constant && Math.abs(numberOfFloat(constant)) === 1) {
    call(f.into(result), 'rcp', constant.negative ? f.negate(y) : y);
    return 'the reciprocal instruction';
  }
  if (!mayBeRough && !flags.includes('arcp')) return undefined;
  f.into(result).multiply(x, call(f, 'rcp', y));
  return `a product with the reciprocal, which ${mayBeRough ? 'afn' : 'arcp'} allows`;
}

export function divideFloats(subtarget: Subtarget, mode: FloatMode): Expansion {
  return (cx) => {
    const shortcut = approximate(cx);
    if (shortcut) return shortcut;
    const { type } = cx.inst.result;
    (type === s16 ? divideHalves : type === s32 ? divideSingles : divideDoubles)(
      cx,
      subtarget,
      mode,
    );
    return "an estimated reciprocal, improved by Newton's method";
  };
}

/** The reciprocal of a huge denominator would be flushed to zero. */
export const quickDivision: Expansion = (cx) => {
  const { results, sources } = cx.inst;
  if (sources.length !== 2 || results.at(0)?.type !== s32) noWay();
  const [x, y] = sources;
  const f = FloatBuilder.like(cx);
  const scale = f.select(f.compare('ogt', f.op('G_FABS', y), 2 ** 96), 2 ** -32, 1);
  f.into(results[0]).multiply(scale, f.multiply(x, call(f, 'rcp', f.multiply(y, scale))));
  return 'a product with the reciprocal, scaled if the denominator is huge';
};

export const floatRemainder: Expansion = (cx) => {
  const {
    result,
    sources: [x, y],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  f.into(result).fma(f.negate(f.op('G_INTRINSIC_TRUNC', f.op('G_FDIV', x, y))), y, x);
  return 'x - trunc(x / y) × y, which is exact only while that quotient is';
};
