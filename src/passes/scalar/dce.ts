/**
 * Deletes instructions whose result is unused and whose execution cannot be observed.
 *
 *   %t = mul i32 %a, 3
 *   %u = add i32 %t, 1
 *   ret i32 %a            =>   ret i32 %a
 *
 * It only counts uses, so values that use each other round a loop survive. `adce` finds those.
 */
import { mayThrow, mayWriteMemory } from '../../core/ir/effects';
import { Flag } from '../../core/ir/flags';
import type { Instruction } from '../../core/ir/instruction';
import { VOID } from '../../core/ir/types';
import { isTriviallyDead } from '../../core/transform/dead-code';
import { eraseUnused } from '../shared/erase-unused';
import { definePass } from '../pass';
import { why } from '../reason';

export const dce = definePass({
  name: 'dce',
  summary: 'Delete unused instructions',
  whenIdle: 'every instruction is used, or has an effect',
  run(fn, cx) {
    eraseUnused(fn.instructions.filter(isTriviallyDead), cx);
    for (const inst of fn.instructions) {
      if (inst.hasUses || inst.type === VOID || inst.isTerminator || inst.info.pad) continue;
      cx.missed(why`${inst} is never used, but stays because ${effectOf(inst)}`);
    }
  },
});

function effectOf(inst: Instruction): string {
  if (inst.has(Flag.volatile)) return 'it is volatile';
  if (inst.opcode === 'load') return 'it orders other accesses to memory';
  if (mayWriteMemory(inst)) return 'it may write to memory';
  return mayThrow(inst) ? 'it may throw an exception' : 'it may never return';
}
