/**
 * Sinks matching instructions from the ends of several blocks into their common successor.
 *
 *   a:    store i32 %x, ptr %p
 *         br label %join                  join: %x.sink = phi i32 [ %x, %a ], [ %y, %b ]
 *   b:    store i32 %y, ptr %p      =>          store i32 %x.sink, ptr %p
 *         br label %join
 *
 * Instructions match if they are *used* alike (`value-table.ts`). The predecessors are walked
 * upwards in step (`plans.ts`), the walk is cut where it pays best (`cost.ts`), and the
 * instructions below the cut move down one row at a time (`sink.ts`).
 */
import { reversePostorder } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { explainLoss, gainOf } from './cost';
import { findPlans } from './plans';
import { sink } from './sink';
import { ValueTable } from './value-table';

export const gvnSink = definePass({
  name: 'gvn-sink',
  summary: 'Sink matching instructions from predecessors into the block where they meet',
  whenIdle: 'no block has two predecessors that end alike',
  run(fn, cx) {
    const blocks = reversePostorder(fn);
    const ranks = new Map(blocks.map((block, rank) => [block, rank]));
    const table = new ValueTable(new Set(blocks));
    for (const join of blocks) sinkInto(join, ranks, table, cx);
  },
});

function sinkInto(
  join: BasicBlock,
  ranks: ReadonlyMap<BasicBlock, number>,
  table: ValueTable,
  cx: PassContext<object>,
): void {
  const { predecessors } = join;
  const isPlain = (block: BasicBlock): boolean =>
    ranks.has(block) && ['br', 'switch'].includes(block.terminator.opcode);
  if (predecessors.length < 2 || !predecessors.every(isPlain)) return;
  // A block that can also go elsewhere must keep its instructions for that other path.
  const sources = predecessors
    .filter((block) => block.singleSuccessor)
    .sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));

  const { plans, obstacle } = findPlans(join, sources, table, cx);
  if (plans.length === 0) {
    if (obstacle) cx.missed(why`Nothing was sunk into ${join}: ${obstacle}`);
    return;
  }
  const best = plans.reduce((leader, plan) => (gainOf(plan) > gainOf(leader) ? plan : leader));
  if (gainOf(best) <= 0) {
    cx.missed(why`Nothing was sunk into ${join}: ${explainLoss(best)}`);
    return;
  }
  sink(best, join, cx);
  table.forgetOrder();
}
