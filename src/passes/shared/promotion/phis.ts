/** The general case, in the two steps of Cytron and others (1991): place phis, then rename. */
import type { BasicBlock } from '../../../core/ir/block';
import { poison, undef } from '../../../core/ir/constants';
import { setDebugLocation, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import type { Alloca, Phi, Store } from '../../../core/ir/instruction';
import { canHaveFastMath } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { mergedLocation } from '../../../core/transform/debug-info';
import { addPhi } from '../../../core/transform/phis';
import { forwardToLoad, loadsOf, storesOf } from './accesses';
import { byPlace, storesWithinBlocks } from './shortcuts';
import { describeVariables, eraseSlot } from './variables';
import type { Walk } from './walk';

/**
 * The blocks where different stores meet, and from where a load may still see the result. They are
 * in the order that the text first mentions them, which is how LLVM numbers the phis.
 */
export function blocksNeedingPhis(alloca: Alloca, walk: Walk): BasicBlock[] {
  const loads = loadsOf(alloca);
  const { above, last } = storesWithinBlocks([...loads, ...storesOf(alloca)]);
  const joins = walk.frontiers.iterated(last.keys());
  if (joins.size === 0) return [];
  const lastDefining = walk.lastOnPath(
    new Map([...joins, ...last.keys()].map((block) => [block, block])),
  );

  // Following each load back to its phi, and that to the phis before it, skips the blocks between.
  const needed = new Set<BasicBlock>();
  const needAtEnd = (block: BasicBlock | undefined): void => {
    const defining = lastDefining(block);
    if (defining && !last.has(defining)) needed.add(defining);
  };
  for (const load of loads) {
    if (above.has(load)) continue;
    if (joins.has(load.block)) needed.add(load.block);
    else needAtEnd(walk.parents.get(load.block));
  }
  for (const block of needed) for (const source of block.predecessors) needAtEnd(source);
  return [...needed].sort((a, b) => a.id - b.id);
}

/** The phis are unused, and all their values are poison, until {@link rename} fills them in. */
export function placePhis(alloca: Alloca, blocks: readonly BasicBlock[], walk: Walk): Phi[] {
  const type = alloca.details.elementType;
  const ignoresZeroSign = alloca.fn.attributes.fn.string('no-signed-zeros-fp-math') === 'true';
  const flags = ignoresZeroSign && canHaveFastMath(type) ? Flag.nsz : 0;
  return blocks.map((block, version) => {
    const incoming = block.predecessors
      .sort((a, b) => walk.timeOfEdge(a, block) - walk.timeOfEdge(b, block))
      .map((from) => ({ value: poison(type), block: from }));
    return addPhi(block, type, incoming, `${alloca.name}.${version}`, flags);
  });
}

/** Gives each load and each phi entry the definition that reaches it, and erases the slot. */
export function rename(alloca: Alloca, phis: readonly Phi[], walk: Walk): void {
  const canRun = ({ block }: { block: BasicBlock }): boolean => walk.arrivals.has(block);
  const loads = loadsOf(alloca).filter(canRun).sort(byPlace);
  const stores = storesOf(alloca).filter(canRun);
  const { above, last } = storesWithinBlocks([...loads, ...stores]);
  const phiIn = new Map(phis.map((phi) => [phi.block, phi]));
  const definitionAtEnd = walk.lastOnPath(new Map<BasicBlock, Store | Phi>([...phiIn, ...last]));
  const valueOf = (definition: Store | Phi | undefined): Value => {
    if (definition?.opcode === 'store') return definition.value;
    return definition ?? undef(alloca.details.elementType);
  };

  // The edits are made in the order of the walk, which gives the new uses LLVM's order.
  const edits: { time: number; make: () => void }[] = [];
  for (const phi of phis) {
    phi.incoming.filter(canRun).forEach(({ block }, index) => {
      const make = (): void => setOperand(phi, index, valueOf(definitionAtEnd(block)));
      edits.push({ time: walk.timeOfEdge(block, phi.block), make });
    });
  }
  for (const load of loads) {
    const { block } = load;
    const reaching =
      above.get(load) ?? phiIn.get(block) ?? definitionAtEnd(walk.parents.get(block));
    const make = (): void => forwardToLoad(load, valueOf(reaching));
    edits.push({ time: walk.arrivals.get(block) ?? 0, make });
  }
  for (const { make } of edits.sort((a, b) => a.time - b.time)) make();

  if (stores.some((store) => store.debugLocation)) {
    const storeAtEnd = walk.lastOnPath(last);
    for (const phi of phis) {
      const location = phi.incoming
        .filter(canRun)
        .map(({ block }) => storeAtEnd(block)?.debugLocation)
        .reduce((a, b) => mergedLocation(alloca.fn.module, a, b));
      setDebugLocation(phi, location);
    }
  }
  describeVariables(alloca, phis);
  eraseSlot(alloca, stores);
}
