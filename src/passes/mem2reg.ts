/**
 * Turns stack slots that are only loaded and stored into SSA values, with a phi wherever two
 * different stores can reach a load.
 *
 *   entry:  %x = alloca i32
 *           store i32 0, ptr %x
 *           br i1 %c, label %then, label %end       entry:  br i1 %c, label %then, label %end
 *   then:   store i32 1, ptr %x               =>    then:   br label %end
 *           br label %end                           end:    %x.0 = phi i32 [1, %then], [0, %entry]
 *   end:    %v = load i32, ptr %x                           ret i32 %x.0
 *           ret i32 %v
 */
import { definePass } from './pass';
import { why } from './reason';
import {
  entryAllocas,
  explainLateAllocas,
  isPromotable,
  obstacleToPromotion,
} from './shared/promotion/promotable';
import { promote } from './shared/promotion/promote';

export const mem2reg = definePass({
  name: 'mem2reg',
  summary: 'Turn local variables in memory into SSA values',
  whenIdle: 'there is no alloca',
  run(fn, cx) {
    // Once a slot that held another slot's address is gone, that other one may be promotable.
    for (;;) {
      const promotable = entryAllocas(fn).filter(isPromotable);
      if (promotable.length === 0) break;
      promote(promotable, cx);
    }
    for (const alloca of entryAllocas(fn)) {
      const obstacle = obstacleToPromotion(alloca);
      if (obstacle) cx.missed(why`${alloca} stays in memory: ${obstacle}`);
    }
    explainLateAllocas(fn, cx);
  },
});
