/** The uses that come after a branch or an assumption, and so may rely on what it establishes. */
import type { Edge } from '../analysis/address-translation';
import { dominatorTree } from '../analysis/dominators';
import { intrinsicOf, type Instruction } from '../ir/instruction';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';

/** An edge must be the only one between its two blocks. */
export function usesAfter(value: Value, place: Edge | Instruction): Use[] {
  const tree = dominatorTree('from' in place ? place.from.fn : place.fn);
  const isOnlyWayIn = 'from' in place && tree.edgeDominates(place.from, place.to, place.to);
  return value.uses.filter((use) => {
    const { user, index } = use;
    if (user.kind !== 'instruction' || intrinsicOf(user) === 'llvm.fake.use') return false;
    if (!('from' in place)) return tree.dominatesUse(place, use);
    const block = user.opcode === 'phi' ? user.incomingBlocks[index] : user.block;
    if (user.opcode === 'phi' && block === place.from && user.block === place.to) return true;
    return isOnlyWayIn && tree.dominates(place.to, block);
  });
}
