/** Finds what a function really needs, starting from its effects and working backwards. */
import { searchBlocks } from '../../../core/analysis/graph-order';
import {
  controlDependences,
  EXIT,
  postDominatorTree,
} from '../../../core/analysis/post-dominators';
import type { BasicBlock } from '../../../core/ir/block';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';

function isAlwaysLive(inst: Instruction): boolean {
  if (inst.info.pad || mayHaveSideEffects(inst)) return true;
  return inst.isTerminator && inst.opcode !== 'br' && inst.opcode !== 'switch';
}

/** A loop may never end, and removing it would change that. So may code that cannot return. */
export function loopBranches(fn: IRFunction): Instruction[] {
  return searchBlocks(fn).backEdges.map(([latch]) => latch.terminator);
}

function branchesThatMayNotReturn(fn: IRFunction): Instruction[] {
  const tree = postDominatorTree(fn);
  const doomed = new Set(
    tree.children(EXIT).filter((top) => top !== EXIT && top.terminator.opcode !== 'ret'),
  );
  for (const node of doomed) for (const child of tree.children(node)) doomed.add(child);
  return [...doomed].flatMap((node) => (node === EXIT ? [] : node.terminator));
}

export function liveInstructions(fn: IRFunction): Set<Instruction> {
  const deciders = controlDependences(fn);
  const roots = [
    fn.instructions.filter(isAlwaysLive),
    loopBranches(fn),
    branchesThatMayNotReturn(fn),
  ];
  const live = new Set(roots.flat());
  const needed = new Set<BasicBlock>();
  /** It matters whether control gets to this block, so the branches that decide that are live. */
  const needBlock = (block: BasicBlock): void => {
    if (needed.has(block)) return;
    needed.add(block);
    for (const decider of deciders.take(block)) if (decider !== EXIT) live.add(decider.terminator);
  };

  // A set's iteration takes in what is added to it on the way.
  for (const inst of live) {
    spendFuel();
    needBlock(inst.block);
    for (const operand of inst.operands) if (isInstruction(operand)) live.add(operand);
    // A phi's value depends on which way control came.
    if (inst.opcode === 'phi') inst.incomingBlocks.forEach(needBlock);
    if (inst.isTerminator && !inst.block.singleSuccessor) inst.successors.forEach(needBlock);
  }
  return live;
}
