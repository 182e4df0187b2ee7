/** The uses that come after a branch or an assumption, and so may rely on what it establishes. */
import type { Edge } from '../analysis/address-translation';
import { dominatorTree } from '../analysis/dominators';
import type { BasicBlock } from '../ir/block';
import { intrinsicOf, type Instruction } from '../ir/instruction';
import { positionsOfKey } from '../ir/key-positions';
import { hasMoreUsesThan, inListOrder, type Use } from '../ir/use';
import type { Value } from '../ir/values';

/** An edge must be the only one between its two blocks. */
export function usesAfter(value: Value, place: Edge | Instruction): Use[] {
  const tree = dominatorTree('from' in place ? place.from.fn : place.fn);
  const isOnlyWayIn = 'from' in place && tree.edgeDominates(place.from, place.to, place.to);
  // An edge dominates code that never runs, too, but nothing is lost by leaving that alone.
  const nearby = 'from' in place ? usesNear(value, place, isOnlyWayIn) : undefined;
  return (nearby ?? value.uses).filter((use) => {
    const { user, index } = use;
    if (user.kind !== 'instruction' || intrinsicOf(user) === 'llvm.fake.use') return false;
    if (!('from' in place)) return tree.dominatesUse(place, use);
    const block = user.opcode === 'phi' ? user.incomingBlocks[index] : user.block;
    if (user.opcode === 'phi' && block === place.from && user.block === place.to) return true;
    return isOnlyWayIn && tree.dominates(place.to, block);
  });
}

const FEW_USES = 32;
const MAX_INSTRUCTIONS = 256;

/**
 * A switch's condition may have as many uses as the switch has cases. Then it is quicker to read
 * the little code that one edge leads to. Gives nothing if there are few uses, or much code.
 */
function usesNear(value: Value, { from, to }: Edge, isOnlyWayIn: boolean): Use[] | undefined {
  if (!hasMoreUsesThan(value, FEW_USES)) return undefined;

  const tree = dominatorTree(from.fn);
  const uses = new Set<Use>();
  const readEdge = (source: BasicBlock, target: BasicBlock): void => {
    for (const phi of target.phis) {
      for (const index of positionsOfKey(phi.keys, source)) uses.add(phi.operandUses[index]);
    }
  };
  readEdge(from, to);
  const blocks = new Set(isOnlyWayIn ? [to] : []);
  let count = 0;
  for (const block of blocks) {
    for (let inst: Instruction | undefined = block.firstNonPhi; inst; inst = inst.next) {
      if (++count > MAX_INSTRUCTIONS) return undefined;
      for (const use of inst.operandUses) uses.add(use);
    }
    for (const next of block.successors) {
      readEdge(block, next);
      if (tree.dominates(to, next)) blocks.add(next);
    }
  }
  return inListOrder([...uses].filter((use) => use.value === value));
}
