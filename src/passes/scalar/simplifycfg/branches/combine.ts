/** Rewrites of two conditional branches, one right after the other. */
import {
  deoptimizes,
  isConditional,
  type ConditionalBranch,
} from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { TRUE } from '../../../../core/ir/constants';
import { createBinary, createSelect } from '../../../../core/ir/create';
import { setOperand } from '../../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../../core/ir/effects';
import { intrinsicOf, is } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import {
  isPredictable,
  setWeights,
  unlessAllZero,
} from '../../../../core/transform/branch-weights';
import {
  joinConditions,
  sharedEdges,
  weightsInSeries,
  weightsOfAll,
} from '../../../../core/transform/conditions';
import {
  addPredecessorLike,
  removePredecessor,
  setIncomingValue,
} from '../../../../core/transform/phis';
import { setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';
import { firstIgnoringProbes } from '../probes';
import { mergeConditionalStores } from '../selects/merge-stores';
import { addEndlessLoop } from '../special-blocks';

const MAX_SELECTS = 3;

export function combineWithEarlierBranch(branch: ConditionalBranch, cx: Context): boolean {
  const { block } = branch;
  for (const { terminator: earlier } of block.predecessors) {
    if (!isConditional(earlier) || earlier === branch) continue;
    const isChanged =
      shareDeoptimization(earlier, branch, cx) ||
      mergeConditionalStores(earlier, branch, cx) ||
      mergeBranches(earlier, branch, cx);
    if (isChanged) return true;
  }
  // The earlier branch may also be the head of an if-else that ends in this block.
  const earlier = block.predecessors.at(0)?.singlePredecessor?.terminator;
  if (!earlier || !isConditional(earlier) || earlier === branch) return false;
  return mergeConditionalStores(earlier, branch, cx);
}

/**
 *   a: br i1 %p, label %both, label %b            a: %brmerge = select i1 %p, i1 true, i1 %q
 *   b: br i1 %q, label %both, label %other   =>      br i1 %brmerge, label %both, label %other
 */
function mergeBranches(
  earlier: ConditionalBranch,
  branch: ConditionalBranch,
  cx: Context,
): boolean {
  const { block } = branch;
  const edges = sharedEdges(earlier, branch).at(0);
  if (!edges || firstIgnoringProbes(block) !== branch) return false;
  const shared = earlier.successors[edges[0]];
  if (shared === block || isPredictable(earlier, edges[0], cx.options.predictablePercent)) {
    return false;
  }
  if (shared.phis.length > MAX_SELECTS) return false;

  const reason = why`${earlier.block} now does the test of ${block} too:
    either could lead to ${shared}`;
  cx.rewrite(reason, () => testBoth(earlier, branch, edges));
  return true;
}

/** `edges` are those of the two branches to the block that they share. */
function testBoth(
  earlier: ConditionalBranch,
  branch: ConditionalBranch,
  edges: readonly number[],
): void {
  const [source, block] = [earlier.block, branch.block];
  const shared = earlier.successors[edges[0]];
  const otherWay = branch.successors[1 - edges[1]];
  const other = otherWay === block ? addEndlessLoop(block.fn) : otherWay;

  const builder = new Builder(earlier);
  const sides = [earlier, branch].map(({ condition }, which) => {
    if (edges[which] === 0) return condition;
    return builder.add(createBinary('xor', condition, TRUE), `${condition.name}.not`);
  });
  const weights = weightsOfAll(earlier, branch);
  const firstWeights = edges[0] === 0 ? weights?.[0] : weights?.[0].toReversed();
  setOperand(earlier, 0, joinConditions(builder, 'or', sides, 'brmerge', firstWeights));
  setSuccessor(earlier, 0, shared);
  setSuccessor(earlier, 1, other);
  if (weights) setWeights(earlier, unlessAllZero(weightsInSeries(weights, edges)));

  // The phis of the shared block can no longer tell by the edge which test led there.
  addPredecessorLike(other, source, block);
  for (const phi of shared.phis) {
    const [early, late] = [phi.valueFrom(source), phi.valueFrom(block)];
    if (early === late) continue;
    const select = builder.add(createSelect(sides[0], early, late), `${early.name}.mux`);
    setWeights(select, firstWeights);
    setIncomingValue(phi, source, select);
  }
}

/** A widenable branch may deoptimize whenever it likes, so a later check can use its exit. */
function shareDeoptimization(
  earlier: ConditionalBranch,
  branch: ConditionalBranch,
  cx: Context,
): boolean {
  const { block } = branch;
  const [onward, exit] = earlier.successors;
  if (onward !== block || !block.singlePredecessor || !isWidenable(earlier.condition)) return false;
  if (is(exit.first, 'phi') || exit.successors.length > 0) return false;
  const edge = branch.successors.findLastIndex((other) => other !== exit && deoptimizes(other));
  if (edge < 0 || block.instructions.some(mayHaveSideEffects)) return false;
  const own = branch.successors[edge];
  cx.rewrite(
    why`${block} now deoptimizes through ${exit}:
      nothing has happened since ${earlier.block} could`,
    () => {
      removePredecessor(own, block);
      setSuccessor(branch, edge, exit);
    },
  );
  return true;
}

function isWidenable(condition: Value): boolean {
  const parts = is(condition, 'and') ? condition.operands : [condition];
  return (
    condition.hasOneUse &&
    parts.some(
      (part) => part.hasOneUse && intrinsicOf(part) === 'llvm.experimental.widenable.condition',
    )
  );
}

/**
 *      br i1 %p, label %a, label %b
 *   a: br i1 %q, label %same, label %differ    =>   %0 = xor i1 %p, %q
 *   b: br i1 %q, label %differ, label %same         br i1 %0, label %differ, label %same
 */
export function mergeNestedBranches(branch: ConditionalBranch, cx: Context): boolean {
  const { block, successors: sides } = branch;
  const [first, second] = sides.map((side) => side.first ?? side.terminator);
  if (!isConditional(first) || !isConditional(second) || first.condition !== second.condition) {
    return false;
  }
  const [same, differ] = first.successors;
  if (second.successors[0] !== differ || second.successors[1] !== same) return false;
  const isPlain = (end: BasicBlock): boolean =>
    end !== block && !sides.includes(end) && !is(end.first, 'phi');
  if (sides.includes(block) || !isPlain(same) || !isPlain(differ)) return false;

  cx.rewrite(
    why`${sides} test ${first.condition} in opposite ways,
      so ${block} now tests whether the two conditions differ`,
    () => {
      setOperand(branch, 0, new Builder(branch).binary('xor', branch.condition, first.condition));
      setSuccessor(branch, 0, differ);
      setSuccessor(branch, 1, same);
      const weights = weightsOfAll(branch, first, second);
      if (!weights) return;
      const [[toFirst, toSecond], a, b] = weights;
      setWeights(branch, [toFirst * a[1] + toSecond * b[0], toFirst * a[0] + toSecond * b[1]]);
    },
  );
  return true;
}
