import { dropOperands, erase } from '../../core/ir/edit';
import type { Instruction } from '../../core/ir/instruction';
import { VOID } from '../../core/ir/types';
import { isInstruction } from '../../core/ir/values';
import { Worklist } from '../../core/support/worklist';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import { salvageDebugInfo } from '../../core/transform/debug-info';
import type { PassContext } from '../pass';
import { why } from '../reason';

/** Erases those of the candidates that are dead, then whatever only they needed: a rewrite each. */
export function eraseUnused(candidates: readonly Instruction[], cx: PassContext<unknown>): void {
  const worklist = new Worklist(candidates);
  const wasUsed = new Set<Instruction>();
  for (const inst of worklist) {
    if (!inst.parent || !isTriviallyDead(inst)) continue;
    for (const operand of inst.operands.filter(isInstruction)) {
      worklist.add(operand);
      wasUsed.add(operand);
    }
    const reason =
      inst.type === VOID
        ? why`Deleted ${inst}, which has no effect`
        : why`Deleted ${inst}, which is ${wasUsed.has(inst) ? 'no longer' : 'not'} used`;
    cx.rewrite(reason, () => eraseKeepingDebugInfo(inst));
  }
}

/** Erases instructions that nothing but each other uses: a rewrite each, and one for all cycles. */
export function eraseDeadSet(
  dead: readonly Instruction[],
  because: string,
  cx: PassContext<unknown>,
): void {
  const remaining = new Set(dead);
  const worklist = new Worklist(dead);
  for (const inst of worklist) {
    if (!remaining.has(inst) || inst.hasUses) continue;
    remaining.delete(inst);
    worklist.addAll(inst.operands.filter(isInstruction));
    cx.rewrite(why`Removed ${inst}: ${because}`, () => eraseKeepingDebugInfo(inst));
  }
  if (remaining.size === 0) return;
  cx.rewrite(why`Removed ${[...remaining]}: they are used, but only by each other`, () => {
    for (const inst of remaining) salvageDebugInfo(inst);
    remaining.forEach(dropOperands);
    remaining.forEach((inst) => erase(inst));
  });
}
