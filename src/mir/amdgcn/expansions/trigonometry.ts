import type { Expansion } from '../../legalize/actions/action';
import { FloatBuilder } from '../../legalize/float-builder';
import type { Subtarget } from '../subtargets';
import { call } from './intrinsic';

/** The hardware measures angles in turns, and before gfx9 takes only a few of them. */
export function trigonometric({ generation }: Subtarget): Expansion {
  return (cx) => {
    const { opcode, result, sources } = cx.inst;
    const f = FloatBuilder.like(cx);
    const name = opcode === 'G_FSIN' ? 'sin' : 'cos';
    const turns = f.multiply(sources[0], 1 / (2 * Math.PI));
    call(f.into(result), name, generation < 9 ? call(f, 'fract', turns) : turns);
    return `llvm.amdgcn.${name} of the angle in turns`;
  };
}
