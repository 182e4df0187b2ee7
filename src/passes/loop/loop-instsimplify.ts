/**
 * `instsimplify` for the body of one loop. It runs between other loop passes, so it leaves the
 * control flow and the phis at the exits of inner loops as they are.
 *
 *   loop: %k = phi i32 [ 0, %pre ], [ %k, %loop ]
 *         %s = add i32 %i, %k                       =>   loop: call void @use(i32 %i)
 *         call void @use(i32 %s)
 */
import { explainSimplification } from '../../core/analysis/simplify';
import { replaceUsesIf } from '../../core/ir/edit';
import { is, type Instruction } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { isTriviallyDead } from '../../core/transform/dead-code';
import { defineLoopPass, type LoopContext } from '../pass';
import { why } from '../reason';
import { eraseUnused } from '../shared/erase-unused';
import { blocksInOrder, keepsLoopsClosed } from './shared/body';

export const loopInstsimplify = defineLoopPass({
  name: 'loop-instsimplify',
  className: 'LoopInstSimplifyPass',
  summary: 'Apply identities such as x + 0 = x inside loops',
  whenIdle: 'no identity applies to an instruction in a loop',
  run(loop, cx) {
    const blocks = blocksInOrder(loop);
    // Only a phi can use a value from below, so only a changed phi calls for another sweep.
    let stale: Set<Value> | undefined;
    do {
      stale = sweep(
        blocks.flatMap((block) => block.instructions),
        stale,
        cx,
      );
    } while (stale.size > 0);
  },
});

/** Tries those that are `stale`, or at first all. Gives the phis that changed after their turn. */
function sweep(
  body: readonly Instruction[],
  stale: Set<Value> | undefined,
  cx: LoopContext<unknown>,
): Set<Value> {
  const passedPhis = new Set<Value>();
  const next = new Set<Value>();
  const dead: Instruction[] = [];
  for (const inst of body) {
    if (is(inst, 'phi')) passedPhis.add(inst);
    const result = inst.hasUses && (stale?.has(inst) ?? true) && explainSimplification(inst);
    if (result && keepsLoopsClosed(inst, result.value, cx.forest)) {
      for (const user of inst.users) (passedPhis.has(user) ? next : stale)?.add(user);
      cx.rewrite(why`${inst} is ${result.value}, because ${result.because}`, () => {
        replaceUsesIf(inst, result.value, () => true);
      });
    }
    if (isTriviallyDead(inst)) dead.push(inst);
  }
  eraseUnused(dead, cx);
  return next;
}
