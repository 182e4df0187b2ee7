/** The edges of a machine function, seen from their far ends, and its dominator tree. */
import { DominanceTree } from '../core/analysis/dominance';
import { addTo } from '../core/support/lists';
import type { MachineBlock, MachineFunction } from './function';

export function predecessorsIn(fn: MachineFunction): (block: MachineBlock) => MachineBlock[] {
  const predecessors = new Map<MachineBlock, MachineBlock[]>();
  for (const from of fn.blocks) {
    for (const { block } of from.successors) addTo(predecessors, block, from);
  }
  return (block) => predecessors.get(block) ?? [];
}

/** The function must have a body. */
export function dominatorsOf(fn: MachineFunction): DominanceTree<MachineBlock> {
  return new DominanceTree<MachineBlock>({
    root: fn.blocks[0],
    successors: (block) => block.successors.map((successor) => successor.block),
    predecessors: predecessorsIn(fn),
  });
}
