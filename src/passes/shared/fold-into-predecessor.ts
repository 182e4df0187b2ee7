/**
 * Computes a block's condition in its predecessor, when both can branch to the same place.
 *
 *   a: br i1 %p, label %b, label %no             a: %q = icmp slt i32 %x, 9
 *   b: %q = icmp slt i32 %x, 9            =>        %or.cond = select i1 %p, i1 %q, i1 false
 *      br i1 %q, label %yes, label %no              br i1 %or.cond, label %yes, label %no
 */
import {
  contestedSuccessors,
  isConditional,
  isUsedOnlyLocally,
  shortBodyOf,
  type ConditionalBranch,
} from '../../core/analysis/block-shape';
import { isSafeToSpeculate } from '../../core/analysis/speculation';
import { Cost } from '../../core/facts/target/costs';
import type { BasicBlock } from '../../core/ir/block';
import { is, isBinary, isCompare, type Instruction } from '../../core/ir/instruction';
import { isInstruction } from '../../core/ir/values';
import { counted } from '../../core/support/words';
import { isPredictable } from '../../core/transform/branch-weights';
import { sharedEdges } from '../../core/transform/conditions';
import { isInvertible, joinBranches } from '../../core/transform/join-branches';
import { costFor, costKindFor } from './costs';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';

/** How much may run early. `simplifycfg` has an option for each, and these are its defaults. */
export const FOLDING_LIMITS = {
  bonusInstructions: 1,
  vectorBonusFactor: 2,
  branchFoldBudget: 2,
  predictablePercent: 99,
};

type Context = PassContext<typeof FOLDING_LIMITS>;

interface Candidate {
  readonly earlier: ConditionalBranch;
  /** The edge of the earlier branch, and that of the later one, to the block that they share. */
  readonly edges: readonly number[];
}

export function foldIntoPredecessor(branch: ConditionalBranch, cx: Context): boolean {
  const { block, condition } = branch;
  if (!isInstruction(condition) || is(block.first, 'phi')) return false;
  const isSimple =
    isCompare(condition) ||
    isBinary(condition) ||
    is(condition, 'select') ||
    is(condition, 'trunc');
  if (!isSimple || condition.block !== block || !condition.hasOneUse) return false;
  if (branch.successors.includes(block)) return false;

  const candidates = block.predecessors.flatMap((source) => candidateFor(source, branch, cx) ?? []);
  const body = candidates.length > 0 ? shortBodyOf(block) : undefined;
  if (!body) return false;
  const [{ earlier, edges }] = candidates;
  const obstacle = findObstacle(body, condition, candidates.length, cx);
  if (obstacle) {
    cx.missed(why`The branches of ${earlier.block} and ${block} were not joined: ${obstacle}`);
    return false;
  }
  if (!isSafeToSpeculate(condition)) {
    cx.note(
      why`The branches of ${earlier.block} and ${block} stay apart, though opt joins them:
        ${condition} could divide by zero on the other path`,
    );
    return false;
  }
  const shared = branch.successors[edges[1]];
  const reason = why`${earlier.block} now tests ${condition} too:
    both it and ${block} could go to ${shared}, and ${block} is cheap enough to run early`;
  cx.rewrite(reason, () => joinBranches(earlier, edges, branch));
  return true;
}

function candidateFor(
  source: BasicBlock,
  branch: ConditionalBranch,
  cx: Context,
): Candidate | undefined {
  const { terminator: earlier } = source;
  if (!isConditional(earlier)) return undefined;
  const edges = sharedEdges(earlier, branch).at(0);
  if (!edges || contestedSuccessors(branch.block, source).length > 0) return undefined;
  if (isPredictable(earlier, edges[0], cx.options.predictablePercent)) {
    cx.missed(
      why`The branches of ${source} and ${branch.block} were not joined: by its weights,
        the first nearly always skips the second`,
    );
    return undefined;
  }
  const needsNot = edges[0] !== edges[1] && !isInvertible(earlier.condition);
  return Cost.basic * (needsNot ? 2 : 1) <= cx.options.branchFoldBudget
    ? { earlier, edges }
    : undefined;
}

function findObstacle(
  body: readonly Instruction[],
  condition: Instruction,
  copies: number,
  cx: Context,
): Reason | undefined {
  const extra = body.filter((inst) => inst !== condition);
  const unsafe = extra.find((inst) => !isSafeToSpeculate(inst));
  if (unsafe) return why`${unsafe} is not safe to run on the other path`;
  const escaping = extra.find((inst) => !isUsedOnlyLocally(inst));
  if (escaping) return why`${escaping} is used in other blocks`;
  const usesVectors = extra.some((inst) =>
    [inst, ...inst.operands].some(({ type }) => type.kind === 'vector'),
  );
  const limit = cx.options.bonusInstructions * (usesVectors ? cx.options.vectorBonusFactor : 1);
  const count =
    copies * extra.filter((inst) => costFor(inst, cx, costKindFor(inst.fn)) !== Cost.free).length;
  if (count <= limit) return undefined;
  return why`it would copy ${counted(count, 'instruction')} besides the condition,
    and bonus-inst-threshold allows ${limit}`;
}
