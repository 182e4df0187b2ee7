// Arithmetic that was done before is reused
//
//   %a = add nsw i32 %x, %y
//   %b = add i32 %x, %y       =>    %a = add i32 %x, %y
import { definePass, dominatorTree, isBinary, isIdentical, keepCommonPromises } from 'irlab/pass';
import { replaceAndErase, why, type Instruction } from 'irlab/pass';

export default definePass({
  name: 'reuse-arithmetic',
  summary: 'Reuse the result of an equal, dominating instruction',
  whenIdle: 'no arithmetic is done twice on every path',
  run(fn, cx) {
    const dominators = dominatorTree(fn);
    const seen = new Map<string, Instruction[]>();
    // In this order, a block comes after all that dominate it.
    for (const block of dominators.preorder()) {
      for (const inst of block.instructions.filter(isBinary)) {
        const key = `${inst.opcode} ${inst.left.id} ${inst.right.id}`;
        const alike = seen.get(key) ?? [];
        const earlier = alike.find((other) => {
          return isIdentical(other, inst) && dominators.isAvailableAt(other, inst);
        });
        if (!earlier) {
          seen.set(key, [...alike, inst]);
          continue;
        }
        cx.rewrite(why`${inst} repeats ${earlier}`, () => {
          // It now stands for both, so it keeps nsw only if both had it.
          keepCommonPromises(earlier, inst, false);
          replaceAndErase(inst, earlier);
        });
      }
    }
  },
});
