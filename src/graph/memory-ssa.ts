/** The control-flow graph with MemorySSA beside its loads, stores and calls. */
import { annotateMemory } from '../core/analysis/memory-ssa/annotations';
import type { IRFunction } from '../core/ir/function';
import { controlFlowGraph } from './control-flow';
import type { Draft } from './draft';
import type { Printed } from './printed';

/** A block's tag is its MemoryPhi. */
export function memorySSAGraph(fn: IRFunction, printed: Printed): Draft {
  const annotations = annotateMemory(fn, (block) => printed.labels.of(block), true);
  // A long line may wrap only at a space.
  const tags = new Map(
    [...annotations].map(([{ id }, text]) => [id, text.replaceAll('},{', '}, {')]),
  );
  return { ...controlFlowGraph(fn, printed), tags };
}
