/**
 * Follows a function through dumps of its loops, each of which has only a loop's own blocks, its
 * preheader and its exits. A loop pass may change other blocks too, and shifts the numbers of unnamed
 * values everywhere. So after any change, only the blocks that have been dumped since are current.
 */
import { addTo } from '../../core/support/lists';
import { withoutNumbers } from '../../diff/renumbering';
import { blocksIn, keyOfBlocks, successorsOf, textOfBlocks, type TextBlock } from './blocks';
import { withoutModuleNumbers } from './dump-text';

/** A line that more blocks have says nothing about which block it is in. */
const MAX_HOLDERS = 50;

export interface LoopComparison {
  readonly verdict: 'same' | 'changed' | 'uncertain';
  /** The blocks of the dump, and those that they were. */
  readonly before: string;
  readonly after: string;
  /** Whether some of `before` may have been changed since it was dumped. */
  readonly isDated: boolean;
}

const isNumbered = ({ label }: TextBlock): boolean => /^\d+$/.test(label);

export class FollowedFunction {
  /** By their labels. */
  private current: Map<string, TextBlock>;
  private dated: TextBlock[] = [];

  constructor(
    readonly name: string,
    text: string,
  ) {
    this.current = byLabel(blocksIn(text));
  }

  /** Whether the whole function has changed since the last dump of a loop. */
  compareWhole(text: string): LoopComparison['verdict'] {
    const blocks = blocksIn(text);
    const now = byLabel(blocks);
    const isKept = (old: TextBlock): boolean => isSameBlock(old, now.get(old.label));
    if (![...this.current.values()].every(isKept)) return 'changed';
    const others = blocks.filter(({ label }) => !this.current.has(label));
    if (keyOfBlocks(others, withoutNumbers) === keyOfBlocks(this.dated, withoutNumbers))
      return 'same';
    return 'uncertain';
  }

  /** For a change that has no dump. */
  forget(): void {
    this.dated = [...this.dated, ...this.current.values()];
    this.current = new Map();
  }

  /** `isChange` is set if the log says that the pass changed something. */
  see(dump: string, isChange: boolean): LoopComparison {
    // An exit is printed once for each edge to it.
    const blocks = [...byLabel(blocksIn(dump)).values()];
    const differs = (block: TextBlock): boolean => {
      const old = this.current.get(block.label);
      return old ? !isSameBlock(old, block) : this.dated.length === 0;
    };
    const hasChanged = isChange || blocks.some(differs) || this.hasOtherNumbers(blocks);
    const after = textOfBlocks(blocks);
    if (!hasChanged && blocks.every(({ label }) => this.current.has(label))) {
      return { verdict: 'same', before: after, after, isDated: false };
    }

    const twins = this.twinsOf(blocks);
    const isAlike = (block: TextBlock): boolean =>
      withoutNumbers(twins.get(block)?.text ?? '') === withoutNumbers(block.text);
    const verdict = hasChanged ? 'changed' : blocks.every(isAlike) ? 'same' : 'uncertain';
    const exits = new Set(
      blocksIn(dump.split('; Exit blocks').at(1) ?? '').map(({ label }) => label),
    );
    const before = this.withLostBlocks(blocks, twins, exits);
    const replaced = new Set(before);
    const isDated = this.dated.some((block) => replaced.has(block));

    if (verdict !== 'same') this.forget();
    this.dated = this.dated.filter((block) => !replaced.has(block));
    for (const block of blocks) this.current.set(block.label, block);
    return { verdict, before: textOfBlocks(before), after, isDated };
  }

  /** Whether a block that is not among the current ones defines a number that one of those does. */
  private hasOtherNumbers(blocks: readonly TextBlock[]): boolean {
    const numbersIn = ({ text }: TextBlock): string[] =>
      text.match(/^\d+(?=:)|(?<=^ +%)\d+(?= =)/gm) ?? [];
    const others = new Set(
      blocks.filter(({ label }) => !this.current.has(label)).flatMap(numbersIn),
    );
    return (
      others.size > 0 &&
      [...this.current.values()].flatMap(numbersIn).some((own) => others.has(own))
    );
  }

  /** What each block was: the one of its name, or, if it has none, the one most like it. */
  private twinsOf(blocks: readonly TextBlock[]): Map<TextBlock, TextBlock> {
    const all = [...this.dated, ...this.current.values()];
    const named = byLabel(all.filter((block) => !isNumbered(block)));
    const holders = new Map<string, TextBlock[]>();
    const linesOf = ({ text }: TextBlock): Set<string> => {
      const masked = withoutNumbers(text);
      return new Set([masked, ...masked.split('\n').slice(1)]);
    };
    for (const old of blocks.some(isNumbered) ? all.filter(isNumbered) : []) {
      for (const line of linesOf(old)) addTo(holders, line, old);
    }

    const twins = new Map<TextBlock, TextBlock>();
    const candidates: { block: TextBlock; old: TextBlock; score: number }[] = [];
    for (const block of blocks) {
      const namesake = named.get(block.label);
      if (namesake) twins.set(block, namesake);
      if (!isNumbered(block)) continue;
      const scores = new Map<TextBlock, number>();
      const sameNumber = this.current.get(block.label);
      for (const line of linesOf(block)) {
        const owners = holders.get(line) ?? [];
        const asked =
          owners.length <= MAX_HOLDERS ? owners : owners.filter((o) => o === sameNumber);
        for (const old of asked) scores.set(old, (scores.get(old) ?? 0) + 1 / owners.length);
      }
      for (const [old, score] of scores) {
        // Of blocks that are equally like it, the nearest.
        const distance = Math.abs(Number(old.label) - Number(block.label));
        candidates.push({ block, old, score: score / (1 + distance / 1000) });
      }
    }
    const taken = new Set<TextBlock>();
    for (const { block, old } of candidates.sort((a, b) => b.score - a.score)) {
      if (twins.has(block) || taken.has(old)) continue;
      twins.set(block, old);
      taken.add(old);
    }
    return twins;
  }

  /** The twins in order. Whatever the loop's blocks led to was in the loop or an exit, so joins them. */
  private withLostBlocks(
    blocks: readonly TextBlock[],
    twins: ReadonlyMap<TextBlock, TextBlock>,
    exits: ReadonlySet<string>,
  ): TextBlock[] {
    const kept = new Set(twins.values());
    const result = new Set<TextBlock>();
    for (const block of blocks) {
      const old = twins.get(block);
      if (!old) continue;
      const isInside = !exits.has(block.label) && this.current.get(old.label) === old;
      const next = isInside
        ? successorsOf(old).flatMap((label) => this.current.get(label) ?? [])
        : [];
      const lost = next.filter((own) => !kept.has(own));
      // One that also leads to it, as the header does before a rotation, stood above it.
      const above = lost.filter((own) => successorsOf(own).includes(old.label));
      for (const own of [...above, old, ...lost]) result.add(own);
    }
    return [...result];
  }
}

function isSameBlock(old: TextBlock, now: TextBlock | undefined): boolean {
  return withoutModuleNumbers(old.text) === withoutModuleNumbers(now?.text ?? '');
}

function byLabel(blocks: readonly TextBlock[]): Map<string, TextBlock> {
  return new Map(blocks.map((block) => [block.label, block]));
}
