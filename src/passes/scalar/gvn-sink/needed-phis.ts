import type { BasicBlock } from '../../../core/ir/block';
import type { Incoming } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';

/**
 * The phis that the join would have if the instructions seen so far were sunk.
 * Equal ones count once.
 */
export class NeededPhis {
  private readonly phis = new Map<string, readonly Incoming[]>();
  /** How many entries, over all the phis, hold each value. */
  private readonly holders = new Map<Value, number>();

  constructor(join: BasicBlock) {
    for (const phi of join.phis) this.add(phi.incoming);
  }

  get count(): number {
    return this.phis.size;
  }

  holds(value: Value): boolean {
    return (this.holders.get(value) ?? 0) > 0;
  }

  has(entries: readonly Incoming[]): boolean {
    return this.phis.has(keyOf(entries));
  }

  add(entries: readonly Incoming[]): void {
    if (this.has(entries)) return;
    this.phis.set(keyOf(entries), entries);
    this.countHolders(entries, 1);
  }

  remove(entries: readonly Incoming[]): void {
    if (this.phis.delete(keyOf(entries))) this.countHolders(entries, -1);
  }

  /** Forgets the entries for all other blocks. */
  restrictTo(blocks: ReadonlySet<BasicBlock>): void {
    const all = [...this.phis.values()];
    this.phis.clear();
    this.holders.clear();
    for (const entries of all) this.add(entries.filter(({ block }) => blocks.has(block)));
  }

  private countHolders(entries: readonly Incoming[], change: number): void {
    for (const { value } of entries) {
      this.holders.set(value, (this.holders.get(value) ?? 0) + change);
    }
  }
}

function keyOf(entries: readonly Incoming[]): string {
  return entries
    .map(({ value, block }) => `${block.id}:${value.id}`)
    .sort()
    .join();
}
