/** Narrows an `indirectbr` to the blocks that it can really reach. */
import type { BasicBlock } from '../../../../core/ir/block';
import { createBranch, createJump, createUnreachable } from '../../../../core/ir/create';
import { removeOperand } from '../../../../core/ir/edit';
import { is, type Instruction, type Select } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import {
  setWeights,
  unlessAllZero,
  weightsOf,
  type Weights,
} from '../../../../core/transform/branch-weights';
import { removePredecessor } from '../../../../core/transform/phis';
import { narrowTerminator, swapTerminator } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';

export function simplifyIndirectBranch(inst: Instruction, cx: Context): boolean {
  const { block, successors } = inst;
  const possible = new Set(successors.filter((successor) => successor.hasAddressTaken));
  if (possible.size < successors.length) {
    cx.rewrite(
      why`The indirectbr in ${block} lost the destinations that are repeated,
        or whose address is never taken`,
      () => keepOnceEach(inst, possible),
    );
  }
  if (possible.size < 2) {
    const only = [...possible].at(0);
    cx.rewrite(
      why`The indirectbr in ${block} can go ${only ? why`only to ${only}` : 'nowhere'}`,
      () => {
        swapTerminator(block, only ? createJump(only) : createUnreachable());
      },
    );
    return false;
  }
  const address = inst.operand(0);
  if (!is(address, 'select')) return false;
  const { trueValue, falseValue } = address;
  if (trueValue.kind !== 'blockaddress' || falseValue.kind !== 'blockaddress') return false;
  branchOnSelect(inst, address, [trueValue.block, falseValue.block], weightsOf(address), cx);
  return true;
}

function keepOnceEach(inst: Instruction, possible: ReadonlySet<BasicBlock>): void {
  const waiting = new Set(possible);
  // When a destination goes, the last takes its place.
  for (let index = 1; index < inst.operandCount; index++) {
    const target = inst.operand(index);
    if (target.kind !== 'block' || waiting.delete(target)) continue;
    removePredecessor(target, inst.block);
    removeOperand(inst, index--);
  }
}

function branchAmong(targets: readonly BasicBlock[], condition: Value): Instruction {
  if (targets.length === 2) return createBranch(condition, targets[0], targets[1]);
  return targets.length === 1 ? createJump(targets[0]) : createUnreachable();
}

/** Replaces a terminator whose operand is a select by a branch on that select's condition. */
export function branchOnSelect(
  terminator: Instruction,
  select: Select,
  targets: readonly BasicBlock[],
  weights: Weights | undefined,
  cx: Context,
): void {
  const { block, successors } = terminator;
  const listed = [...new Set(targets)].filter((target) => successors.includes(target));
  cx.rewrite(
    why`${block} now tests ${select.condition} itself: ${select} has only two values`,
    () => {
      const replacement = narrowTerminator(block, branchAmong(listed, select.condition), true);
      if (listed.length === 2) setWeights(replacement, unlessAllZero(weights));
    },
  );
}
