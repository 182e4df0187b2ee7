/** Groups the two terms that most expressions share, for a later pass to compute them once. */
import type { BasicBlock } from '../../../core/ir/block';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { isAssociative } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { onlyUser } from './forms';
import type { Ranks } from './ranks';

const MAX_TERMS = 10;

function keyOf(opcode: string, a: Value, b: Value): string {
  return `${opcode} ${Math.min(a.id, b.id)} ${Math.max(a.id, b.id)}`;
}

/** None, if there are too many to pair up. */
function termsOf(root: BinaryInstruction): Value[] {
  const terms: Value[] = [];
  const waiting = root.operands;
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    if (terms.length + waiting.length >= MAX_TERMS) return [];
    if (is(value, root.opcode) && value.hasOneUse) waiting.push(value.left, value.right);
    else terms.push(value);
  }
  return terms;
}

export class PairCounts {
  private readonly counts = new Map<string, number>();

  constructor(blocks: readonly BasicBlock[]) {
    for (const block of blocks) {
      for (let inst = block.first; inst; inst = inst.next) {
        if (isAssociative(inst) && onlyUser(inst)?.opcode !== inst.opcode) this.countPairsIn(inst);
      }
    }
  }

  private countPairsIn(root: BinaryInstruction): void {
    const terms = termsOf(root);
    const keys = new Set<string>();
    for (const [at, a] of terms.entries()) {
      for (const b of terms.slice(at + 1)) keys.add(keyOf(root.opcode, a, b));
    }
    for (const key of keys) this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
  }

  /** The terms with the commonest pair last, where it is combined first; if any pair is shared. */
  withSharedPairLast(
    root: BinaryInstruction,
    terms: readonly Value[],
    ranks: Ranks,
  ): Value[] | undefined {
    if (terms.length <= 2 || terms.length > MAX_TERMS) return undefined;
    // A term from a later block would drag the whole expression there, perhaps into a loop.
    const homes = terms.map((term) => (term.kind === 'instruction' ? term.block : root.fn.entry));
    const first = homes.slice(0, -1).findLastIndex((home) => home !== homes.at(-2)) + 1;
    let best = { count: 1, rank: 0, pair: [] as number[] };
    for (let high = terms.length - 1; high > first; high--) {
      for (let low = high - 1; low >= first; low--) {
        const count = this.counts.get(keyOf(root.opcode, terms[low], terms[high])) ?? 0;
        const rank = Math.max(ranks.of(terms[low]), ranks.of(terms[high]));
        if (count > best.count || (count === best.count && rank < best.rank)) {
          best = { count, rank, pair: [low, high] };
        }
      }
    }
    const { pair } = best;
    if (pair.length === 0) return undefined;
    return [...terms.filter((_, at) => !pair.includes(at)), ...pair.map((at) => terms[at])];
  }
}
