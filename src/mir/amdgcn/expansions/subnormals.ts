/** The hardware's `sqrt`, `log` and `exp2` take subnormal floats for zero. */
import type { Register } from '../../instruction';
import type { Context } from '../../legalize/actions/action';
import { s16 } from '../register-types';

export const LEAST_NORMAL = 2 ** -126;

function isNeverSubnormal(value: Register): boolean {
  const { opcode, intrinsic, sources, results } = value.definition ?? {};
  if (opcode === 'G_FPEXT') return sources?.[0].type === s16;
  return (
    intrinsic === 'llvm.amdgcn.frexp.mant' || (opcode === 'G_FFREXP' && results?.[0] === value)
  );
}

/** Whether an expansion has to scale this `s32` to keep clear of them. */
export function mindsSubnormals({ b: { fn } }: Context, value: Register): boolean {
  const mode = fn.attribute('denormal-fp-math-f32') ?? fn.attribute('denormal-fp-math') ?? '';
  return !mode.endsWith('preserve-sign') && !isNeverSubnormal(value);
}
