/** The blocks just before and just after a loop. */
import { everyPredecessor } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { moveBlock } from '../../../core/ir/edit';
import { inListOrder, type Use } from '../../../core/ir/use';
import { addTo } from '../../../core/support/lists';
import { canGatherEdges, gatherEdges } from '../../../core/transform/loop-edges';
import { blockOfUse } from '../../../core/transform/ssa-updater';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

export function addPreheader(loop: Loop, forest: LoopForest, cx: PassContext<unknown>): void {
  if (loop.preheader) return;
  const { header, entrances } = loop;
  if (header.isPad || !canGatherEdges(header, entrances)) {
    cx.missed(why`The loop at ${header} gets no preheader: ${obstacleAt(header)}`);
    return;
  }
  const reason = why`The loop at ${header} got a preheader: a block that runs once, just before it`;
  cx.rewrite(reason, () => {
    placeAfterSource(gatherEdges(forest, header, entrances, '.preheader'), entrances, loop);
  });
}

/** Lays a new block out below one that jumps to it, and if possible just above the loop. */
export function placeAfterSource(
  block: BasicBlock,
  sources: readonly BasicBlock[],
  loop: Loop,
): void {
  if (sources.some((source) => source.next === block)) return;
  const source = sources.find(({ next }) => next && loop.has(next)) ?? sources[0];
  moveBlock(block, source.next);
}

/** With `keepClosed`, a loop in loop-closed form stays so. */
export function dedicateExits(
  loop: Loop,
  forest: LoopForest,
  cx: PassContext<unknown>,
  keepClosed = false,
): void {
  for (const [exit, edges] of edgesByExit(loop)) {
    if (everyPredecessor(exit, (source) => loop.has(source))) continue;
    // These are the exit's predecessors, without a look at those that other loops give it.
    const inside = inListOrder(edges).map(blockOfUse);
    if (!canGatherEdges(exit, inside)) {
      cx.missed(why`The loop at ${loop.header} goes on sharing ${exit}: ${obstacleAt(exit)}`);
      continue;
    }
    const reason = why`The loop at ${loop.header} got an exit of its own,
      because ${exit} is also reached from elsewhere`;
    cx.rewrite(reason, () => gatherEdges(forest, exit, inside, '.loopexit', keepClosed));
  }
}

function edgesByExit(loop: Loop): Map<BasicBlock, Use[]> {
  const edges = new Map<BasicBlock, Use[]>();
  for (const { terminator } of loop.blocks) {
    for (const edge of terminator.successorUses) {
      if (edge.value.kind === 'block' && !loop.has(edge.value)) addTo(edges, edge.value, edge);
    }
  }
  return edges;
}

function obstacleAt(block: BasicBlock): string {
  return block.isPad
    ? 'no block can go in front of this exception pad'
    : 'an indirectbr leads there, and cannot be pointed elsewhere';
}
