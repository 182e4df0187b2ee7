/** Prints a function with its MemorySSA in comments, as LLVM does. */
import { annotateMemory } from '../../core/analysis/memory-ssa/annotations';
import type { BasicBlock } from '../../core/ir/block';
import { textOfBytes } from '../../core/support/bytes';
import { writerForFunction } from '../../core/syntax/print-module';
import { writeFunction } from '../../core/syntax/print/function';
import { definePass } from '../pass';

export const printMemorySSA = definePass<{ optimizesUses: boolean }>({
  name: 'print<memoryssa>',
  className: 'MemorySSAPrinterPass',
  summary: 'Print which write each access to memory may see',
  whenIdle: 'it only prints',
  isRequired: true,
  options: {
    optimizesUses: {
      default: true,
      parameter: 'ensure-optimized-uses',
      printed: 'never',
      summary: 'Link each read to the nearest write that may touch what it reads',
    },
  },
  run(fn, cx) {
    const writer = writerForFunction(fn);
    const nameOf = (block: BasicBlock): string => textOfBytes(block.name) || writer.value(block);
    const annotations = annotateMemory(fn, nameOf, cx.options.optimizesUses);
    const byId = new Map([...annotations].map(([{ id }, text]) => [id, `; ${text}`]));
    const lines = [`MemorySSA for function: ${textOfBytes(fn.name)}`];
    writeFunction(writer, fn, (text, ownerId, role) => {
      const annotation = byId.get(ownerId);
      if (annotation && role === 'body') lines.push(annotation);
      lines.push(text);
      if (annotation && role === 'label') lines.push(annotation);
    });
    cx.print(`${lines.join('\n')}\n`);
  },
});
