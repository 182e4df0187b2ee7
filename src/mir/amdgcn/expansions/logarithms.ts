/** Logarithms, from the hardware's one to base 2. */
import type { Register } from '../../instruction';
import type { Context, Expansion } from '../../legalize/actions/action';
import { FloatBuilder } from '../../legalize/float-builder';
import { s16, s32 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { call } from './intrinsic';
import { FLOAT_PRECISION, fusedProduct, halvesOf, inTwoParts } from './long-constants';
import { LEAST_NORMAL, mindsSubnormals } from './subnormals';

/** A subnormal operand is scaled by 2 to this power, which is then taken off its logarithm. */
const SCALE = 32;

/** Defines the result as `finish` of log2(x). `factor` is what that multiplies it by. */
function withScaling(cx: Context, factor: number, finish: (log2: Register) => Register): void {
  const {
    result,
    sources: [x],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  if (!mindsSubnormals(cx, x)) {
    cx.b.op('COPY', result, finish(call(f, 'log', x)));
    return;
  }
  const isTiny = f.withoutFlags.compare('olt', x, LEAST_NORMAL);
  const scaled = f.multiply(x, f.select(isTiny, 2 ** SCALE, 1));
  f.into(result).subtract(finish(call(f, 'log', scaled)), f.select(isTiny, SCALE * factor, 0));
}

export const logarithmBase2: Expansion = (cx) => {
  const {
    result,
    sources: [x],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  if (result.type === s16)
    f.into(result).op('G_FPTRUNC', call(f.as(s32), 'log', f.as(s32).op('G_FPEXT', x)));
  else withScaling(cx, 1, (log2) => log2);
  return 'llvm.amdgcn.log of an operand that is not subnormal';
};

function preciseProduct(
  floats: FloatBuilder,
  x: Register,
  constant: number,
  { hasFastFma }: Subtarget,
): Register {
  const f = floats.unfused;
  if (hasFastFma) {
    const [product, rest] = fusedProduct(f, x, constant);
    return f.add(product, rest);
  }
  const [head, tail] = inTwoParts(constant, FLOAT_PRECISION / 2);
  const [high, low] = halvesOf(floats, x);
  const small = f.add(f.multiply(high, tail), f.multiply(low, tail));
  return f.add(f.multiply(high, head), f.add(f.multiply(low, head), small));
}

function roughLogarithm(cx: Context, factor: number, { has16Bits, hasFastFma }: Subtarget): void {
  const {
    result,
    sources: [x],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  if (result.type === s16 && has16Bits) f.into(result).multiply(f.op('G_FLOG2', x), factor);
  else if (result.type === s16) {
    const log2 = call(f.as(s32), 'log', cx.b.op('G_FPEXT', s32, x));
    cx.b.op('G_FPTRUNC', result, f.as(s32).multiply(log2, factor));
  } else if (mindsSubnormals(cx, x)) {
    // `llc` does not scale the operand here, so a subnormal one gives -infinity, which afn allows.
    const offset = f.select(f.withoutFlags.compare('olt', x, LEAST_NORMAL), -SCALE * factor, 0);
    const log2 = call(f, 'log', x);
    if (hasFastFma) f.into(result).fma(log2, factor, offset);
    else f.into(result).add(f.multiply(log2, factor), offset);
  } else f.into(result).multiply(call(f, 'log', x), factor);
}

export function logarithm(subtarget: Subtarget): Expansion {
  return (cx) => {
    const { opcode, result, flags } = cx.inst;
    const [factor, name] = opcode === 'G_FLOG' ? [Math.LN2, 'ln 2'] : [Math.log10(2), 'log10 2'];
    if (result.type === s16 || flags.includes('afn')) {
      roughLogarithm(cx, factor, subtarget);
      return `the logarithm to base 2, times ${name}`;
    }
    const f = FloatBuilder.like(cx);
    withScaling(cx, factor, (log2) => {
      const product = preciseProduct(f, log2, factor, subtarget);
      if (flags.includes('nnan') && flags.includes('ninf')) return product;
      return f.select(f.compare('olt', f.withoutFlags.op('G_FABS', log2), Infinity), product, log2);
    });
    return `the logarithm to base 2, times ${name} in extra precision`;
  };
}
