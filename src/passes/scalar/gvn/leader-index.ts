/**
 * A computation that is repeated in a thousand arms has a thousand leaders, and hardly any of them
 * is available in a given block. This finds those that may be, without trying each.
 *
 * What a block dominates is a span of places in the dominator tree's preorder. A leader is filed
 * under the smallest aligned stretch of 2^n places that holds its span, and a place lies in just
 * one such stretch for each n.
 */
import type { DominanceTree } from '../../../core/analysis/dominance';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { BasicBlock } from '../../../core/ir/block';
import { addTo } from '../../../core/support/lists';

const LEVELS = 32;

/** For the leaders in blocks that have no span. */
const UNPLACED = -1;

function stretchAround(place: number, level: number): number {
  return (place >> level) * LEVELS + level;
}

export class LeaderIndex<Leader extends { readonly block: BasicBlock }> {
  /** Positions in `leaders`, by stretch. */
  private readonly files = new Map<number, number[]>();
  private filedCount = 0;
  private highestLevel = 0;

  /** `leaders` may go on growing, and edges may be split after `tree` was made. */
  constructor(
    private readonly tree: DominanceTree<BasicBlock>,
    private readonly leaders: readonly Leader[],
  ) {}

  /** All whose block dominates this one, and a few others, from the oldest to the newest. */
  candidatesFor(block: BasicBlock): readonly Leader[] {
    const place = this.placeOf(block);
    if (place === undefined) return this.leaders;
    while (this.filedCount < this.leaders.length) this.file(this.filedCount++);
    const stretches = [UNPLACED];
    for (let level = 0; level <= this.highestLevel; level++) {
      stretches.push(stretchAround(place, level));
    }
    const positions = stretches.flatMap((stretch) => this.files.get(stretch) ?? []);
    return positions.sort((a, b) => a - b).map((position) => this.leaders[position]);
  }

  /** A block that is newer than the tree takes the place of its nearest older dominator. */
  private placeOf(block: BasicBlock): number | undefined {
    let anchor: BasicBlock | undefined = block;
    while (anchor && !this.tree.isReachable(anchor))
      anchor = dominatorTree(block.fn).parent(anchor);
    return anchor && this.tree.spanOf(anchor)?.[0];
  }

  private file(position: number): void {
    const span = this.tree.spanOf(this.leaders[position].block);
    const level = span ? LEVELS - Math.clz32(span[0] ^ span[1]) : 0;
    this.highestLevel = Math.max(this.highestLevel, level);
    const stretch = span ? stretchAround(span[0], level) : UNPLACED;
    addTo(this.files, stretch, position);
  }
}
