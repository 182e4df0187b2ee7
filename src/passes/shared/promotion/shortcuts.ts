/** Two common kinds of slot that need no phi. Each function says whether the slot is gone. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { isNeverPoison } from '../../../core/analysis/poison';
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { undef } from '../../../core/ir/constants';
import type { Alloca, Instruction, Load, Store } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { forwardToLoad, loadsOf, storesOf } from './accesses';
import { describeReaders, eraseSlot } from './variables';

/** A slot that is written once, like most parameters. */
export function promoteSingleStore(alloca: Alloca, cx: PassContext<unknown>): boolean {
  const stores = storesOf(alloca);
  if (stores.length !== 1) return false;
  const [store] = stores;
  const tree = dominatorTree(alloca.fn);
  const follows = (load: Load): boolean =>
    load.block === store.block ? comesBefore(store, load) : tree.dominates(store.block, load.block);
  const loads = loadsOf(alloca);
  const following = loads.filter(follows);
  // A load before the store may give any value but poison, so this one will do if it exists there.
  const servesAll =
    following.length < loads.length && !isInstruction(store.value) && isNeverPoison(store.value);
  const served = servesAll ? loads : following;
  const isDone = served.length === loads.length;
  if (!isDone && served.length === 0) return false;

  let reason = why`Replaced ${served} by ${store.value}:
    the only store to ${alloca} always comes first`;
  if (isDone) reason = why`${alloca} is stored to once, so each load of it is ${store.value}`;
  if (loads.length === 0) reason = why`Deleted ${alloca}, which is written but never read`;
  cx.rewrite(reason, () => {
    for (const load of served) forwardToLoad(load, store.value);
    if (!isDone) return;
    describeReaders(alloca, store);
    eraseSlot(alloca, stores);
  });
  return isDone;
}

/** The store above each load in its own block, and the last store of each block. */
export function storesWithinBlocks(accesses: readonly (Load | Store)[]): {
  above: Map<Load, Store>;
  last: Map<BasicBlock, Store>;
} {
  const above = new Map<Load, Store>();
  const last = new Map<BasicBlock, Store>();
  for (const access of accesses.toSorted(byPlace)) {
    const store = last.get(access.block);
    if (access.opcode === 'store') last.set(access.block, access);
    else if (store) above.set(access, store);
  }
  return { above, last };
}

/** Groups instructions by block, and orders each group from top to bottom. */
export function byPlace(a: Instruction, b: Instruction): number {
  if (a.block !== b.block) return a.block.id - b.block.id;
  return comesBefore(a, b) ? -1 : 1;
}

/** A slot that is used in one block, like most temporaries. */
export function promoteSingleBlock(alloca: Alloca, cx: PassContext<unknown>): boolean {
  const [loads, stores] = [loadsOf(alloca), storesOf(alloca)];
  const accesses = [...loads, ...stores];
  const [{ block }] = accesses;
  if (accesses.some((access) => access.block !== block)) return false;
  const { above } = storesWithinBlocks(accesses);
  // A load above every store may see the last of them, if the block is in a loop.
  if (stores.length > 0 && above.size < loads.length) return false;

  const reason =
    stores.length === 0
      ? why`${alloca} is never written, so each load of it is undef`
      : why`${alloca} is used only in ${block}, so each load is the value stored last above it`;
  cx.rewrite(reason, () => {
    for (const load of loads) forwardToLoad(load, above.get(load)?.value ?? undef(load.type));
    eraseSlot(alloca, stores);
  });
  return true;
}
