/**
 * Flattens an if or an if-else whose only work is to compute the values of some phis.
 *
 *         br i1 %c, label %a, label %join
 *   a:    %y = add i32 %x, 1                        %y = add i32 %x, 1
 *         br label %join                      =>    %r = select i1 %c, i32 %y, i32 0
 *   join: %r = phi i32 [ %y, %a ], [ 0, %entry ]
 */
import {
  isConditional,
  jumpTarget,
  type ConditionalBranch,
} from '../../../../core/analysis/block-shape';
import { simplifyInstruction } from '../../../../core/analysis/simplify';
import { isSafeToSpeculate } from '../../../../core/analysis/speculation';
import { callsIntrinsic } from '../../../../core/facts/intrinsics';
import { mispredictionPenalty } from '../../../../core/facts/target/capabilities';
import { Cost } from '../../../../core/facts/target/costs';
import type { BasicBlock } from '../../../../core/ir/block';
import { createJump } from '../../../../core/ir/create';
import { debugUsers } from '../../../../core/ir/debug-record';
import {
  erase,
  eraseDebugRecord,
  eraseDebugRecords,
  move,
  replaceAllUses,
  setDebugLocation,
  takeName,
} from '../../../../core/ir/edit';
import { is, isBinary, type Instruction, type Phi } from '../../../../core/ir/instruction';
import { complementedValue } from '../../../../core/pattern/match';
import { I1 } from '../../../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../../../core/ir/values';
import { isPredictable } from '../../../../core/transform/branch-weights';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { replaceTerminator } from '../../../../core/transform/edges';
import { dropUBImplyingAnnotations } from '../../../../core/transform/drop-annotations';
import { costFor } from '../../../shared/costs';
import { why, type Reason } from '../../../reason';
import type { Context } from '../options';
import { isProbe } from '../probes';
import { keepsBranches } from '../special-blocks';
import { selectLike, sourcesOf } from './hoisting';

const MAX_PHIS = 3;

/** A branch whose two ways meet again at once. */
interface Conditional {
  readonly branch: ConditionalBranch;
  /** The blocks that run only under the condition: one for an if, two for an if-else. */
  readonly arms: readonly BasicBlock[];
}

export function turnPhisIntoSelects(join: BasicBlock, cx: Context): boolean {
  if (!cx.options.speculateBlocks || !is(join.first, 'phi') || keepsBranches(join.fn)) return false;
  const conditional = conditionalBefore(join, join.first);
  if (!conditional) return false;
  const { branch, arms } = conditional;
  const miss = (cause: Reason): void => {
    cx.missed(why`The branch in ${branch.block} did not become a select: ${cause}`);
  };
  const skips = (edge: number): boolean => arms.length === 2 || branch.successors[edge] === join;
  if (
    [0, 1].some((edge) => skips(edge) && isPredictable(branch, edge, cx.options.predictablePercent))
  ) {
    miss(why`by its weights it nearly always goes the same way`);
    return false;
  }
  if (join.phis.length > MAX_PHIS) {
    miss(why`${join} has more than ${MAX_PHIS} phis`);
    return false;
  }

  const { version } = join.fn;
  const obstacle = findObstacle(join, conditional, cx);
  if (obstacle) miss(obstacle);
  const { phis } = join;
  if (obstacle || phis.length === 0) return join.fn.version !== version;

  const selects = phis.length === 1 ? 'a select' : 'selects';
  const reason = why`Turned ${phis} into ${selects} on ${branch.condition}:
    computing both sides is cheaper than branching`;
  cx.rewrite(reason, () => {
    for (const arm of arms) hoistBody(arm, branch);
    for (const phi of phis) {
      const values = sourcesOf(branch, join).map((source) => phi.valueFrom(source));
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
  if (blocks.length !== 2) return undefined;
  const arms = blocks.filter((block) => jumpTarget(block));
  const head = arms[0]?.singlePredecessor;
  const isUnderHead = (block: BasicBlock): boolean =>
    arms.includes(block) ? block.singlePredecessor === head : block === head;
  if (!head || head === join || !blocks.every(isUnderHead)) return undefined;
  const branch = head.terminator;
  return isConditional(branch) && branch.condition.kind !== 'int' ? { branch, arms } : undefined;
}

/** Why the arms cannot run unconditionally, if they cannot. Needless phis go on the way. */
function findObstacle(
  join: BasicBlock,
  { branch, arms }: Conditional,
  cx: Context,
): Reason | undefined {
  const isPenalized = cx.options.speculateUnpredictables && branch.metadata('unpredictable');
  const penalty = isPenalized ? mispredictionPenalty(join.fn) : 0;
  const bill = new SpeculationBill(join, branch, cx.options.diamondBudget + penalty, cx);
  for (const phi of join.phis) {
    const simpler = simplifyInstruction(phi);
    if (simpler) {
      cx.rewrite(why`${phi} is ${simpler} on both paths`, () => replaceAndErase(phi, simpler));
      continue;
    }
    const obstacle = bill.add(phi.operand(0)) ?? bill.add(phi.operand(1));
    if (obstacle) return obstacle;
  }
  if (!is(join.first, 'phi')) return undefined;
  if (isLogicalCondition(join.first, branch)) {
    return why`${join.first} is part of a chain of && and ||, which may yet become a switch`;
  }
  for (const arm of arms) {
    if (arm.hasAddressTaken) return why`the address of ${arm} is taken`;
    for (let inst = arm.first; inst?.next; inst = inst.next) {
      if (!bill.covered.has(inst) && !isProbe(inst)) {
        return why`${inst} must still run only in ${arm}`;
      }
    }
  }
  return undefined;
}

function isLogicalCondition(phi: Phi, branch: ConditionalBranch): boolean {
  if (phi.type !== I1) return false;
  const isLogical = (value: Value): boolean =>
    isBinary(value) || (is(value, 'select') && value.operands.slice(1).some(isConstant));
  // A select of negations is the negation of a select, which saves an instruction.
  const isNegation = (value: Value): boolean => complementedValue(value) !== undefined;
  const { operands } = phi;
  if (operands.some(isNegation) && operands.every((o) => isNegation(o) || o.kind === 'int')) {
    return false;
  }
  return [...operands, branch.condition].some(isLogical);
}

/** Adds up the instructions in the arms that the phis need. */
class SpeculationBill {
  readonly covered = new Set<Instruction>();
  private cost = 0;

  constructor(
    private readonly join: BasicBlock,
    private readonly branch: Instruction,
    private readonly budget: number,
    private readonly cx: Context,
  ) {}

  /** Gives the reason if the value cannot be computed above the branch. */
  add(value: Value, depth = 0, isPaid = false): Reason | undefined {
    const { speculationDepth, allowOneExpensive } = this.cx.options;
    if (depth >= Math.min(speculationDepth, MAX_CHAIN_DEPTH)) {
      return why`it needs too long a chain of instructions`;
    }
    if (!isInstruction(value) || this.covered.has(value)) return undefined;
    if (value.block === this.join) return why`${value} is computed after the branch`;
    if (jumpTarget(value.block) !== this.join) return undefined;
    if (!isSafeToSpeculate(value, this.branch)) {
      return why`${value} is not safe to run on the other path`;
    }

    // An operation of which only the overflow bit is used is as cheap as a compare.
    const isOverflowTest = isOverflowBit(value);
    if (!isPaid) this.cost += isOverflowTest ? Cost.basic : costFor(value, this.cx);
    const isAlone = allowOneExpensive && this.covered.size === 0 && depth === 0;
    if (this.cost > this.budget && !isAlone) {
      return why`with ${value}, running both sides would cost ${this.cost},
        and the limit is ${this.budget}`;
    }
    for (const operand of value.operands) {
      const obstacle = this.add(operand, depth + 1, isOverflowTest);
      if (obstacle) return obstacle;
    }
    this.covered.add(value);
    return undefined;
  }
}

/** Bounds the recursion, whatever `-max-speculation-depth` says. */
const MAX_CHAIN_DEPTH = 500;

function isOverflowBit(inst: Instruction): boolean {
  if (!is(inst, 'extractvalue') || inst.details.positions[0] !== 1) return false;
  const pair = inst.operand(0);
  return pair.hasOneUse && callsIntrinsic(pair, 'withOverflow');
}

/** Moves all of a block but its terminator above the branch that guarded it. */
function hoistBody(block: BasicBlock, branch: Instruction): void {
  for (const inst of block.instructions) {
    // The variables that they describe would seem to change on the other path too.
    eraseDebugRecords(inst);
    if (inst.isTerminator) return;
    for (const record of debugUsers(inst)) eraseDebugRecord(record);
    dropUBImplyingAnnotations(inst);
    setDebugLocation(inst, branch.debugLocation);
    if (isProbe(inst)) erase(inst);
    else move(inst, branch);
  }
}
