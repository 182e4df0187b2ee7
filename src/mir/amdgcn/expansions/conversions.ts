/** Conversions between floats and 64-bit integers, from those for 32 bits. */
import type { Register } from '../../instruction';
import type { Expansion } from '../../legalize/actions/action';
import type { Builder } from '../../legalize/builder';
import { FloatBuilder } from '../../legalize/float-builder';
import { s32, s64 } from '../register-types';
import { intrinsicNamed } from './intrinsic';

const WORD = 2 ** 32;

/** How far a signed integer can move left and keep its sign, up to a word. */
function spareSignBits(b: Builder, low: Register, high: Register): Register {
  const differs = b.binary('G_ASHR', b.binary('G_XOR', low, high), 31);
  const most = b.binary('G_ADD', b.constant(s32, 32), differs);
  const signBits = b.op('G_INTRINSIC', s32, intrinsicNamed('sffbh'), high);
  return b.binary('G_UMIN', b.binary('G_SUB', signBits, 1), most);
}

export const floatOfLong: Expansion = ({ inst: { opcode, result, sources }, b }) => {
  const f = new FloatBuilder(b, result.type);
  const [low, high] = b.unmerge(s32, sources[0]);
  const wordBits = b.constant(s32, 32);
  if (result.type === s64) {
    const [upper, lower] = [f.op(opcode, high), f.op('G_UITOFP', low)];
    f.into(result).add(f.op('G_FLDEXP', upper, wordBits), lower);
    return 'a conversion of each word, and their weighted sum';
  }
  const shift = opcode === 'G_SITOFP' ? spareSignBits(b, low, high) : b.op('G_CTLZ', s32, high);
  const [rest, top] = b.unmerge(s32, b.binary('G_SHL', sources[0], shift));
  // All that matters of the low word for rounding is whether it is zero.
  const sticky = b.binary('G_UMIN', b.constant(s32, 1), rest);
  const converted = f.op(opcode, b.binary('G_OR', top, sticky));
  f.into(result).op('G_FLDEXP', converted, b.binary('G_SUB', wordBits, shift));
  return 'a conversion of the top 32 bits that matter, scaled back';
};

export const longOfFloat: Expansion = ({ inst: { opcode, result, sources, flags }, b }) => {
  const [x] = sources;
  const f = new FloatBuilder(b, x.type, flags);
  const truncated = f.op('G_INTRINSIC_TRUNC', x);
  // A float has too few bits for the low word of a negative number, so its sign is put in last.
  const sign = opcode === 'G_FPTOSI' && x.type === s32 ? b.binary('G_ASHR', x, 31) : undefined;
  const whole = sign ? f.op('G_FABS', truncated) : truncated;
  const upper = f.op('G_FFLOOR', f.multiply(whole, 1 / WORD));
  const lower = f.fma(upper, -WORD, whole);
  const high = b.op(sign ? 'G_FPTOUI' : opcode, s32, upper);
  const words = [b.op('G_FPTOUI', s32, lower), high];
  if (sign) {
    const signs = b.merge(s64, [sign, sign]);
    b.op('G_SUB', result, b.binary('G_XOR', b.merge(s64, words), signs), signs);
  } else b.merge(result, words);
  return 'a split into two floats of 32 bits each, and their conversions';
};
