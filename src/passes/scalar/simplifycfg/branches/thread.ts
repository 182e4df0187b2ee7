/**
 * Lets a predecessor that already decides a block's branch go round it, through its own copy of
 * the block's code.
 *
 *   a:    br label %test                                    a: br label %yes
 *   test: %c = phi i1 [ true, %a ], [ %d, %b ]       =>
 *         br i1 %c, label %yes, label %no                   test: br i1 %d, label %yes, label %no
 */
import {
  assumptionsIn,
  bodyOf,
  eachPredecessor,
  isConditional,
  shortBodyOf,
  type ConditionalBranch,
} from '../../../../core/analysis/block-shape';
import { simplifyInstruction } from '../../../../core/analysis/simplify';
import type { BasicBlock } from '../../../../core/ir/block';
import { FALSE, TRUE } from '../../../../core/ir/constants';
import { erase, insert, moveBlock, setDebugLocation, setName } from '../../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../../core/ir/effects';
import { is } from '../../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { copyRecords, copyWith, mayBeCopied } from '../../../../core/transform/copying';
import {
  mergeablePredecessor,
  mergeIntoPredecessor,
} from '../../../../core/transform/merge-blocks';
import {
  addPredecessorLike,
  foldSingleEntryPhis,
  removePredecessor,
} from '../../../../core/transform/phis';
import { splitLandingPad, splitPredecessors } from '../../../../core/transform/split-blocks';
import { destinationFor, setSuccessor } from '../../../../core/transform/terminators';
import { why, type Reason } from '../../../reason';
import type { Context } from '../options';
import { isProbe } from '../probes';

export function threadKnownEdges(block: BasicBlock, cx: Context): boolean {
  // Moving a back edge could give the loop a second way in.
  if (cx.options.keepLoops && cx.loopHeaders.has(block)) return false;
  let changed = false;
  while (threadOnce(block, cx)) changed = true;
  return changed;
}

function threadOnce(block: BasicBlock, cx: Context): boolean {
  const { terminator: branch } = block;
  if (!isConditional(branch)) return false;
  const { condition } = branch;
  if (is(condition, 'phi') && condition.block === block && condition.operandCount === 1) {
    cx.rewrite(why`${block} has one predecessor, so it needs no phis`, () =>
      foldSingleEntryPhis(block),
    );
    return true;
  }
  for (const [outcome, known] of sourcesByOutcome(branch)) {
    const sources = [...known];
    const target = destinationFor(branch, outcome);
    if (target === block || (block.isPad && !is(block.firstNonPhi, 'landingpad'))) continue;
    if (sources.some(({ terminator }) => is(terminator, 'indirectbr'))) continue;
    const obstacle = findObstacle(block, target, cx);
    if (obstacle) {
      cx.missed(
        why`${condition} is ${outcome} when coming from ${sources}, but ${block} cannot be skipped:
          ${obstacle}`,
      );
      continue;
    }
    const reason = why`From ${sources} control now goes straight to ${target}:
      on that way ${condition} is ${outcome}`;
    cx.rewrite(reason, () => thread(sources, branch, outcome, target));
    return true;
  }
  return false;
}

function sourcesByOutcome({ block, condition }: ConditionalBranch): Map<Value, Set<BasicBlock>> {
  const sources = new Map<Value, Set<BasicBlock>>();
  const add = (outcome: Value, source: BasicBlock): void => {
    if (!sources.get(outcome)?.add(source)) sources.set(outcome, new Set([source]));
  };
  if (!isInstruction(condition) || condition.block !== block) {
    for (const source of block.predecessors) {
      const { terminator: earlier } = source;
      if (!isConditional(earlier) || earlier.condition !== condition) continue;
      const { successors } = earlier;
      if (successors[0] !== successors[1]) add(successors[0] === block ? TRUE : FALSE, source);
    }
  } else if (is(condition, 'phi')) {
    for (const entry of condition.incoming) {
      if (entry.value.kind === 'int') add(entry.value, entry.block);
    }
  }
  return sources;
}

function findObstacle(block: BasicBlock, target: BasicBlock, cx: Context): Reason | undefined {
  const body = shortBodyOf(block);
  const tooLong = why`it is too long to copy`;
  if (!body) return tooLong;
  const free = assumptionsIn(body);
  const size = body.filter((inst) => !free.has(inst) && !is(inst, 'phi') && !isProbe(inst)).length;
  if (size > cx.options.threadedSize) return tooLong;
  const unique = body.find((inst) => !mayBeCopied(inst));
  if (unique) return why`${unique} may not be copied`;

  // The blocks from which a use of one of its values can be reached without passing through it.
  const live = new Set<BasicBlock>();
  for (const inst of body) {
    for (const user of inst.users.filter(isInstruction)) {
      if (user.block !== block) live.add(user.block);
      else if (is(user, 'phi')) return why`${inst} feeds its own block's ${user}`;
    }
  }
  for (const other of live) {
    if (other === target) return why`its values are still needed after ${target} is reached`;
    for (const source of eachPredecessor(other)) {
      if (source !== block) live.add(source);
      if (live.size > cx.options.threadedLiveBlocks) return why`its values are needed far below it`;
    }
  }
  return undefined;
}

function thread(
  sources: readonly BasicBlock[],
  branch: ConditionalBranch,
  outcome: Value,
  target: BasicBlock,
): void {
  const { block } = branch;
  const detour = block.isPad
    ? splitLandingPad(block, sources, '.critedge')
    : splitPredecessors(block, sources, '.critedge');
  setName(detour, `${target.name}.critedge`);
  moveBlock(detour, target);
  addPredecessorLike(target, detour, block);

  const jump = detour.terminator;
  const renaming = new Map<Value, Value>([[branch.condition, outcome]]);
  for (const inst of bodyOf(block)) {
    if (is(inst, 'phi')) {
      renaming.set(inst, inst.valueFrom(detour));
      continue;
    }
    copyRecords(inst, jump, renaming);
    const copy = insert(copyWith(inst, renaming), jump);
    if (inst.name !== '') setName(copy, `${inst.name}.c`);
    const simpler = simplifyInstruction(copy);
    renaming.set(inst, simpler ?? copy);
    if (simpler && !mayHaveSideEffects(copy)) erase(copy);
  }
  copyRecords(branch, jump, renaming);
  removePredecessor(block, detour);
  setSuccessor(jump, 0, target);
  setDebugLocation(jump, branch.debugLocation);
  const above = mergeablePredecessor(detour);
  if (above) mergeIntoPredecessor(detour, above);
}
