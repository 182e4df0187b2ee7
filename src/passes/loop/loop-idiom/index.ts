/**
 * Recognizes loops that do the work of one call or instruction.
 *
 *   for (i = 0; i < n; i++) a[i] = 0;      =>   memset(a, 0, 4 * n)
 *   for (i = 0; i < n; i++) a[i] = b[i];   =>   memcpy(a, b, 4 * n)
 *   while (*p) p++;                        =>   p += strlen(p)
 *
 * The loop itself stays. If nothing is left in it, `loop-deletion` removes it.
 */
import { withEvolution, type ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { neverLeavesAbnormally } from '../../../core/analysis/scalar-evolution/loop-facts';
import type { Loop } from '../../../core/analysis/loops';
import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import type { BasicBlock } from '../../../core/ir/block';
import type { Instruction } from '../../../core/ir/instruction';
import { isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import { defineLoopPass, type LoopContext } from '../../pass';
import { why } from '../../reason';
import { instructionsOf } from '../shared/body';
import { countBitsAtOnce } from './bit-counts';
import { replaceCopies, replaceCopyCalls } from './copies';
import { replaceFillCalls, replaceFills } from './fills';
import { measureStringAtOnce } from './string-length';

/** Inside these the loop is the definition, and must not become a call of itself. */
const DEFINITIONS = ['memset', 'memcpy', 'memmove', 'strlen', 'wcslen'];

export const loopIdiom = defineLoopPass({
  name: 'loop-idiom',
  className: 'LoopIdiomRecognizePass',
  summary: 'Replace loops by memset, memcpy, strlen and bit counts',
  whenIdle: 'no loop fills or copies memory, measures a string or counts bits',
  run(loop, cx) {
    const { header, preheader } = loop;
    if (!preheader || DEFINITIONS.includes(header.fn.name)) return;
    if (loop.blocks.size > 1 && !instructionsOf(loop).some(isWrite)) return;
    withEvolution(header.fn, cx.forest, (se) => {
      const count = se.countsOf(loop).exact;
      if (count) replaceSweeps(se, loop, preheader, count, cx);
      else if (loop.blocks.size === 1 && !countBitsAtOnce(loop, preheader, cx))
        measureStringAtOnce(se, loop, preheader, cx);
    });
  },
});

function isWrite(inst: Instruction): boolean {
  return inst.opcode === 'store' || isMemoryIntrinsic(inst);
}

function replaceSweeps(
  se: ScalarEvolution,
  loop: Loop,
  preheader: BasicBlock,
  count: Expression,
  cx: LoopContext<object>,
): void {
  if (count.constant === 0n) return;
  if (!neverLeavesAbnormally(loop)) {
    cx.missed(
      why`The stores of the loop at ${loop.header} stay: a call in it may end the loop early`,
    );
    return;
  }
  const { exits } = loop;
  const site = { se, loop, preheader, count, cx };
  for (const block of [...loop.blocks]) {
    // Only what runs in every iteration, the last included, leaves no gap.
    if (
      cx.forest.loopOf(block) !== loop ||
      !exits.every((exit) => se.dominators.dominates(block, exit))
    )
      continue;
    replaceFills(site, block);
    replaceCopies(site, block);
    replaceCopyCalls(site, block);
    replaceFillCalls(site, block);
  }
}
