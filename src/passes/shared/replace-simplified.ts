import { explainSimplification } from '../../core/analysis/simplify';
import { replaceAllUses } from '../../core/ir/edit';
import type { Instruction } from '../../core/ir/instruction';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import type { PassContext } from '../pass';
import { why } from '../reason';

/** Replaces an instruction that an identity reduces to a known value. Tells whether it did. */
export function replaceSimplified(inst: Instruction, cx: Pick<PassContext, 'rewrite'>): boolean {
  const result = explainSimplification(inst);
  if (!result || !(inst.hasUses || isTriviallyDead(inst))) return false;
  cx.rewrite(why`${inst} is ${result.value}, because ${result.because}`, () => {
    if (inst.hasUses) replaceAllUses(inst, result.value);
    if (isTriviallyDead(inst)) eraseKeepingDebugInfo(inst);
  });
  return true;
}
