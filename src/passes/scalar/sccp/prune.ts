/** Removes the blocks that never run and the edges that are never taken. */
import { BasicBlock } from '../../../core/ir/block';
import { createJump, createUnreachable } from '../../../core/ir/create';
import { insert, insertBlock, removeCase, setMetadata, setOperand } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Switch } from '../../../core/ir/instruction';
import { cutOffAt, eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { replaceTerminator } from '../../../core/transform/edges';
import { removePredecessor } from '../../../core/transform/phis';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Solver } from './solver';

export function prune(fn: IRFunction, solver: Solver, cx: PassContext<unknown>): void {
  const dead = fn.blocks.filter((block) => !solver.canRun(block));
  const undecided = fn.blocks.filter(
    (block) => solver.canRun(block) && block.successors.some((to) => !solver.canTake(block, to)),
  );
  if (dead.length + undecided.length === 0) return;
  if (dead[0] === fn.lastBlock && dead[0].isEntry && dead[0].first?.opcode === 'unreachable')
    return;
  // A dead block may be an exception pad, or define what another uses, so they go all at once.
  let reason = why`Deleted ${dead}, which no branch that can be taken leads to`;
  if (dead.length === 0) reason = why`Removed the edges from ${undecided} that are never taken`;
  if (dead[0] === fn.entry) reason = why`Emptied ${fn}, which no code that can run calls`;
  cx.rewrite(reason, () => {
    for (const block of dead) cutOffAt(block.firstNonPhi);
    let trap: BasicBlock | undefined;
    for (const block of undecided) {
      dropEdges(block, solver, (before) => (trap ??= newTrap(before)));
    }
    eraseDeadBlocks(dead.filter((block) => !block.hasAddressTaken && !block.isEntry));
  });
}

function newTrap(before: BasicBlock): BasicBlock {
  const trap = insertBlock(new BasicBlock('default.unreachable'), before.fn, before);
  insert(createUnreachable(), trap);
  return trap;
}

function dropEdges(
  block: BasicBlock,
  solver: Solver,
  trapBefore: (block: BasicBlock) => BasicBlock,
): void {
  const { terminator, successors } = block;
  const taken = new Set(successors.filter((to) => solver.canTake(block, to)));
  if (taken.size > 1 && terminator.opcode === 'switch') {
    if (!taken.has(terminator.defaultBlock)) {
      removePredecessor(terminator.defaultBlock, block);
      setOperand(terminator, 1, trapBefore(terminator.defaultBlock));
    }
    return dropCases(terminator, taken);
  }
  const [target] = taken;
  const kept = successors.indexOf(target);
  for (const to of successors.filter((_, at) => at !== kept)) {
    removePredecessor(to, block);
  }
  replaceTerminator(block, target ? createJump(target) : createUnreachable());
}

function dropCases(inst: Switch, taken: ReadonlySet<BasicBlock>): void {
  const profile = inst.metadata('prof');
  const weights = [...(profile?.operands ?? [])];
  const firstWeight = weights.length - inst.keys.length;
  for (let index = 0; index < inst.keys.length;) {
    const target = inst.operand(index + 2) as BasicBlock;
    if (taken.has(target)) {
      index++;
      continue;
    }
    removePredecessor(target, inst.block);
    removeCase(inst, index);
    // The last case has moved into the gap, and its weight follows.
    if (profile) weights.copyWithin(firstWeight + index, -1).pop();
  }
  if (profile) setMetadata(inst, 'prof', inst.fn.module.metadata.tuple(weights));
}
