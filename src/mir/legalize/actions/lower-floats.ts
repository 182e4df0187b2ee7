/** Lowers float operations that the target lacks to ones that are more basic. */
import { signedMax, signedMin } from '../../../core/numeric/integer';
import { floatIn, formatOf } from '../../floats';
import type { Register } from '../../instruction';
import { byOpcode, genericOpcodes } from '../../opcodes';
import { FloatBuilder } from '../float-builder';
import { isSignalling } from '../../../core/numeric/float-intrinsics';
import { noWay, type Context, type Expansion } from './action';
import { truncateDoubleToHalf } from './double-to-half';

/** Gives up on a type that holds no float that irlab can make constants of. */
function floatsLike(cx: Context): FloatBuilder {
  return formatOf(cx.inst.result.type) ? FloatBuilder.like(cx) : noWay();
}

const difference: Expansion = (cx) => {
  const { opcode, result, sources } = cx.inst;
  const f = FloatBuilder.like(cx);
  f.into(result).op(opcode.replace('SUB', 'ADD'), sources[0], f.withoutFlags.negate(sources[1]));
  return 'a sum with the negated operand';
};

const multiplyAdd: Expansion = (cx) => {
  const [x, y, z] = cx.inst.sources;
  const f = FloatBuilder.like(cx);
  f.into(cx.inst.result).add(f.multiply(x, y), z);
  return 'a product and a sum';
};

const copySign: Expansion = ({ inst: { result, sources, flags }, b }) => {
  const [value, donor] = sources;
  const { type } = result;
  const [signMask, restMask] = [signedMin, signedMax].map((mask) =>
    b.constant(type, mask(type.element.bits)),
  );
  const magnitude = b.binary('G_AND', value, restMask);
  const growth = type.element.bits - donor.type.element.bits;
  let aligned = donor;
  if (growth > 0) aligned = b.binary('G_SHL', b.op('G_ZEXT', type, donor), growth);
  if (growth < 0) aligned = b.op('G_TRUNC', type, b.binary('G_LSHR', donor, -growth));
  b.build(
    'G_OR',
    [result],
    [magnitude, b.binary('G_AND', aligned, signMask)],
    [...flags, 'disjoint'],
  );
  return 'masks for the sign and the magnitude, and an or';
};

const roundAwayFromZero: Expansion = (cx) => {
  const [x] = cx.inst.sources;
  const f = floatsLike(cx);
  const whole = f.op('G_INTRINSIC_TRUNC', x);
  const isFar = f.compare('oge', f.op('G_FABS', f.subtract(x, whole)), 0.5);
  const step = f.withoutFlags.op('G_FCOPYSIGN', f.withoutFlags.select(isFar, 1, 0), x);
  f.into(cx.inst.result).add(whole, step);
  return 'a truncation, and a step away from zero if a half or more was cut off';
};

const roundToEven: Expansion = (cx) => {
  FloatBuilder.like(cx).into(cx.inst.result).op('G_INTRINSIC_ROUNDEVEN', cx.inst.sources[0]);
  return 'G_INTRINSIC_ROUNDEVEN, since the rounding mode is the default';
};

const roundToInteger =
  (rounding: string): Expansion =>
  ({ inst: { result, sources }, b }) => {
    b.op('G_FPTOSI', result, b.op(rounding, sources[0].type, sources[0]));
    return `${rounding} and a conversion`;
  };

const integerPower: Expansion = (cx) => {
  const { result, sources } = cx.inst;
  const f = FloatBuilder.like(cx);
  f.into(result).op('G_FPOW', sources[0], f.withoutFlags.op('G_SITOFP', sources[1]));
  return 'G_FPOW, with the exponent as a float';
};

const floatOfBit: Expansion = (cx) => {
  const { opcode, result, sources } = cx.inst;
  floatsLike(cx)
    .withoutFlags.into(result)
    .select(sources[0], opcode === 'G_SITOFP' ? -1 : 1, 0);
  return 'a select between two constants';
};

const QUIETS = new Set(
  genericOpcodes(`FADD FSUB FMUL FDIV FREM FSIN FCOS FMA FMAD FPEXT FPTRUNC FCANONICALIZE
    FMINNUM_IEEE FMAXNUM_IEEE`),
);

function isNeverSignalling(register: Register, depth: number): boolean {
  const { definition } = register;
  if (!definition || depth === 0) return false;
  const { opcode, flags, sources } = definition;
  const constant = floatIn(register);
  if (constant) return !isSignalling(constant);
  if (flags.includes('nnan') || QUIETS.has(opcode)) return true;
  const isQuiet = (source: Register): boolean => isNeverSignalling(source, depth - 1);
  if (opcode === 'G_BUILD_VECTOR') return sources.every(isQuiet);
  return (opcode === 'G_FMINNUM' || opcode === 'G_FMAXNUM') && sources.some(isQuiet);
}

const MAX_QUIET_DEPTH = 12;

/** The IEEE forms give a NaN for a signalling NaN, where these give the other operand. */
const extremeNumber: Expansion = (cx) => {
  const { opcode, result, sources, flags } = cx.inst;
  const f = FloatBuilder.like(cx);
  const quiet = sources.map((source) => {
    const isQuiet = flags.includes('nnan') || isNeverSignalling(source, MAX_QUIET_DEPTH);
    return isQuiet ? source : f.op('G_FCANONICALIZE', source);
  });
  const strict = `${opcode.slice(0, 6)}NUM_IEEE`;
  f.into(result).op(strict, ...quiet);
  return `${strict} of operands that are no signalling NaNs`;
};

function isNeverNan(register: Register): boolean {
  const constant = floatIn(register);
  return constant
    ? constant.category !== 'nan'
    : register.definition?.flags.includes('nnan') === true;
}

const extremeOrNan: Expansion = (cx) => {
  const { opcode, result, sources, flags } = cx.inst;
  const f = floatsLike(cx).withoutFlags;
  const strict = `${opcode.slice(0, 6)}NUM_IEEE`;
  const extreme = f.op(strict, ...sources);
  const numbers = sources.filter(isNeverNan).length;
  const mayBeNan = !flags.includes('nnan') && numbers < sources.length;
  if (mayBeNan && numbers > 0) {
    cx.note('Unlike llc, irlab checks for a NaN even though one operand cannot be one');
  }
  cx.b.op(
    'COPY',
    result,
    mayBeNan ? f.select(f.compare('ord', sources[0], sources[1]), extreme, NaN) : extreme,
  );
  return mayBeNan ? `${strict}, and a select of NaN if either operand is one` : strict;
};

export const LOWER_FLOATS = byOpcode<Expansion>({
  'FSUB STRICT_FSUB': difference,
  FMAD: multiplyAdd,
  FCOPYSIGN: copySign,
  INTRINSIC_ROUND: roundAwayFromZero,
  FRINT: roundToEven,
  'LROUND LLROUND': roundToInteger('G_INTRINSIC_ROUND'),
  'INTRINSIC_LRINT INTRINSIC_LLRINT': roundToInteger('G_FRINT'),
  FPOWI: integerPower,
  'SITOFP UITOFP': floatOfBit,
  'FMINNUM FMAXNUM FMINIMUMNUM FMAXIMUMNUM': extremeNumber,
  'FMINIMUM FMAXIMUM': extremeOrNan,
  FPTRUNC: truncateDoubleToHalf,
});
