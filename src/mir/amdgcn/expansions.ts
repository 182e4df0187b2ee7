/** The rewrites that are amdgcn's own. */
import { encodeFloat, FLOAT_FORMATS, floatOfInteger } from '../../core/numeric/float';
import { floatLiteral } from '../../core/numeric/float-text';
import type { Register } from '../instruction';
import type { Expansion } from '../legalize/actions/action';
import type { Builder } from '../legalize/builder';
import { s32 } from './register-types';

export const packPair: Expansion = ({ inst: { result, sources }, b }) => {
  b.cast(result, b.merge(s32, sources));
  return 'a merge into an s32, and a cast';
};

/** The machine's own counts give -1 for zero, which is the largest unsigned number. */
export const countZeros: Expansion = ({ inst: { opcode, result, sources }, b }) => {
  const find = opcode === 'G_CTLZ' ? 'G_AMDGPU_FFBH_U32' : 'G_AMDGPU_FFBL_B32';
  const found = b.op(find, result.type, sources[0]);
  b.op('G_UMIN', result, found, b.constant(result.type, sources[0].type.bits));
  return `${find}, limited to the width`;
};

export const countLeadingNarrow: Expansion = ({ inst: { result, sources }, b }) => {
  const extra = b.constant(s32, 32 - sources[0].type.bits);
  const raised = b.binary('G_SHL', b.op('G_ANYEXT', s32, sources[0]), extra);
  b.resize('G_ZEXT', result, b.op('G_AMDGPU_FFBH_U32', s32, raised));
  return 'a shift to the top of an s32, and G_AMDGPU_FFBH_U32';
};

function floatNear(b: Builder, value: bigint): Register {
  const { float } = FLOAT_FORMATS;
  const text = `float ${floatLiteral(float, encodeFloat(float, floatOfInteger(value)))}`;
  return b.op('G_FCONSTANT', s32, { kind: 'other', text });
}

/** Just under 2^32, so that an estimate made with it is never too large. */
const RECIPROCAL_SCALE = 2n ** 32n - 512n;

/**
 * Multiplies by 2^32 / y, estimated in floating point and improved by a step of Newton's method.
 * That quotient is at most two too small, so two rounds of correction follow.
 */
export const divideUnsigned: Expansion = ({ inst: { opcode, result, sources }, b }) => {
  const [x, y] = sources;
  const isConstant = y.definition?.opcode === 'G_CONSTANT';
  const float = isConstant ? floatNear(b, y.definition.number) : b.op('G_UITOFP', s32, y);
  const inverse = b.op('G_AMDGPU_RCP_IFLAG', s32, float);
  const rough = b.op('G_FPTOUI', s32, b.binary('G_FMUL', inverse, floatNear(b, RECIPROCAL_SCALE)));
  const error = b.binary('G_MUL', b.binary('G_SUB', b.constant(s32, 0), y), rough);
  const reciprocal = b.binary('G_ADD', rough, b.binary('G_UMULH', rough, error));

  const divides = opcode === 'G_UDIV';
  let quotient = b.binary('G_UMULH', x, reciprocal);
  let remainder = b.binary('G_SUB', x, b.binary('G_MUL', quotient, y));
  const one = b.constant(s32, 1);
  for (const into of [undefined, result]) {
    const isShort = b.compare('uge', remainder, y);
    if (divides) quotient = b.select(isShort, b.binary('G_ADD', quotient, one), quotient, into);
    if (divides && into) break;
    remainder = b.select(isShort, b.binary('G_SUB', remainder, y), remainder, into);
  }
  return 'a product with an estimated reciprocal, corrected twice';
};
