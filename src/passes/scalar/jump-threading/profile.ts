/** Keeps branch weights true of the paths that are left. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../core/ir/block';
import { TRUE } from '../../../core/ir/constants';
import type { Phi } from '../../../core/ir/instruction';
import { setWeights, totalWeight, weightsOf } from '../../../core/transform/branch-weights';
import { why } from '../../reason';
import type { Context } from './context';

/** Weights that stand for probabilities add up to this. */
const CERTAIN = 1n << 31n;

/**
 * If a branch on `phi` is seldom taken, so is each edge that gives the phi that outcome. Threading
 * is about to remove the branch from those paths, so the edges are given its weights.
 */
export function passWeightsBack(phi: Phi, cx: Context): void {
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
