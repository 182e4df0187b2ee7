/** A branch on a constant stays, but what lies on its other side no longer counts. */
import { everyPredecessor } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { BasicBlock } from '../../../core/ir/block';
import { poison } from '../../../core/ir/constants';
import { canSplitEdge, isCriticalEdge } from '../../../core/transform/critical-edges';
import { setIncomingValue } from '../../../core/transform/phis';
import { why } from '../../reason';
import type { State } from './state';

export function ignoreEdge(from: BasicBlock, to: BasicBlock, state: State): void {
  const { cx, deadBlocks } = state;
  if (deadBlocks.has(to)) return;
  const ownBlock = (source: BasicBlock, target: BasicBlock): BasicBlock =>
    cx.rewrite(
      why`The edge from ${source} to ${target} is never taken: it gets a block of its own`,
      () => state.splitEdge(source, target),
    );
  const roots = [to.singlePredecessor ? to : ownBlock(from, to)];
  const tree = dominatorTree(from.fn);
  const frontier = new Set<BasicBlock>();
  for (let root = roots.pop(); root; root = roots.pop()) {
    if (deadBlocks.has(root)) continue;
    const region = new Set([root]);
    for (const block of region) {
      deadBlocks.add(block);
      for (const child of tree.childrenByAge(block)) region.add(child);
    }
    for (const next of [...region].flatMap((block) => block.successors)) {
      if (everyPredecessor(next, (source) => deadBlocks.has(source))) roots.push(next);
      else frontier.add(next);
    }
  }

  for (const block of frontier) {
    if (deadBlocks.has(block)) continue;
    const deadSources = (): BasicBlock[] =>
      block.predecessors.filter((source) => deadBlocks.has(source));
    for (const source of deadSources()) {
      if (
        source.successors.includes(block) &&
        isCriticalEdge(source, block) &&
        canSplitEdge(source, block)
      ) {
        deadBlocks.add(ownBlock(source, block));
      }
    }
    for (const source of deadSources()) {
      const phis = block.phis.filter((phi) => phi.valueFrom(source) !== poison(phi.type));
      if (phis.length === 0) continue;
      cx.rewrite(why`${source} never runs, so what it gives to ${phis} does not matter`, () => {
        for (const phi of phis) setIncomingValue(phi, source, poison(phi.type));
      });
    }
  }
}
