/** Exponentials and powers, from the hardware's power of 2. */
import type { Register } from '../../instruction';
import type { Context, Expansion } from '../../legalize/actions/action';
import { FloatBuilder } from '../../legalize/float-builder';
import { s16, s32 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { call } from './intrinsic';
import { FLOAT_PRECISION, fusedProduct, halvesOf, inTwoParts } from './long-constants';
import { mindsSubnormals } from './subnormals';

/** The powers of 2 at which a float becomes zero, stops being subnormal, and becomes infinite. */
const Exponent = { least: -149, leastNormal: -126, infinite: 128 } as const;

const LOG2_10 = Math.log2(10);
const HEAD_BITS = FLOAT_PRECISION / 2;

function powerOf2(f: FloatBuilder, x: Register): Register {
  return f.type === s16 ? f.op('G_FEXP2', x) : call(f, 'exp2', x);
}

/** Computes in `s32`, and rounds the result to a half. */
function inSingles(cx: Context, compute: (f: FloatBuilder, x: Register) => Register): void {
  const f = FloatBuilder.like(cx);
  f.into(cx.inst.result).op(
    'G_FPTRUNC',
    compute(f.as(s32), f.as(s32).op('G_FPEXT', cx.inst.sources[0])),
  );
}

export const exponentialBase2: Expansion = (cx) => {
  const {
    result,
    sources: [x],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  if (result.type === s16) inSingles(cx, powerOf2);
  else if (mindsSubnormals(cx, x)) {
    const isTiny = f.compare('olt', x, Exponent.leastNormal);
    const raised = powerOf2(f, f.add(x, f.select(isTiny, 64, 0)));
    f.into(result).multiply(raised, f.select(isTiny, 2 ** -64, 1));
  } else powerOf2(f.into(result), x);
  return 'llvm.amdgcn.exp2, with a result that is not subnormal';
};

function roughPower(f: FloatBuilder, x: Register, isDecimal: boolean): Register {
  if (!isDecimal) return powerOf2(f, f.multiply(x, Math.LOG2E));
  const [head, tail] = inTwoParts(LOG2_10, HEAD_BITS).map((part) =>
    powerOf2(f, f.multiply(x, part)),
  );
  return f.multiply(head, tail);
}

function roughExponential(cx: Context, isDecimal: boolean): Register {
  const [x] = cx.inst.sources;
  const f = FloatBuilder.like(cx);
  if (x.type === s16 || !mindsSubnormals(cx, x)) return roughPower(f, x, isDecimal);
  const [choice, factor, shift, scale] = isDecimal
    ? [f.withoutFlags, LOG2_10, 32, 1e-32]
    : [f, Math.LOG2E, 64, Math.exp(-64)];
  const isTiny = choice.compare('olt', x, Exponent.leastNormal / factor);
  const raised = roughPower(f, choice.select(isTiny, f.add(x, shift), x), isDecimal);
  return choice.select(isTiny, f.multiply(raised, scale), raised);
}

function splitProduct(f: FloatBuilder, x: Register, constant: number): Register[] {
  const [head, tail] = inTwoParts(constant, HEAD_BITS);
  const [high, low] = halvesOf(f, x);
  const small = f.add(f.multiply(low, head), f.multiply(low, tail));
  return [f.multiply(high, head), f.add(f.multiply(high, tail), small)];
}

/** x × factor is split into an integer, which becomes the exponent, and a small rest. */
function preciseExponential(cx: Context, factor: number, { hasFastFma }: Subtarget): Register {
  const {
    sources: [x],
    flags,
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  const [product, lacking] = (hasFastFma ? fusedProduct : splitProduct)(f, x, factor);
  const whole = f.op('G_INTRINSIC_ROUNDEVEN', product);
  const rest = f.add(f.unfused.subtract(product, whole), lacking);
  const raised = f.op('G_FLDEXP', powerOf2(f, rest), cx.b.op('G_FPTOSI', s32, whole));
  const plain = f.withoutFlags;
  const floored = plain.select(plain.compare('olt', x, Exponent.least / factor), 0, raised);
  if (flags.includes('ninf')) return floored;
  return f.select(plain.compare('ogt', x, Exponent.infinite / factor), Infinity, floored);
}

export function exponential(subtarget: Subtarget): Expansion {
  return (cx) => {
    const { opcode, result, flags } = cx.inst;
    const isDecimal = opcode === 'G_FEXP10';
    const factor = isDecimal ? LOG2_10 : Math.LOG2E;
    const outcome = `2 to the power of x × log2 ${isDecimal ? 10 : 'e'}`;
    if (flags.includes('afn')) cx.b.op('COPY', result, roughExponential(cx, isDecimal));
    else if (result.type === s16) inSingles(cx, (f, x) => powerOf2(f, f.multiply(x, factor)));
    else {
      cx.b.op('COPY', result, preciseExponential(cx, factor, subtarget));
      return `${outcome}, in extra precision`;
    }
    return outcome;
  };
}

/** The legacy product of zero and infinity is zero, which makes x^0 and 1^y come to 1. */
export const power: Expansion = (cx) => {
  const {
    result,
    sources: [x, y],
  } = cx.inst;
  const f = FloatBuilder.like(cx);
  const isHalf = result.type === s16;
  const factors = [f.op('G_FLOG2', x), y].map((each) =>
    isHalf ? f.as(s32).op('G_FPEXT', each) : each,
  );
  const product = call(f.as(s32), 'fmul.legacy', ...factors);
  f.into(result).op('G_FEXP2', isHalf ? cx.b.op('G_FPTRUNC', s16, product) : product);
  return '2 to the power of y × log2 x';
};
