/**
 * Turns a terminator that can go only one way into a jump.
 *
 *   br i1 true, label %a, label %b   =>   br label %a
 */
import { isConditional, isDeadEnd } from '../../core/analysis/block-shape';
import type { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { destroyConstant } from '../../core/ir/constants';
import { createBranch, createJump, createUnreachable } from '../../core/ir/create';
import { is, type Instruction, type Switch, type SwitchCase } from '../../core/ir/instruction';
import { setWeights, weightsOf } from '../../core/transform/branch-weights';
import { replaceTerminator } from '../../core/transform/edges';
import { copyMetadata } from '../../core/transform/merge-metadata';
import { removeEdges } from '../../core/transform/phis';
import {
  destinationFor,
  lostEdges,
  narrowTerminator,
  swapTerminator,
} from '../../core/transform/terminators';
import { why, type Reason } from '../reason';
import type { PassContext } from '../pass';
import { removeCasesWhere } from '../../core/transform/switch-cases';

interface Context extends PassContext<unknown> {
  /** Whether a condition that is no longer needed is left for a later pass to erase. */
  readonly keepsConditions?: boolean;
}

export function foldConstantTerminator(block: BasicBlock, cx: Context): void {
  const { terminator } = block;
  if (is(terminator, 'switch')) return foldSwitch(terminator, cx);
  if (is(terminator, 'indirectbr')) return foldKnownAddress(terminator, cx);
  if (!isConditional(terminator)) return;
  const { condition, successors } = terminator;
  if (successors[0] === successors[1]) {
    jump(terminator, successors[0], why`both ways lead there`, cx);
  } else if (condition.kind === 'int') {
    jump(terminator, destinationFor(terminator, condition), why`its condition is ${condition}`, cx);
  }
}

function jump(terminator: Instruction, target: BasicBlock, cause: Reason, cx: Context): void {
  const { block } = terminator;
  cx.rewrite(why`${block} now jumps straight to ${target}: ${cause}`, () => {
    const swap = cx.keepsConditions ? replaceTerminator : swapTerminator;
    removeEdges(block, lostEdges(block, [target]));
    const replacement = swap(block, createJump(target));
    if (is(terminator, 'br')) copyMetadata(replacement, terminator, 'llvm.loop', 'annotation');
  });
}

function foldSwitch(inst: Switch, cx: Context): void {
  const { block, defaultBlock } = inst;
  const isRedundant = (entry: SwitchCase): boolean => entry.block === defaultBlock;
  if (inst.condition.kind !== 'int' && !block.uniqueSuccessor && inst.cases.some(isRedundant)) {
    const reason = why`Removed the cases of ${block} that go to ${defaultBlock},
      as the default does`;
    cx.rewrite(reason, () => removeCasesWhere(inst, isRedundant, 'default'));
  }
  const { condition, cases } = inst;
  if (condition.kind === 'int') {
    return jump(inst, destinationFor(inst, condition), why`its condition is ${condition}`, cx);
  }
  const only = cases.length > 0 && isDeadEnd(defaultBlock) ? cases[0].block : defaultBlock;
  if (cases.every((entry) => entry.block === only)) {
    return jump(inst, only, why`every way that can be taken leads there`, cx);
  }
  if (cases.length > 1) return;
  cx.rewrite(why`The switch in ${block} has one case, so it became a branch`, () => {
    const isEqual = new Builder(inst).compare('eq', condition, cases[0].value, 'cond');
    const branch = replaceTerminator(block, createBranch(isEqual, cases[0].block, defaultBlock));
    setWeights(branch, weightsOf(inst)?.toReversed());
    copyMetadata(branch, inst, 'make.implicit');
  });
}

function foldKnownAddress(inst: Instruction, cx: Context): void {
  const { block } = inst;
  const operand = inst.operand(0);
  const address = is(operand, 'bitcast') ? operand.value : operand;
  if (address.kind !== 'blockaddress') return;
  const isListed = inst.successors.includes(address.block);
  const reason = isListed
    ? why`${block} now jumps straight to ${address.block}: that is the address it is given`
    : why`${block} now ends in unreachable: its indirectbr does not list ${address.block}`;
  cx.rewrite(reason, () => {
    narrowTerminator(block, isListed ? createJump(address.block) : createUnreachable());
    if (!address.hasUses) destroyConstant(address);
  });
}
