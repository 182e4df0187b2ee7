/** `(a + b) + c` becomes `(a + c) + b` or `(b + c) + a`, and likewise for `mul`. */
import { Builder } from '../../../core/ir/builder';
import { createBinary } from '../../../core/ir/create';
import { takeName } from '../../../core/ir/edit';
import { is, type Instruction, type InstructionOf } from '../../../core/ir/instruction';
import { why } from '../../reason';
import { explainReuse, type Available, type Regrouping } from './available';

export function regroupArithmetic(
  inst: InstructionOf<'add' | 'mul'>,
  available: Available,
): Regrouping | undefined {
  const { evolution, cx } = available;
  const { opcode } = inst;
  if (evolution.of(inst).constant === 0n) return undefined;

  for (const [inner, outer] of [inst.operands, inst.operands.toReversed()]) {
    if (!is(inner, opcode)) continue;
    for (const [paired, rest] of [inner.operands, inner.operands.toReversed()]) {
      // That would only find `inner` again.
      if (evolution.of(rest) === evolution.of(outer)) continue;
      const wanted = evolution[opcode]([evolution.of(paired), evolution.of(outer)]);
      if (!inner.hasOneUse) {
        if (available.has(wanted)) {
          cx.missed(
            why`${inst} was not regrouped: ${inner} has other uses, so nothing would be saved`,
          );
        }
        continue;
      }
      const reuse = available.find(wanted, inst);
      if (!reuse) continue;
      const build = (): Instruction => {
        const result = new Builder(inst).add(createBinary(opcode, reuse.earlier, rest));
        takeName(result, inst);
        return result;
      };
      return { reuse, build, reason: explainReuse(inst, reuse, rest) };
    }
  }
  return undefined;
}
