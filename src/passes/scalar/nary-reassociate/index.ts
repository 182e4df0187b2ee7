/**
 * Regroups a sum, product, minimum, maximum or address so that it reuses one computed earlier.
 *
 *   %ac  = add i32 %a, %c
 *   %ab  = add i32 %a, %b                   %ac  = add i32 %a, %c
 *   %abc = add i32 %ab, %c          =>      %abc = add i32 %ac, %b
 *
 * It walks the dominator tree, remembering each expression in canonical form (`available.ts`).
 * At `(a + b) + c` it asks whether `a + c` or `b + c` is already there.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { replaceAllUses } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { eraseDeadChains } from '../../../core/transform/dead-code';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { regroupAddress } from './addresses';
import { regroupArithmetic } from './arithmetic';
import { Available, type Regrouping } from './available';
import { regroupExtremum } from './extrema';

/**
 * One regrouping can enable another, so the walk repeats. But two can also undo each other, or one
 * can give back what it was given. So it stops after this many rounds that leave the function no
 * smaller than it has already been, which makes it certain to end.
 */
const MAX_IDLE_ROUNDS = 8;

export const naryReassociate = definePass({
  name: 'nary-reassociate',
  summary: 'Regroup sums, products, extrema and addresses to reuse earlier results',
  whenIdle: 'no sum, product, minimum, maximum or address has a part that was computed earlier',
  run(fn, cx) {
    let smallest = Infinity;
    let idleRounds = 0;
    while (idleRounds < MAX_IDLE_ROUNDS && regroupAll(fn, cx)) {
      const size = fn.instructions.length;
      idleRounds = size < smallest ? 0 : idleRounds + 1;
      smallest = Math.min(smallest, size);
    }
  },
});

function regroupAll(fn: IRFunction, cx: PassContext<object>): boolean {
  const dominators = dominatorTree(fn);
  const available = new Available(fn, dominators, cx);
  const replaced: Instruction[] = [];
  for (const inst of dominators.preorder().flatMap((block) => block.instructions)) {
    if (!available.evolution.has(inst)) continue;
    const expression = available.evolution.of(inst);
    const regrouping = findRegrouping(inst, available);
    if (!regrouping) {
      available.add(expression, inst);
      continue;
    }
    const result = cx.rewrite(regrouping.reason, () => apply(regrouping, inst));
    replaced.push(inst);
    // The new form may not canonicalize as the old did, though it has the same value.
    for (const form of new Set([available.evolution.of(result), expression])) {
      available.add(form, result);
    }
  }
  if (replaced.length === 0) return false;
  // The old instructions stay until now, because a later regrouping may reuse their operands.
  cx.rewrite(why`Removed the replaced instructions, and those that only they used`, () => {
    eraseDeadChains(replaced);
  });
  return true;
}

function findRegrouping(inst: Instruction, available: Available): Regrouping | undefined {
  if (inst.opcode === 'add' || inst.opcode === 'mul') return regroupArithmetic(inst, available);
  if (inst.opcode === 'getelementptr') return regroupAddress(inst, available);
  return regroupExtremum(inst, available);
}

function apply({ reuse, build }: Regrouping, inst: Instruction): Instruction {
  reuse.weakened.forEach(dropPoisonAnnotations);
  const result = build();
  replaceAllUses(inst, result);
  return result;
}
