/** Reading and replacing the terminator of a block, as most of the rewrites do. */
import { BasicBlock } from '../../core/ir/block';
import { createJump } from '../../core/ir/create';
import { insert, insertBlock, setMetadata, setOperand, setUse } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import {
  intrinsicOf,
  is,
  type Branch,
  type Instruction,
  type Phi,
} from '../../core/ir/instruction';
import { positionOfKey } from '../../core/ir/key-positions';
import type { Value } from '../../core/ir/values';
import { replaceTerminator } from '../../core/transform/blocks';
import { totalWeight, weightsOf } from '../../core/transform/branch-weights';
import { eraseDeadChains } from '../../core/transform/dead-code';
import { removeEdges } from '../../core/transform/phis';
import { isProbe } from './costs';
import type { Context } from './options';

export type ConditionalBranch = Branch & { readonly condition: Value };

export function isConditional(inst: Instruction): inst is ConditionalBranch {
  return inst.opcode === 'br' && inst.operandCount > 1;
}

/** Where the block goes, if it ends in an unconditional `br`. */
export function jumpTarget(block: BasicBlock): BasicBlock | undefined {
  return is(block.terminator, 'br') ? block.singleSuccessor : undefined;
}

/** Whether nothing but phis comes before an `unreachable`. */
export function isDeadEnd(block: BasicBlock): boolean {
  return block.firstNonPhi.opcode === 'unreachable';
}

/** The instructions above the terminator. */
export function bodyOf(block: BasicBlock): Instruction[] {
  return block.instructions.slice(0, -1);
}

/** The block of each edge that leads here. Unlike `predecessors`, this costs only what is read. */
export function* eachPredecessor(block: BasicBlock): Generator<BasicBlock> {
  for (let use = block.firstUse; use; use = use.next) {
    if (use.user.kind === 'instruction' && use.user.isTerminator) yield use.user.block;
  }
}

/** A fuzzer measures its progress by the branches that it reaches. */
export function keepsBranches(fn: IRFunction): boolean {
  return fn.attributes.fn.has('optforfuzzing');
}

/**
 * Replaces the terminator by one that has some of its edges. The others are taken out of their
 * phis, and a condition that is no longer needed is erased.
 */
export function narrowTerminator<I extends Instruction>(
  block: BasicBlock,
  replacement: I,
  keepPhis = false,
): I {
  const kept = new Set(replacement.successors);
  const lost = block.successors.filter((successor) => !kept.delete(successor));
  removeEdges(block, lost, keepPhis);
  return swapTerminator(block, replacement);
}

/** Replaces the terminator, and erases a condition that is no longer needed. Phis are left. */
export function swapTerminator<I extends Instruction>(block: BasicBlock, replacement: I): I {
  const { operands } = block.terminator;
  replaceTerminator(block, replacement);
  eraseDeadChains(operands.slice(0, 1));
  return replacement;
}

export function setSuccessor(terminator: Instruction, edge: number, target: BasicBlock): void {
  if (is(terminator, 'switch')) setOperand(terminator, edge + 1, target);
  else setUse(terminator.successorUses[edge], target);
}

export function copyMetadata(to: Instruction, from: Instruction, ...kinds: string[]): void {
  for (const kind of kinds) setMetadata(to, kind, from.metadata(kind));
}

/** Makes a block, in front of `before` or at the end, that holds just this terminator. */
export function addBlock(
  name: string,
  fn: IRFunction,
  before: BasicBlock | undefined,
  terminator: Instruction,
): BasicBlock {
  const block = insertBlock(new BasicBlock(name), fn, before);
  insert(terminator, block);
  return block;
}

/** Stands in for an empty block that, once entered, would branch to itself for ever. */
export function addEndlessLoop(fn: IRFunction): BasicBlock {
  const block = insertBlock(new BasicBlock('infloop'), fn);
  insert(createJump(block), block);
  return block;
}

/** The successors of `block` that `other` has too, and whose phis tell the two apart. */
export function contestedSuccessors(block: BasicBlock, other: BasicBlock): BasicBlock[] {
  const differs = (phi: Phi): boolean =>
    positionOfKey(phi.keys, other) >= 0 && phi.valueFrom(other) !== phi.valueFrom(block);
  return [...new Set(block.successors)].filter((successor) => successor.phis.some(differs));
}

/** Whether the weights say that the branch nearly always takes this edge. */
export function isPredictable(branch: Instruction, edge: number, { options }: Context): boolean {
  const weights = branch.metadata('unpredictable') ? undefined : weightsOf(branch);
  if (!weights || totalWeight(weights) === 0n) return false;
  return weights[edge] * 100n >= totalWeight(weights) * BigInt(options.predictablePercent);
}

/** Whether it is used only in its own block, and by phis on the edges that leave it. */
export function isUsedOnlyLocally(inst: Instruction): boolean {
  return inst.uses.every(({ user, index }) => {
    if (is(user, 'phi')) return user.incomingBlocks[index] === inst.block;
    return user.kind === 'instruction' && user.block === inst.block;
  });
}

export function firstIgnoringProbes(block: BasicBlock): Instruction {
  let inst = block.first;
  while (inst && isProbe(inst)) inst = inst.next;
  return inst ?? block.terminator;
}

/** Whether the block ends by handing over to a slower version of the function. */
export function deoptimizes({ terminator }: BasicBlock): boolean {
  const { previous } = terminator;
  return !!previous && intrinsicOf(previous) === 'llvm.experimental.deoptimize';
}
