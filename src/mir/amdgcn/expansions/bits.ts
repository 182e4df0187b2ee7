/** Packing two halves into a word, and counting zeros. */
import type { Expansion } from '../../legalize/actions/action';
import { s16, s32 } from '../register-types';

export const packPair: Expansion = ({ inst: { result, sources }, b }) => {
  b.cast(result, b.merge(s32, sources));
  return 'a merge into an s32, and a cast';
};

export const packTruncatedPair: Expansion = ({ inst: { result, sources }, b }) => {
  b.cast(
    result,
    b.merge(
      s32,
      sources.map((source) => b.op('G_TRUNC', s16, source)),
    ),
  );
  return 'truncations, a merge into an s32, and a cast';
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
