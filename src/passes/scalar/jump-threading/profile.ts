/** Keeps branch weights true of the paths that are left. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../core/ir/block';
import { TRUE } from '../../../core/ir/constants';
import { estimatedFrequencies, estimatedOdds } from '../../../core/analysis/branch-probability';
import type { Instruction, Phi } from '../../../core/ir/instruction';
import { setWeights, totalWeight, weightsOf } from '../../../core/transform/branch-weights';
import { why } from '../../reason';
import type { PassContext } from '../../pass';

/** Weights that stand for probabilities add up to this. */
const CERTAIN = 1n << 31n;

/**
 * If a branch on `phi` is seldom taken, so is each edge that gives the phi that outcome. Threading
 * is about to remove the branch from those paths, so the edges are given its weights.
 */
export function passWeightsBack(phi: Phi, cx: PassContext<unknown>): void {
  const weights = weightsOf(phi.block.terminator);
  const total = weights ? totalWeight(weights) : 0n;
  if (!weights || total === 0n) return;
  for (const { value, block } of phi.incoming) {
    if (value.kind !== 'int') continue;
    const edge = decidingEdge(block, phi.block);
    if (!edge) return;
    const { terminator, successors } = edge.from;
    const chance = (weights[value === TRUE ? 0 : 1] * CERTAIN + total / 2n) / total;
    if (weightsOf(terminator) || chance * 2n >= CERTAIN) continue;
    const odds = [chance, CERTAIN - chance];
    cx.rewrite(
      why`The edge from ${edge.from} to ${edge.to} is as unlikely as ${phi} being ${value}`,
      () => setWeights(terminator, successors[0] === edge.to ? odds : odds.reverse()),
    );
  }
}

/** The nearest edge of a conditional branch on the only path to this edge. */
function decidingEdge(
  from: BasicBlock,
  to: BasicBlock,
): { from: BasicBlock; to: BasicBlock } | undefined {
  const path = [to];
  const seen = new Set<BasicBlock>();
  for (
    let block: BasicBlock | undefined = from;
    block && !seen.has(block);
    block = block.singlePredecessor
  ) {
    if (isConditional(block.terminator)) return { from: block, to: path[path.length - 1] };
    seen.add(block);
    path.push(block);
  }
  return undefined;
}

/** How often each block runs. It is estimated when first needed, and then follows the threading. */
export class Profile {
  private frequencies: Map<BasicBlock, number> | undefined;
  private odds = new Map<Instruction, readonly number[]>();

  /** How often control comes from `sources` to `block`. Nothing, as long as no weights depend on it. */
  flowInto(block: BasicBlock, sources: readonly BasicBlock[]): number | undefined {
    if (!this.frequencies && !weightsOf(block.terminator)) return undefined;
    if (!this.frequencies) this.odds = new Map(estimatedOdds(block.fn));
    this.frequencies ??= new Map(estimatedFrequencies(block.fn));
    const flows = sources.flatMap((from) => {
      const { successors } = from;
      return this.edgeFlows(from).filter((_, edge) => successors[edge] === block);
    });
    return sum(flows);
  }

  /** `copy` has taken over so much of the flow into `block`. */
  noteCopy(block: BasicBlock, copy: BasicBlock, flow: number | undefined): void {
    if (flow === undefined) return;
    this.frequencies?.set(copy, flow);
    const odds = copy.singleSuccessor ? undefined : this.odds.get(block.terminator);
    if (odds) this.odds.set(copy.terminator, odds);
  }

  /** Within a rewrite: so much of the flow no longer passes the branch on its way to `target`. */
  divert(block: BasicBlock, target: BasicBlock, flow: number | undefined): void {
    if (flow === undefined) return;
    const { terminator, successors } = block;
    const before = this.edgeFlows(block);
    this.frequencies?.set(block, Math.max(sum(before) - flow, 0));
    const left = before.map((old, edge) =>
      successors[edge] === target ? Math.max(old - flow, 0) : old,
    );
    const most = left.reduce((a, b) => Math.max(a, b), 0);
    const odds = chances(
      most === 0 ? left.fill(1) : left.map((each) => Math.round((each / most) * Number(CERTAIN))),
    );
    this.odds.set(terminator, odds);
    if (weightsOf(terminator) && odds.length > 1) setWeights(terminator, odds.map(BigInt));
  }

  private edgeFlows(block: BasicBlock): number[] {
    const { terminator, successors, singlePredecessor: above } = block;
    const odds = this.odds.get(terminator) ?? weightsOf(terminator)?.map(Number);
    const isUsable = odds?.length === successors.length && sum(odds) > 0;
    // A block that was put on an edge runs as often as that is taken.
    const inherited = (): number =>
      (above && this.frequencies?.has(above) && this.flowInto(block, [above])) || 0;
    const frequency = this.frequencies?.get(block) ?? inherited();
    return chances(isUsable ? odds : successors.map(() => 1)).map(
      (chance) => (frequency * chance) / Number(CERTAIN),
    );
  }
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The same odds, as whole numbers that add up to about {@link CERTAIN}. */
function chances(odds: readonly number[]): number[] {
  const total = sum(odds);
  return odds.map((each) => Math.round((each / total) * Number(CERTAIN)));
}
