/**
 * The little of `simplifycfg` that can be done between loop passes: it decides branches on
 * constants, deletes what they no longer lead to, and merges blocks that run one after the other.
 *
 *   loop:  br i1 true, label %work, label %skip
 *   skip:  br label %work                           =>   loop: call void @work()
 *   work:  call void @work()                                   br i1 %more, label %loop, label %exit
 *          br i1 %more, label %loop, label %exit
 */
import { everyPredecessor, isConditional } from '../../core/analysis/block-shape';
import { findLoopsAgain } from '../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../core/analysis/loops';
import type { BasicBlock } from '../../core/ir/block';
import { constantInt, poison } from '../../core/ir/constants';
import { createJump, createSwitch } from '../../core/ir/create';
import { is } from '../../core/ir/instruction';
import { I32 } from '../../core/ir/types';
import { setWeights } from '../../core/transform/branch-weights';
import { eraseDeadBlocks } from '../../core/transform/dead-blocks';
import { replaceAndErase } from '../../core/transform/dead-code';
import { replaceTerminator } from '../../core/transform/edges';
import { splitInLoop } from '../../core/transform/loop-edges';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../core/transform/merge-blocks';
import { removePredecessor } from '../../core/transform/phis';
import { destinationFor } from '../../core/transform/terminators';
import { defineLoopPass, type LoopContext } from '../pass';
import { why, type Reason } from '../reason';
import { closeLoops } from './lcssa';
import { blocksInOrder, instructionsOf, isIrreducible } from './shared/body';
import { moveOutward } from './shared/reshape';

export const loopSimplifycfg = defineLoopPass<{ foldsBranches: boolean }>({
  name: 'loop-simplifycfg',
  className: 'LoopSimplifyCFGPass',
  summary: 'Decide constant branches and merge blocks inside loops',
  whenIdle: 'no loop has a branch on a constant, or two blocks that could be one',
  options: {
    foldsBranches: {
      default: true,
      flag: 'enable-loop-simplifycfg-term-folding',
      summary: 'Decide the branches of a loop whose conditions are constants',
    },
  },
  run(loop, cx) {
    if (cx.options.foldsBranches) decideBranches(loop, cx);
    mergeBlocks(loop, cx);
  },
});

/** What becomes of a loop once its constant branches are decided. */
interface Outcome {
  /** For each of those branches, its block and the only place where it can go. */
  readonly decided: ReadonlyMap<BasicBlock, BasicBlock>;
  readonly deadBlocks: readonly BasicBlock[];
  readonly deadExits: readonly BasicBlock[];
}

function decideBranches(loop: Loop, cx: LoopContext<unknown>): void {
  const { forest } = cx;
  const { latch, preheader } = loop;
  if (!latch || !preheader || ![...loop.blocks].some(onlyLiveSuccessor)) return;
  const outcome = predict(loop, forest);
  const { decided, deadBlocks, deadExits } = outcome;
  if (decided.size === 0) return;
  const sources = [...decided.keys()];
  const obstacle = obstacleTo(outcome, loop, latch, forest);
  if (obstacle) return cx.missed(why`The constant branch in ${sources} stays: ${obstacle}`);

  const lost = [...deadBlocks, ...deadExits];
  const effect = lost.length > 0 ? why`, so the loop never comes to ${lost}` : '';
  const reason = why`The branch in ${sources} can go only one way${effect}`;
  const left = cx.rewrite(reason, () => {
    const entrance = deadExits.length > 0 ? keepReachable(deadExits, preheader, forest) : undefined;
    for (const [block, target] of decided) jumpOnlyTo(target, block, loop);
    eraseDeadBlocks(deadBlocks, true);
    findLoopsAgain(forest, deadBlocks, loop);
    return entrance ? moveOutward(loop, entrance, forest) : [];
  });
  closeLoops(left.slice(-1), forest, cx);
}

function onlyLiveSuccessor({ terminator, uniqueSuccessor }: BasicBlock): BasicBlock | undefined {
  if (!isConditional(terminator) && !is(terminator, 'switch')) return undefined;
  if (terminator.condition.kind === 'int') return destinationFor(terminator, terminator.condition);
  return is(terminator, 'br') ? uniqueSuccessor : undefined;
}

function predict(loop: Loop, forest: LoopForest): Outcome {
  const blocks = blocksInOrder(loop);
  const live = new Set([loop.header]);
  const decided = new Map<BasicBlock, BasicBlock>();
  for (const block of blocks) {
    if (!live.has(block)) continue;
    // An inner loop has had its own turn.
    const only = forest.loopOf(block) === loop ? onlyLiveSuccessor(block) : undefined;
    if (only) decided.set(block, only);
    for (const next of only ? [only] : block.successors) live.add(next);
  }
  const isDeadExit = (exit: BasicBlock): boolean =>
    !live.has(exit) && everyPredecessor(exit, (source) => loop.has(source));
  const deadBlocks = blocks.filter((block) => !live.has(block));
  return { decided, deadBlocks, deadExits: loop.exits.filter(isDeadExit) };
}

function obstacleTo(
  { decided, deadBlocks, deadExits }: Outcome,
  loop: Loop,
  latch: BasicBlock,
  forest: LoopForest,
): Reason | undefined {
  if (isIrreducible(loop, forest)) return why`the loop has a cycle with two entrances`;
  const dead = new Set(deadBlocks);
  const isLive = (from: BasicBlock, to: BasicBlock): boolean =>
    loop.has(from) && !dead.has(from) && (decided.get(from) ?? to) === to;
  if (!isLive(latch, loop.header)) return why`the loop would end, which is work for simplifycfg`;
  const staying = new Set([latch]);
  // As in LLVM, one sweep upward must do: a way round through an inner back edge is not seen.
  for (const block of blocksInOrder(loop).toReversed()) {
    if (block.successors.some((to) => staying.has(to) && isLive(block, to))) staying.add(block);
  }
  const leaving = [...loop.blocks].find((block) => !staying.has(block) && !dead.has(block));
  if (leaving) return why`${leaving} might no longer be in the loop`;
  if (deadExits.length === 0) return undefined;
  if (loop.header.fn.attributes.fn.has('presplitcoroutine')) {
    return why`a coroutine must keep its exits until it is split`;
  }
  const token = instructionsOf(loop).find(
    ({ type, users }) =>
      type.kind === 'token' && users.some((u) => u.kind === 'instruction' && !loop.has(u.block)),
  );
  if (token) return why`the token ${token} is used after the loop`;
  const pad = deadExits.find((exit) => exit.isPad && !is(exit.firstNonPhi, 'landingpad'));
  return pad && why`only an exception can lead to ${pad}`;
}

/**
 * Deleting an exit could end an outer loop, which a loop pass must not do. So each keeps an edge, from
 * a switch in the preheader that never takes it. Gives the new preheader.
 */
function keepReachable(
  exits: readonly BasicBlock[],
  preheader: BasicBlock,
  forest: LoopForest,
): BasicBlock {
  const entrance = splitInLoop(preheader.terminator, forest);
  for (const exit of exits) {
    const stale = exit.isPad ? [...exit.phis, exit.firstNonPhi] : exit.phis;
    for (const inst of stale) replaceAndErase(inst, poison(inst.type));
  }
  const cases = exits.map((block, index) => ({ value: constantInt(I32, index + 1), block }));
  const dummy = replaceTerminator(preheader, createSwitch(constantInt(I32, 0), entrance, cases));
  if (preheader.fn.metadata('prof')) setWeights(dummy, [1n, ...exits.map(() => 0n)]);
  return entrance;
}

function jumpOnlyTo(target: BasicBlock, block: BasicBlock, loop: Loop): void {
  const lost = block.successors;
  lost.splice(lost.indexOf(target), 1);
  for (const next of lost) removePredecessor(next, block, !loop.has(next));
  replaceTerminator(block, createJump(target));
}

function mergeBlocks(loop: Loop, cx: LoopContext<unknown>): void {
  for (const block of [...loop.blocks]) {
    const above = block.singlePredecessor && mergeablePredecessor(block);
    if (!above || cx.forest.loopOf(above) !== loop) continue;
    cx.rewrite(why`Merged ${block} into ${above}: neither ever runs without the other`, () => {
      cx.forest.remove(block);
      mergeIntoPredecessor(block, above);
    });
  }
}
