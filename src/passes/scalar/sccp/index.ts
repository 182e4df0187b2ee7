/**
 * Sparse conditional constant propagation (Wegman and Zadeck), widened to ranges of integers.
 *
 *   loop:                                           loop:
 *     %x = phi i32 [ 1, %entry ], [ %y, %loop ]
 *     %y = mul i32 %x, %x                      =>
 *     br i1 %again, label %loop, label %exit          br i1 %again, label %loop, label %exit
 *   exit:                                           exit:
 *     ret i32 %y                                      ret i32 1
 *
 * Folding one instruction at a time could not show this: `%x` and `%y` each wait for the other.
 */
import { definePass } from '../../pass';
import { describeResult } from '../../shared/describe-result';
import { applyFindings } from './rewrite';
import { Solver } from './solver';

export const sccp = definePass({
  name: 'sccp',
  summary: 'Propagate constants and ranges along the branches that can be taken',
  whenIdle: 'no value is a constant, and every branch can go each way',
  run(fn, cx) {
    const solver = new Solver({ functions: [fn] });
    applyFindings(fn, solver, cx);
    describeResult(fn, solver.resultOf(fn), cx);
  },
});
