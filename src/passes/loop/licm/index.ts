/**
 * Loop-invariant code motion: does once, outside a loop, what need not be done in each iteration.
 *
 *   pre:                                  pre:  %k = mul i32 %a, %b
 *   loop: %k = mul i32 %a, %b       =>    loop: %s = add i32 %i, %k
 *         %s = add i32 %i, %k
 *
 * It sinks what only the code after the loop needs, hoists what is the same in every iteration,
 * and keeps in a register a variable that the loop loads and stores. Inner loops go first, so an
 * instruction can climb out of a whole nest.
 */
import { closeLoops } from '../lcssa';
import { defineLoopPass } from '../../pass';
import { why } from '../../reason';
import { hoistInvariants } from './hoist';
import { LoopMemory } from './memory';
import { promoteVariables } from './promote';
import type { Options } from './site';
import { sinkResults } from './sink';

export const licm = defineLoopPass<Options>({
  name: 'licm',
  summary: 'Move work that does not change out of loops',
  whenIdle: 'no loop does anything that could be done outside it',
  options: {
    speculate: {
      default: true,
      parameter: 'allowspeculation',
      summary: 'Hoist harmless instructions even if the loop might not have run them',
    },
    neverPromote: {
      default: false,
      flag: 'disable-licm-promotion',
      summary: 'Leave the variables of a loop in memory',
    },
  },
  run(loop, cx) {
    if (loop.property('llvm.licm.disable')) {
      cx.missed(why`The loop at ${loop.header} was skipped: its metadata turns licm off`);
      return;
    }
    const { forest } = cx;
    const { preheader, hasDedicatedExits } = loop;
    const memory = new LoopMemory(loop);
    if (hasDedicatedExits) sinkResults(loop, forest, memory, cx);
    if (!preheader) return;
    const site = { loop, forest, preheader, memory, cx };
    hoistInvariants(site);
    if (!hasDedicatedExits || cx.options.neverPromote) return;
    if (promoteVariables(site)) closeLoops([loop], forest, cx);
  },
});
