/**
 * Flattens an if or an if-else whose only work is to compute the values of some phis.
 *
 *         br i1 %c, label %a, label %join
 *   a:    %y = add i32 %x, 1                        %y = add i32 %x, 1
 *         br label %join                      =>    %r = select i1 %c, i32 %y, i32 0
 *   join: %r = phi i32 [ %y, %a ], [ 0, %entry ]
 */
import { costOf } from '../../core/analysis/cost';
import { isSafeToSpeculate } from '../../core/analysis/speculation';
import type { BasicBlock } from '../../core/ir/block';
import { createJump } from '../../core/ir/create';
import { erase, replaceAllUses, takeName } from '../../core/ir/edit';
import { is, isBinary, type Branch, type Instruction, type Phi } from '../../core/ir/instruction';
import { I1 } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { replaceTerminator } from '../../core/transform/blocks';
import { replaceAndErase } from '../../core/transform/dead-code';
import { onlyIncomingValue } from '../../core/transform/phis';
import { why, type Reason } from '../reason';
import { hoistBody, selectLike } from './hoisting';
import type { Context } from './options';

const MOST_PHIS = 3;

/** A branch whose two ways meet again at once. */
interface Conditional {
  readonly branch: Branch;
  /** Where control enters the join from, when the condition is true and when it is false. */
  readonly sources: readonly BasicBlock[];
  /** The sources that run only under the condition: one for an if, two for an if-else. */
  readonly arms: readonly BasicBlock[];
}

export function turnPhisIntoSelects(join: BasicBlock, cx: Context): boolean {
  if (!cx.options.speculateBlocks || !is(join.first, 'phi')) return false;
  const conditional = conditionalBefore(join, join.first);
  if (!conditional || join.phis.length > MOST_PHIS) return false;
  const { branch, sources, arms } = conditional;

  for (const phi of join.phis) {
    const only = onlyIncomingValue(phi);
    if (only) cx.rewrite(why`${phi} is ${only} on both paths`, () => replaceAndErase(phi, only));
  }
  const { phis } = join;
  if (phis.length === 0) return true;
  if (isLogicalCondition(phis[0], branch) || arms.some((arm) => arm.hasAddressTaken)) return false;
  const obstacle = findObstacle(phis, arms, cx.options.diamondBudget);
  if (obstacle) {
    cx.missed(why`The branch in ${branch.block} did not become a select: ${obstacle}`);
    return false;
  }

  const selects = phis.length === 1 ? 'a select' : 'selects';
  const reason = why`Turned ${phis} into ${selects} on ${branch.operand(0)}: computing both sides is cheaper than branching`;
  cx.rewrite(reason, () => {
    for (const arm of arms) hoistBody(arm, branch);
    for (const phi of phis) {
      const values = sources.map((source) => phi.valueFrom(source));
      const select = selectLike(branch, values, '', phi.flags);
      replaceAllUses(phi, select);
      takeName(select, phi);
      erase(phi);
    }
    replaceTerminator(branch.block, createJump(join));
  });
  return true;
}

function conditionalBefore(join: BasicBlock, phi: Phi): Conditional | undefined {
  const blocks = phi.incomingBlocks;
  if (blocks.length !== 2 || !blocks.every(({ terminator }) => is(terminator, 'br')))
    return undefined;
  const arms = blocks.filter((block) => block.singleSuccessor);
  const head = arms[0]?.singlePredecessor;
  const isUnderHead = (block: BasicBlock): boolean =>
    arms.includes(block) ? block.singlePredecessor === head : block === head;
  if (!head || !blocks.every(isUnderHead)) return undefined;
  const branch = head.terminator;
  if (!is(branch, 'br') || !branch.condition) return undefined;
  if (is(branch.condition, 'phi') && branch.condition.block === join) return undefined;
  return { branch, arms, sources: branch.successors.map((next) => (next === join ? head : next)) };
}

/** A chain of `&&` and `||` is left to the rewrites that can make a switch of it. */
function isLogicalCondition(phi: Phi, branch: Branch): boolean {
  const isLogical = (value: Value): boolean =>
    isBinary(value) || (is(value, 'select') && value.operands.slice(1).some(isConstant));
  return phi.type === I1 && [...phi.operands, branch.operand(0)].some(isLogical);
}

/** Why the arms cannot run unconditionally, if they cannot. */
function findObstacle(
  phis: readonly Phi[],
  arms: readonly BasicBlock[],
  budget: number,
): Reason | undefined {
  const body = arms.flatMap((arm) => arm.instructions.slice(0, -1));
  const unsafe = body.find((inst) => !isSafeToSpeculate(inst));
  if (unsafe) return why`${unsafe} is not safe to run on the other path`;

  const needed = new Set<Value>(phis.flatMap((phi) => phi.operands));
  const addOperands = (inst: Instruction): void => inst.operands.forEach((o) => needed.add(o));
  for (const inst of body.toReversed()) {
    if (!needed.has(inst))
      return why`${inst} feeds no phi, so ${inst.block} would not be left empty`;
    addOperands(inst);
  }
  const own = phis.find((phi) =>
    phi.operands.some((o) => o.kind === 'instruction' && o.block === phi.block),
  );
  if (own) return why`${own} depends on its own block`;

  // One instruction is always worth a branch, whatever it costs.
  const cost = body.reduce((sum, inst) => sum + costOf(inst), 0);
  if (cost <= budget || body.length === 1) return undefined;
  return why`running ${body} on both paths would cost ${cost}, and the limit is ${budget}`;
}
