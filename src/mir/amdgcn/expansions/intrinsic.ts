import type { Register } from '../../instruction';
import { symbol, type Source } from '../../legalize/builder';
import type { FloatBuilder } from '../../legalize/float-builder';

export function intrinsicNamed(name: string): Source {
  return symbol(`intrinsic(@llvm.amdgcn.${name})`);
}

/** Calls one of the target's intrinsics, such as `rcp`. */
export function call(f: FloatBuilder, name: string, ...sources: Source[]): Register {
  return f.op('G_INTRINSIC', intrinsicNamed(name), ...sources);
}
