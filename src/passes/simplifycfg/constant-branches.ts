/**
 * Turns a branch that can go only one way into a jump.
 *
 *   br i1 true, label %a, label %b   =>   br label %a
 */
import type { BasicBlock } from '../../core/ir/block';
import { createJump } from '../../core/ir/create';
import { setMetadata } from '../../core/ir/edit';
import type { Branch, Switch } from '../../core/ir/instruction';
import { replaceTerminator } from '../../core/transform/blocks';
import { eraseDeadChains } from '../../core/transform/dead-code';
import { removePredecessor } from '../../core/transform/phis';
import type { PassContext } from '../pass';
import { why } from '../reason';
import type { Options } from './options';

export function foldConstantBranch(block: BasicBlock, cx: PassContext<Options>): boolean {
  const { terminator } = block;
  if (terminator.opcode !== 'br' && terminator.opcode !== 'switch') return false;
  const { condition } = terminator;
  const target = condition && (block.uniqueSuccessor ?? takenSuccessor(terminator));
  if (!target) return false;
  const cause = block.uniqueSuccessor
    ? 'every way leads there'
    : why`its condition is ${condition}`;
  cx.rewrite(why`${block} now jumps straight to ${target}: ${cause}`, () =>
    jumpTo(terminator, target),
  );
  return true;
}

function takenSuccessor(terminator: Branch | Switch): BasicBlock | undefined {
  const { condition } = terminator;
  if (condition?.kind !== 'int') return undefined;
  if (terminator.opcode === 'br') return terminator.successors[condition.value === 1n ? 0 : 1];
  return (
    terminator.cases.find(({ value }) => value === condition)?.block ?? terminator.defaultBlock
  );
}

function jumpTo(terminator: Branch | Switch, target: BasicBlock): void {
  const { block, successors } = terminator;
  const kept = successors.indexOf(target);
  successors.forEach((successor, edge) => edge !== kept && removePredecessor(successor, block));
  // Removing an edge may have replaced the condition, if that was a phi.
  const { operands } = terminator;
  const jump = replaceTerminator(block, createJump(target));
  for (const kind of ['llvm.loop', 'annotation'])
    setMetadata(jump, kind, terminator.metadata(kind));
  eraseDeadChains(operands);
}
