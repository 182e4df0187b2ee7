/** The sweep before each round: it folds constants, drops dead code, and fills the worklist. */
import { foldOperation } from '../../core/analysis/fold';
import { reversePostorder } from '../../core/analysis/graph-order';
import type { BasicBlock } from '../../core/ir/block';
import { replaceAllUses } from '../../core/ir/edit';
import type { Instruction } from '../../core/ir/instruction';
import { isConstant } from '../../core/ir/values';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import { why } from '../reason';
import type { Combiner } from './combiner';
import { emptyFrom, hasCodeFrom, poisonUses, untakenSuccessors } from './dead-edges';

export function prepare(cx: Combiner): void {
  const { fn, pass, worklist } = cx;
  const live = new Set<BasicBlock>();
  const instructions: Instruction[] = [];
  for (const block of reversePostorder(fn)) {
    if (cx.deadEdges.isCutOff(block)) {
      markDead(block, block.successors, cx);
      continue;
    }
    live.add(block);
    for (const inst of block.instructions) if (!foldConstants(inst, cx)) instructions.push(inst);
    markDead(block, untakenSuccessors(block.terminator), cx);
  }
  for (const block of fn.blocks) {
    const { first } = block;
    if (live.has(block) || !first || !hasCodeFrom(first)) continue;
    pass.rewrite(why`Emptied ${block}, which never runs`, () => emptyFrom(first));
  }
  // From the bottom up, so that whole chains go, and the top is visited first.
  for (const inst of instructions.reverse()) {
    if (!isTriviallyDead(inst)) worklist.push(inst);
    else pass.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
  }
}

function markDead(
  block: BasicBlock,
  targets: readonly BasicBlock[],
  { deadEdges, pass }: Combiner,
): void {
  for (const target of new Set(targets)) {
    const entries = deadEdges.add(block, target);
    if (entries.length === 0) continue;
    const reason = why`${block} never goes to ${target}, so the phis there may take poison from it`;
    pass.rewrite(reason, () => poisonUses(entries));
  }
}

function foldConstants(inst: Instruction, { fn, pass }: Combiner): boolean {
  if (!inst.hasUses || inst.operandCount === 0 || !isConstant(inst.operand(0))) return false;
  const constant = foldOperation(inst, fn.module.layout, fn);
  if (!constant) return false;
  pass.rewrite(why`${inst} is ${constant}, because its operands are constants`, () => {
    replaceAllUses(inst, constant);
    if (isTriviallyDead(inst)) eraseKeepingDebugInfo(inst);
  });
  return true;
}
