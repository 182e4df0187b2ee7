import { operandOf, type Operand, type Register } from '../../instruction';
import type { Context } from './action';

/**
 * Makes a phi for each piece of a phi, cutting every incoming value in the block that it comes
 * from. It leaves the builder below the phis, where the pieces can be joined.
 */
export function splitPhi(
  { inst, b }: Context,
  cut: (source: Register) => readonly Register[],
): Register[] {
  const { sources, blocks } = inst;
  const incoming = sources.map((source, edge) => {
    b.beforeTerminators(blocks[edge]);
    return cut(source);
  });
  b.before(inst);
  const phis = incoming[0].map(({ type }, piece) => {
    const operands = blocks.flatMap((block, edge): Operand[] => {
      return [operandOf(incoming[edge][piece]), { kind: 'block', block }];
    });
    return b.insert('G_PHI', [type], operands).result;
  });
  b.after(inst);
  return phis;
}
