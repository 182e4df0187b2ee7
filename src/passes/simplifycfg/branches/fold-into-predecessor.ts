/**
 * Computes a block's condition in its predecessor, when both can branch to the same place.
 *
 *   a: br i1 %p, label %b, label %no             a: %q = icmp slt i32 %x, 9
 *   b: %q = icmp slt i32 %x, 9            =>        %or.cond = select i1 %p, i1 %q, i1 false
 *      br i1 %q, label %yes, label %no              br i1 %or.cond, label %yes, label %no
 */
import { Cost } from '../../../core/analysis/cost';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { readLocation } from '../../../core/ir/debug-nodes';
import {
  insert,
  replaceUsesIf,
  setDebugLocation,
  setDetails,
  setName,
  setOperand,
  swapOperands,
  takeName,
} from '../../../core/ir/edit';
import {
  is,
  isBinary,
  isCompare,
  type Compare,
  type Instruction,
} from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import { inverseFloatPredicate, inverseIntegerPredicate } from '../../../core/ir/predicates';
import { isInstruction, type Value } from '../../../core/ir/values';
import { counted } from '../../../core/support/words';
import { setWeights, unlessAllZero, weightsOf } from '../../../core/transform/branch-weights';
import { addPredecessorLike } from '../../../core/transform/phis';
import { dropBindingPromises } from '../../../core/transform/promises';
import { why, type Reason } from '../../reason';
import { costFor, shortBodyOf } from '../costs';
import type { Context } from '../options';
import {
  bodyOf,
  contestedSuccessors,
  copyMetadata,
  isConditional,
  isPredictable,
  isUsedOnlyLocally,
  setSuccessor,
  type ConditionalBranch,
} from '../terminators';
import { joinConditions, sharedEdges, weightsInSeries, weightsOfAll } from './conditions';
import { copyRecords, copyWith } from './copying';

interface Candidate {
  readonly earlier: ConditionalBranch;
  /** The edge of the earlier branch, and that of the later one, to the block that they share. */
  readonly edges: readonly number[];
}

export function foldIntoPredecessor(branch: ConditionalBranch, cx: Context): boolean {
  const { block, condition } = branch;
  if (!cx.options.speculateBlocks || !isInstruction(condition) || is(block.first, 'phi'))
    return false;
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
      why`The branches of ${earlier.block} and ${block} stay apart, though opt joins them: ${condition} could divide by zero on the other path`,
    );
    return false;
  }
  const shared = branch.successors[edges[1]];
  const reason = why`${earlier.block} now tests ${condition} too: both it and ${block} could go to ${shared}, and ${block} is cheap enough to run early`;
  cx.rewrite(reason, () => fold(candidates[0], branch));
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
  if (isPredictable(earlier, edges[0], cx)) {
    cx.missed(
      why`The branches of ${source} and ${branch.block} were not joined: by its weights, the first nearly always skips the second`,
    );
    return undefined;
  }
  const needsNot = edges[0] !== edges[1] && !isInvertible(earlier.condition);
  return Cost.basic * (needsNot ? 2 : 1) <= cx.options.branchFoldBudget
    ? { earlier, edges }
    : undefined;
}

function isInvertible(condition: Value): condition is Compare {
  return isCompare(condition) && condition.hasOneUse;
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
  const count = copies * extra.filter((inst) => costFor(inst, cx) !== Cost.free).length;
  if (count <= limit) return undefined;
  return why`it would copy ${counted(count, 'instruction')} besides the condition, and bonus-inst-threshold allows ${limit}`;
}

function fold({ earlier, edges }: Candidate, branch: ConditionalBranch): void {
  const builder = new Builder(earlier);
  const made: Value[] = [];
  if (edges[0] !== edges[1]) made.push(...invert(earlier, builder));
  const sharedEdge = edges[1];
  const onward = branch.successors[1 - sharedEdge];
  addPredecessorLike(onward, earlier.block, branch.block);

  const weights = weightsOfAll(earlier, branch);
  const combined = unlessAllZero(weights && weightsInSeries(weights, [sharedEdge, sharedEdge]));
  setWeights(earlier, sharedEdge === 0 ? combined : combined?.toReversed());
  setSuccessor(earlier, 1 - sharedEdge, onward);
  if (branch.metadata('llvm.loop')) copyMetadata(earlier, branch, 'llvm.loop');

  const copies = copyBody(branch.block, earlier);
  const sides = [earlier.condition, copies.get(branch.condition) ?? branch.condition];
  const joined = joinConditions(
    builder,
    sharedEdge === 0 ? 'or' : 'and',
    sides,
    'or.cond',
    weightsOf(earlier),
  );
  setOperand(earlier, 0, joined);
  for (const inst of [...made, joined].filter(isInstruction))
    copyMetadata(inst, branch, 'annotation');
}

/** Negates the condition and exchanges the successors. Gives the instructions that it made. */
function invert(branch: ConditionalBranch, builder: Builder): Value[] {
  const { condition } = branch;
  swapOperands(branch, 1, 2);
  if (weightsOf(branch)) setWeights(branch, weightsOf(branch)?.toReversed());
  if (!isInvertible(condition)) {
    setOperand(branch, 0, builder.not(condition, `${condition.name}.not`));
    return [branch.condition];
  }
  const predicate = is(condition, 'icmp')
    ? inverseIntegerPredicate(condition.details.predicate)
    : inverseFloatPredicate(condition.details.predicate);
  setDetails(condition, { predicate });
  return [];
}

/** The copies take the names, since the originals usually die. */
function copyBody(block: BasicBlock, before: Instruction): Map<Value, Value> {
  const copies = new Map<Value, Value>();
  for (const inst of bodyOf(block)) {
    const copy = insert(copyWith(inst, copies), before);
    if (!isSamePlace(inst.debugLocation, before.debugLocation)) setDebugLocation(copy, undefined);
    dropBindingPromises(copy);
    copyRecords(inst, copy, copies);
    takeName(copy, inst);
    setName(inst, `${copy.name}.old`);
    copies.set(inst, copy);
    replaceUsesIf(
      inst,
      copy,
      ({ user, index }) => is(user, 'phi') && user.incomingBlocks[index] !== block,
    );
  }
  copyRecords(block.terminator, before, copies);
  return copies;
}

function isSamePlace(a: MDNode | undefined, b: MDNode | undefined): boolean {
  if (!a || !b) return a === b;
  const [x, y] = [readLocation(a), readLocation(b)];
  return (
    x.line === y.line && x.column === y.column && x.scope === y.scope && x.inlinedAt === y.inlinedAt
  );
}
