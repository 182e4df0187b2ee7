/** How often calls run: by the module's profile if it has one, and otherwise by estimate. */
import { estimatedFrequencies } from '../../../core/analysis/branch-probability';
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import type { Module } from '../../../core/ir/module';
import { moduleFlag } from '../../../core/ir/module-flags';
import { totalWeight, weightsOf } from '../../../core/transform/branch-weights';
import { entryCountOf } from '../../../core/transform/inline/counts';

export type Temperature = 'hot' | 'cold' | undefined;

/** Counts are hot or cold by the share of the whole run, in millionths, that those above make up. */
const CUTOFFS = { hot: 990_000n, cold: 999_999n };

export class Profile {
  private constructor(
    readonly isSampled: boolean,
    /** The least count that is hot, and the greatest that is cold. */
    readonly hot: number,
    private readonly cold: number,
  ) {}

  static of(module: Module): Profile | undefined {
    const summary = moduleFlag(module, 'ProfileSummary')?.nodeAt(2);
    const field = (name: string): MDNode | undefined =>
      nodesIn(summary).find((node) => node.stringAt(0) === name);
    const rows = nodesIn(field('DetailedSummary')?.nodeAt(1));
    const [hot, cold] = [CUTOFFS.hot, CUTOFFS.cold].map((cutoff) => {
      return rows.find((row) => (row.integerAt(0) ?? 0n) >= cutoff)?.integerAt(1);
    });
    if (hot === undefined || cold === undefined) return undefined;
    const isSampled = field('ProfileFormat')?.stringAt(1) === 'SampleProfile';
    return new Profile(isSampled, Number(hot), Number(cold));
  }

  /** `frequency` is how often the call runs for each call of its function. */
  countOf(call: CallLike, frequency: number): number | undefined {
    if (this.isSampled) {
      const weights = weightsOf(call);
      return weights && Number(totalWeight(weights));
    }
    const entries = entryCountOf(call.fn);
    return entries === undefined ? undefined : Math.round(Number(entries) * frequency);
  }

  ofCall(call: CallLike, frequency: number): Temperature {
    const count = this.countOf(call, frequency);
    // A call that no sample caught, in a function that some did.
    if (count === undefined && this.isSampled && entryCountOf(call.fn) !== undefined) return 'cold';
    return this.ofCount(count);
  }

  ofFunction(fn: IRFunction): Temperature {
    const count = entryCountOf(fn);
    return this.ofCount(count === undefined ? undefined : Number(count));
  }

  private ofCount(count: number | undefined): Temperature {
    if (count === undefined) return undefined;
    if (count >= this.hot) return 'hot';
    return count <= this.cold ? 'cold' : undefined;
  }
}

function nodesIn(list: MDNode | undefined): MDNode[] {
  return list?.operands.filter((operand) => operand?.kind === 'node') ?? [];
}

/**
 * The frequencies of a caller's blocks. They are estimated once, and each inlined body brings its
 * own along. A block that is split off for an exception's sake gets none, and so counts as cold.
 */
export function frequenciesIn(caller: IRFunction): Map<BasicBlock, number> {
  return new Map(estimatedFrequencies(caller));
}
