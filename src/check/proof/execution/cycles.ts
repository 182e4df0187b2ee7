/**
 * The order in which blocks are encoded: each after its predecessors, with every cycle as one item
 * that is gone through again for each turn. A cycle may have several entrances.
 */
import { cachedAnalysis } from '../../../core/analysis/manager';
import { searchBlocks } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { groupedBy } from '../../../core/support/lists';
import { notCovered } from '../no-proof';

export interface Cycle {
  readonly kind: 'cycle';
  readonly header: BasicBlock;
  /** With those of inner cycles. */
  readonly blocks: ReadonlySet<BasicBlock>;
  readonly items: Item[];
  /** The values that it makes and that are used after it. */
  readonly liveOut: readonly Instruction[];
  readonly hasExit: boolean;
}

export type Item = BasicBlock | Cycle;

const MAX_NESTING = 32;

export const itemsOf = cachedAnalysis('function', arrange);

function arrange(fn: IRFunction): Item[] {
  const { postorder, numbers, backEdges } = searchBlocks(fn);
  const order = postorder.toReversed();
  const ranks = new Map(order.map((block, rank) => [block, rank]));
  const isUnder = (block: BasicBlock, header: BasicBlock): boolean =>
    (numbers.get(block) ?? -1) >= (numbers.get(header) ?? 0) &&
    (ranks.get(block) ?? -1) >= (ranks.get(header) ?? 0);
  const latches = groupedBy(backEdges, ([, header]) => header);

  const top: Item[] = [];
  const around = new Map<BasicBlock, Cycle[]>();
  for (const block of order) {
    const edges = latches.get(block);
    if (edges) {
      const blocks = new Set([block, ...edges.map(([latch]) => latch)]);
      // The set grows while it is walked.
      for (const member of blocks) {
        if (member === block) continue;
        for (const source of member.predecessors) if (isUnder(source, block)) blocks.add(source);
      }
      const outer = around.get(block) ?? [];
      if (outer.length === MAX_NESTING) notCovered(`loops nested more than ${MAX_NESTING} deep`);
      const cycle = cycleOf(block, blocks);
      (outer.at(-1)?.items ?? top).push(cycle);
      const nest = [...outer, cycle];
      for (const member of blocks) around.set(member, nest);
    }
    (around.get(block)?.at(-1)?.items ?? top).push(block);
  }
  return top;
}

function cycleOf(header: BasicBlock, blocks: ReadonlySet<BasicBlock>): Cycle {
  const isUsedAfter = (inst: Instruction): boolean =>
    inst.uses.some(({ user, index }) => {
      if (user.kind !== 'instruction') return false;
      return !blocks.has(user.opcode === 'phi' ? user.incomingBlocks[index] : user.block);
    });
  const members = [...blocks];
  const liveOut = members.flatMap((block) => block.instructions.filter(isUsedAfter));
  const hasExit = members.some((block) => block.successors.some((next) => !blocks.has(next)));
  return { kind: 'cycle', header, blocks, items: [], liveOut, hasExit };
}
