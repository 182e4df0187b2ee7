// Find the bug: a min or max with a constant moves outward
//
//   smax(smax(%x, 10), %y)    =>    smax(smax(%x, %y), 10)
//
// It is right for the sample input. The Fuzz tab finds another.
import { Builder, declareIntrinsic, definePass, eraseDeadChains, integerOfType } from 'irlab/pass';
import { match, replaceAndErase, reversePostorder, why } from 'irlab/pass';
import type { Instruction, PassContext } from 'irlab/pass';

export default definePass({
  name: 'bounds-outward',
  summary: 'Move constants to the end of a chain of min or max',
  whenIdle: 'no chain of min or max has a constant inside it',
  run(fn, cx) {
    for (let changed = true; changed;) {
      const all = reversePostorder(fn).flatMap((block) => block.instructions);
      changed = all.some((inst) => moveOutward(inst, cx));
    }
  },
});

function moveOutward(inst: Instruction, cx: PassContext<object>): boolean {
  for (const kind of ['smin', 'smax', 'umin', 'umax']) {
    const parts = match(inst, `${kind}(${kind}(x, C), y)`);
    if (!parts) continue;
    const bound = integerOfType(inst.type, parts.C);
    cx.rewrite(why`${bound} moves outside the ${kind} with ${parts.y}`, () => {
      const { operands } = inst;
      const callee = declareIntrinsic(inst.fn.module, `llvm.${kind}`, [inst.type]);
      const builder = new Builder(inst);
      const inner = builder.call(callee, [parts.x, parts.y], 'inner');
      replaceAndErase(inst, builder.call(callee, [inner, bound], 'outer'));
      eraseDeadChains(operands);
    });
    return true;
  }
  return false;
}
