// Multiplication by a power of two becomes a shift
//
//   %r = mul nuw i32 %x, 8    =>    %r = shl nuw i32 %x, 3
import { bitLength, Builder, definePass, Flag, integerOfType, isPowerOfTwo } from 'irlab/pass';
import { match, replaceAndErase, scalarWidth, why } from 'irlab/pass';

export default definePass({
  name: 'multiply-to-shift',
  summary: 'Turn multiplications by powers of two into shifts',
  whenIdle: 'nothing is multiplied by a power of two',
  run(fn, cx) {
    for (const inst of fn.instructions) {
      const parts = match(inst, 'x * C');
      if (!parts) continue;
      if (!isPowerOfTwo(parts.C)) {
        cx.missed(why`${inst} stays: ${parts.C} is no power of two`);
        continue;
      }
      const places = bitLength(parts.C) - 1;
      // As a signed number the top bit is negative, so nsw
      // promises something else there than it would on a shift.
      const isTopBit = places === scalarWidth(inst.type) - 1;
      const flags = inst.flags & (isTopBit ? Flag.nuw : Flag.nuw | Flag.nsw);
      cx.rewrite(why`${inst} multiplies by 2 to the ${places}`, () => {
        const amount = integerOfType(inst.type, places);
        const shift = new Builder(inst).binary('shl', parts.x, amount, 'shifted', flags);
        replaceAndErase(inst, shift);
      });
    }
  },
});
