// Find the bug: two additions become one
//
//   %t = add i32 %x, 3
//   %r = add i32 %t, 4    =>    %r = add i32 %x, 7
//
// It is right for the sample input. The Fuzz tab finds another.
import { Builder, definePass, eraseDeadChains, Flag, integerOfType, match } from 'irlab/pass';
import { replaceAndErase, reversePostorder, why } from 'irlab/pass';

export default definePass({
  name: 'join-additions',
  summary: 'Add two constants at once',
  whenIdle: 'no constant is added to the sum of another',
  run(fn, cx) {
    for (const block of reversePostorder(fn)) {
      for (const inst of block.instructions) {
        const parts = match(inst, '(x + C) + D');
        if (!parts) continue;
        const total = integerOfType(inst.type, parts.C + parts.D);
        const flags = inst.flags & Flag.nsw;
        cx.rewrite(why`${inst} adds ${total} to ${parts.x} in two steps`, () => {
          const { operands } = inst;
          const sum = new Builder(inst).binary('add', parts.x, total, 'sum', flags);
          replaceAndErase(inst, sum);
          eraseDeadChains(operands);
        });
      }
    }
  },
});
