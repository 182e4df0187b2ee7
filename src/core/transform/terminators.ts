/** Following and replacing a block's terminator, and making blocks that hold nothing else. */
import { BasicBlock } from '../ir/block';
import { TRUE } from '../ir/constants';
import { insert, insertBlock, setOperand, setUse } from '../ir/edit';
import type { IRFunction } from '../ir/function';
import { is, type Branch, type Instruction, type Switch } from '../ir/instruction';
import { positionOfKey } from '../ir/key-positions';
import type { Value } from '../ir/values';
import { eraseDeadChains } from './dead-code';
import { replaceTerminator } from './edges';
import { removeEdges } from './phis';

/**
 * Replaces the terminator by one that has some of its edges. The others are taken out of their
 * phis, and a condition that is no longer needed is erased.
 */
export function narrowTerminator<I extends Instruction>(
  block: BasicBlock,
  replacement: I,
  keepPhis = false,
): I {
  removeEdges(block, lostEdges(block, replacement.successors), keepPhis);
  return swapTerminator(block, replacement);
}

/** The targets of the edges that go, if one edge to each of `remaining` stays. */
export function lostEdges(block: BasicBlock, remaining: readonly BasicBlock[]): BasicBlock[] {
  const kept = new Set(remaining);
  return block.successors.filter((successor) => !kept.delete(successor));
}

/** Replaces the terminator, and erases a condition that is no longer needed. Phis are left. */
export function swapTerminator<I extends Instruction>(block: BasicBlock, replacement: I): I {
  const { operands } = block.terminator;
  replaceTerminator(block, replacement);
  eraseDeadChains(operands.slice(0, 1));
  return replacement;
}

/** Where a conditional branch or a switch goes when its condition is this constant. */
export function destinationFor(terminator: Branch | Switch, value: Value): BasicBlock {
  if (is(terminator, 'br')) return terminator.successors[value === TRUE ? 0 : 1];
  return terminator.operand(positionOfKey(terminator.keys, value) + 2) as BasicBlock;
}

export function setSuccessor(terminator: Instruction, edge: number, target: BasicBlock): void {
  if (is(terminator, 'switch')) setOperand(terminator, edge + 1, target);
  else setUse(terminator.successorUses[edge], target);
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
