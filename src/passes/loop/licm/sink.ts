/**
 * Moves to the exits what only the code after the loop needs, since only its last value counts.
 *
 *   loop: %sq = mul i32 %i, %i                 exit: %i.lcssa = phi i32 [ %i, %loop ]
 *   exit: %r = phi i32 [ %sq, %loop ]    =>          %sq.le = mul i32 %i.lcssa, %i.lcssa
 */
import { DominanceTree } from '../../../core/analysis/dominance';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { isFreeAddress } from '../../../core/facts/target/addressing';
import type { BasicBlock } from '../../../core/ir/block';
import { poison } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { insert, setName, setUse } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import {
  eraseKeepingDebugInfo,
  isTriviallyDead,
  replaceAndErase,
} from '../../../core/transform/dead-code';
import { dropLocation } from '../../../core/transform/debug-info';
import { canGatherEdges, gatherEdges, valueAtExit } from '../../../core/transform/loop-edges';
import { blockOfUse } from '../../../core/transform/ssa-updater';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { LoopMemory } from './memory';
import { isMovableKind, obstacleInItself } from './movable';

export function sinkResults(
  loop: Loop,
  forest: LoopForest,
  memory: LoopMemory,
  cx: PassContext<unknown>,
): void {
  // The function's tree would have to be built anew after each loop that got a new exit.
  const tree = new DominanceTree<BasicBlock>({
    root: loop.header,
    successors: (block) => block.successors.filter((next) => loop.has(next)),
    predecessors: (block) => block.predecessors,
  });
  const blocks = [loop.header];
  for (const block of blocks) for (const child of tree.children(block)) blocks.push(child);
  // Bottom up, because an instruction that leaves may let its operands follow.
  for (const block of blocks.toReversed()) {
    if (forest.loopOf(block) !== loop) continue;
    for (const inst of block.instructions.toReversed()) {
      if (isTriviallyDead(inst)) {
        cx.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
      } else if (isNeededOnlyAfter(inst, loop)) {
        const obstacle = obstacleInItself(inst) ?? memory.obstacleToSinking(inst);
        if (!obstacle) sink(inst, loop, forest, cx);
        else cx.missed(why`${inst} is needed only after the loop, but stays in it: ${obstacle}`);
      }
    }
  }
}

function isInside(user: Value, loop: Loop): boolean {
  return user.kind === 'instruction' && loop.has(user.block);
}

function exitPhisOf(inst: Instruction, loop: Loop): Phi[] {
  return [...new Set(inst.users)].filter((u): u is Phi => is(u, 'phi') && !loop.has(u.block));
}

function isNeededOnlyAfter(inst: Instruction, loop: Loop): boolean {
  if (!isMovableKind(inst) || mayHaveSideEffects(inst)) return false;
  const inside = inst.users.filter((user) => isInside(user, loop));
  if (inside.length > 0 && !isPartOfAccesses(inst, inside)) return false;
  const phis = exitPhisOf(inst, loop);
  // A call inside a funclet would need a bundle that names it.
  if (inst.opcode === 'call' && phis.length > 0 && hasFunclets(inst)) return false;
  return inside.length < inst.users.length && phis.every(({ block }) => block.firstInsertionPoint);
}

function hasFunclets({ fn }: Instruction): boolean {
  if (!fn.personality) return false;
  return fn.blocks.some((block) => block.isPad && !is(block.firstNonPhi, 'landingpad'));
}

/** An address that the loads and stores beside it compute for free is copied rather than moved. */
function isPartOfAccesses(inst: Instruction, users: readonly Value[]): boolean {
  if (!is(inst, 'getelementptr') || !isFreeAddress(inst)) return false;
  return users.every((u) => (is(u, 'load') || is(u, 'store')) && u.block === inst.block);
}

function sink(inst: Instruction, loop: Loop, forest: LoopForest, cx: PassContext<unknown>): void {
  const tree = dominatorTree(inst.fn);
  const deadUses = inst.uses.filter((use) => !tree.isReachable(blockOfUse(use)));
  if (deadUses.length > 0) {
    cx.rewrite(why`Code that never runs no longer uses ${inst}`, () => {
      for (const use of deadUses) setUse(use, poison(inst.type));
    });
  }
  const isMixed = (phi: Phi): boolean => phi.operands.some((value) => value !== inst);
  const shared = new Set(exitPhisOf(inst, loop).flatMap((phi) => (isMixed(phi) ? phi.block : [])));
  if ([...shared].some((exit) => exit.isPad || !canGatherEdges(exit, exit.predecessors))) return;

  const reason = why`Sank ${inst} out of the loop at ${loop.header}:
    the code after it needs only the last value`;
  cx.rewrite(reason, () => {
    for (const exit of shared) {
      for (const source of new Set(exit.predecessors)) {
        gatherEdges(forest, exit, [source], '.split.loop.exit', true);
      }
    }
    const copies = new Map<BasicBlock, Instruction>();
    for (const phi of exitPhisOf(inst, loop)) {
      const copy = copies.get(phi.block) ?? copyToExit(inst, phi, forest);
      copies.set(phi.block, copy);
      replaceAndErase(phi, copy);
    }
    if (!inst.hasUses) eraseKeepingDebugInfo(inst);
  });
}

function copyToExit(inst: Instruction, phi: Phi, forest: LoopForest): Instruction {
  const above = present(phi.block.firstInsertionPoint, 'a place in the exit');
  const copy = insert(copyInstruction(inst), { above });
  if (inst.name !== '') setName(copy, `${inst.name}.le`);
  dropLocation(copy);
  for (const use of copy.operandUses) {
    setUse(use, valueAtExit(use.value, phi.block, phi.incomingBlocks, forest));
  }
  return copy;
}
