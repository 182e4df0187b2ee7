/**
 * Prints the loops of a function, and changes nothing.
 *
 *   Loop at depth 1 containing: %test<header><exiting>,%body<latch>
 */
import { LoopForest, type Loop } from '../../core/analysis/loops';
import { mayTouchMemory } from '../../core/ir/effects';
import type { Instruction } from '../../core/ir/instruction';
import { ValueLabels } from '../../core/syntax/value-labels';
import { definePass } from '../pass';

export const printLoops = definePass({
  name: 'print<loops>',
  summary: 'Print the loops and how they nest',
  whenIdle: 'it only prints',
  isRequired: true,
  run(fn, cx) {
    const labels = new ValueLabels(fn.module);
    const lines = [`Loop info for function '${fn.name}':`];
    const pending = new LoopForest(fn).roots.map((loop) => ({ loop, depth: 1 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { loop, depth } = next;
      const title = `${isMarkedParallel(loop) ? 'Parallel ' : ''}Loop at depth ${depth}`;
      lines.push(`${'    '.repeat(depth - 1)}${title} containing: ${listBlocks(loop, labels)}`);
      for (const child of loop.children.toReversed()) {
        pending.push({ loop: child, depth: depth + 1 });
      }
    }
    cx.print(`${lines.join('\n')}\n`);
  },
});

function listBlocks(loop: Loop, labels: ValueLabels): string {
  const latches = new Set(loop.latches);
  const entries = [...loop.blocks].map((block) => {
    const header = block === loop.header ? '<header>' : '';
    const latch = latches.has(block) ? '<latch>' : '';
    return `${labels.of(block)}${header}${latch}${loop.isExiting(block) ? '<exiting>' : ''}`;
  });
  return entries.join(',');
}

/** Whether its metadata says of every access that it does not depend on other iterations. */
function isMarkedParallel(loop: Loop): boolean {
  const { properties } = loop;
  if (!properties) return false;
  const groups = loop.property('llvm.loop.parallel_accesses')?.operands ?? [];
  const isMarked = (inst: Instruction): boolean => {
    const own = inst.metadata('llvm.access.group');
    if (own && [own, ...own.operands].some((group) => groups.includes(group))) return true;
    return inst.metadata('llvm.mem.parallel_loop_access')?.operands.includes(properties) ?? false;
  };
  return [...loop.blocks].every((b) => b.instructions.filter(mayTouchMemory).every(isMarked));
}
