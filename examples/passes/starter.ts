// Starter: x + 0 is x
//
// Change anything, and the diff follows.
// To go on from here, try 'x * 1' or 'x | x'.
import { definePass, match, replaceAndErase, why } from 'irlab/pass';

export default definePass({
  name: 'my-pass',
  summary: 'Delete additions of zero',
  run(fn, cx) {
    for (const inst of fn.instructions) {
      const parts = match(inst, 'x + 0');
      // Unreachable code may use itself.
      if (!parts || parts.x === inst) continue;
      console.log('found', inst);
      cx.rewrite(why`${inst} adds 0 to ${parts.x}`, () => {
        replaceAndErase(inst, parts.x);
      });
    }
  },
});
