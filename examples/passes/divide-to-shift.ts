// Find the bug: division becomes a shift
//
//   %r = udiv i32 %x, 8    =>    %r = lshr i32 %x, 3
//   %r = sdiv i32 %x, 8    =>    %r = ashr i32 %x, 3
//
// It is right for the sample input. The Fuzz tab finds another.
import { bitLength, Builder, definePass, integerOfType, isPowerOfTwo, match } from 'irlab/pass';
import { replaceAndErase, why } from 'irlab/pass';

export default definePass({
  name: 'divide-to-shift',
  summary: 'Turn divisions by powers of two into shifts',
  whenIdle: 'nothing is divided by a power of two',
  run(fn, cx) {
    for (const inst of fn.instructions) {
      const parts = match(inst, 'x /u C') ?? match(inst, 'x /s C');
      if (!parts || !isPowerOfTwo(parts.C)) continue;
      const opcode = inst.opcode === 'udiv' ? 'lshr' : 'ashr';
      const places = bitLength(parts.C) - 1;
      cx.rewrite(why`${inst} divides by 2 to the ${places}`, () => {
        const amount = integerOfType(inst.type, places);
        const shift = new Builder(inst).binary(opcode, parts.x, amount, 'shifted');
        replaceAndErase(inst, shift);
      });
    }
  },
});
