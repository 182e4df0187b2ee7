/** Insertions and deletions of edges, in which those that undo each other cancel. */
import type { BasicBlock } from '../../ir/block';

export interface EdgeUpdate {
  readonly from: BasicBlock;
  readonly to: BasicBlock;
  /** How many such edges there now are, less how many there were. */
  readonly count: number;
}

export class EdgeBatch {
  private readonly counts = new Map<BasicBlock, Map<BasicBlock, number>>();

  add(from: BasicBlock, to: BasicBlock, count: number): void {
    const targets = this.counts.get(from) ?? new Map<BasicBlock, number>();
    this.counts.set(from, targets.set(to, (targets.get(to) ?? 0) + count));
  }

  get updates(): EdgeUpdate[] {
    const updates: EdgeUpdate[] = [];
    for (const [from, targets] of this.counts) {
      for (const [to, count] of targets) if (count !== 0) updates.push({ from, to, count });
    }
    return updates;
  }
}
