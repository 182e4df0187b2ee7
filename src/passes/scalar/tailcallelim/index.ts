/**
 * Marks the calls that need nothing of their caller's frame as `tail` (`mark-tails.ts`), and turns
 * a function that ends by calling itself into a loop (`recursion.ts`, `make-loop.ts`).
 *
 *   define i32 @gcd(i32 %a, i32 %b) {             tailrecurse:
 *     ...                                           %a.tr = phi i32 [%a, %entry], [%b.tr, %more]
 *   more:                                    =>     %b.tr = phi i32 [%b, %entry], [%rest, %more]
 *     %r = call i32 @gcd(i32 %b, i32 %rest)         ...
 *     ret i32 %r                                  more: br label %tailrecurse
 */
import { clearFlags } from '../../../core/ir/edit';
import { callHas } from '../../../core/ir/effects';
import { is, isCallLike } from '../../../core/ir/instruction';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { discountEntries } from './entry-count';
import { flagsLostByReordering } from './keep-flags';
import { makeLoop } from './make-loop';
import { markTailCalls } from './mark-tails';
import { findTailRecursions } from './recursion';

export const tailcallelim = definePass({
  name: 'tailcallelim',
  className: 'TailCallElimPass',
  summary: 'Mark tail calls, and turn tail recursion into a loop',
  whenIdle: 'there is no call that could be marked tail',
  run(fn, cx) {
    if (fn.attributes.fn.string('disable-tail-calls') === 'true') return;
    // After a setjmp, any later call may come back to this frame.
    if (!fn.instructions.some((inst) => isCallLike(inst) && callHas(inst, 'returns_twice'))) {
      markTailCalls(fn, cx);
    }
    const recursions = findTailRecursions(fn, cx);
    if (recursions.length === 0) return;
    const blocks = recursions.map(({ call }) => call.block);
    const accumulator = recursions.find((recursion) => recursion.accumulator)?.accumulator;
    const lost = accumulator ? flagsLostByReordering(accumulator) : 0;
    if (accumulator && lost !== 0) {
      cx.note(
        why`${accumulator} loses its flags: done in the opposite order, it may overflow.
          LLVM 22 keeps them, which is wrong`,
      );
    }
    const carried = accumulator ? why`, and a phi now carries ${accumulator} along` : '';
    cx.rewrite(
      why`${fn} is now a loop: in ${blocks} it jumps to its start in place of calling
        itself${carried}`,
      () => {
        discountEntries(fn, blocks);
        if (accumulator) clearFlags(accumulator, lost);
        // A range was promised of the final result, and not of those on the way.
        if (is(accumulator, 'call')) dropPoisonAnnotations(accumulator);
        makeLoop(fn, recursions);
      },
    );
  },
});
