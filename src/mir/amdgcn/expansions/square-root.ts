/** Square roots that are rounded correctly, from the hardware's estimates. */
import { FloatClass } from '../../../core/numeric/float-class';
import type { Register } from '../../instruction';
import { noWay, type Context, type Expansion } from '../../legalize/actions/action';
import { immediate } from '../../legalize/builder';
import { FloatBuilder } from '../../legalize/float-builder';
import type { FloatMode } from '../float-mode';
import { s1, s16, s32, s64 } from '../register-types';
import { call } from './intrinsic';
import { mindsSubnormals } from './subnormals';

/** Zeros and infinity are their own roots, and would make NaNs of the steps between. */
function finish(cx: Context, x: Register, root: Register): void {
  const classes = immediate(FloatClass.zero | FloatClass.positiveInfinity);
  FloatBuilder.like(cx)
    .into(cx.inst.result)
    .select(cx.b.op('G_IS_FPCLASS', s1, x, classes), x, root);
}

/** The estimate is off by at most one place, so the root is it or one of its neighbours. */
function bestNeighbour(f: FloatBuilder, x: Register): Register {
  const estimate = call(f, 'sqrt', x);
  const [[below, overBelow], [above, overAbove]] = [-1, 1].map((step) => {
    const neighbour = f.b.binary('G_ADD', estimate, step);
    return [neighbour, f.fma(f.negate(neighbour), estimate, x)];
  });
  const lower = f.select(f.compare('ole', overBelow, 0), below, estimate);
  return f.select(f.compare('ogt', overAbove, 0), above, lower);
}

/** Goldschmidt's method improves the root and half of its reciprocal together. */
function refinedRoot(f: FloatBuilder, x: Register, corrections: number): Register {
  const inverse = call(f.withoutFlags, 'rsq', x);
  const [rough, roughHalf] = [f.multiply(x, inverse), f.multiply(inverse, 0.5)];
  const error = f.fma(f.negate(roughHalf), rough, 0.5);
  const half = f.fma(roughHalf, error, roughHalf);
  let root = f.fma(rough, error, rough);
  for (let round = 0; round < corrections; round++)
    root = f.fma(f.fma(f.negate(root), root, x), half, root);
  return root;
}

function rootOfSingle(cx: Context): void {
  const [source] = cx.inst.sources;
  const f = FloatBuilder.like(cx);
  const isTiny = f.compare('ogt', 2 ** -96, source);
  const x = f.select(isTiny, f.multiply(source, 2 ** 32), source);
  const root = mindsSubnormals(cx, source) ? bestNeighbour(f, x) : refinedRoot(f, x, 1);
  finish(cx, x, f.select(isTiny, f.multiply(root, 2 ** -16), root));
}

function rootOfDouble(cx: Context): void {
  const { inst, b } = cx;
  const f = FloatBuilder.like(cx);
  const isTiny = f.withoutFlags.compare('olt', inst.sources[0], 2 ** -767);
  const scaleIfTiny = (value: Register, exponent: number): Register =>
    f.op('G_FLDEXP', value, b.select(isTiny, b.constant(s32, exponent), b.constant(s32, 0)));
  const x = scaleIfTiny(inst.sources[0], 256);
  finish(cx, x, scaleIfTiny(refinedRoot(f.withoutFlags, x, 2), -128));
}

export const squareRoot: Expansion = (cx) => {
  const { result, sources, flags } = cx.inst;
  const f = FloatBuilder.like(cx);
  if (result.type === s16) {
    f.into(result).op('G_FPTRUNC', call(f.as(s32), 'sqrt', f.as(s32).op('G_FPEXT', sources[0])));
    return "the hardware's estimate for an s32, which is good enough for a half";
  }
  if (result.type === s32 && flags.includes('afn')) {
    call(f.into(result), 'sqrt', sources[0]);
    return "the hardware's estimate, which afn allows";
  }
  (result.type === s32 ? rootOfSingle : rootOfDouble)(cx);
  return 'an estimate that is then corrected, with tiny operands scaled up first';
};

const LARGEST_SINGLE = (2 - 2 ** -23) * 2 ** 127;

export function clampedInverseRoot({ isIeee }: FloatMode): Expansion {
  return (cx) => {
    const { results, sources } = cx.inst;
    const type = results.at(0)?.type;
    if (sources.length !== 1 || (type !== s32 && type !== s64)) noWay();
    const f = FloatBuilder.like(cx);
    const [limit, suffix] = [
      type === s32 ? LARGEST_SINGLE : Number.MAX_VALUE,
      isIeee ? '_IEEE' : '',
    ];
    const capped = f.op(`G_FMINNUM${suffix}`, call(f, 'rsq', sources[0]), limit);
    f.into(results[0]).op(`G_FMAXNUM${suffix}`, capped, -limit);
    return 'llvm.amdgcn.rsq, limited to the finite numbers';
  };
}
