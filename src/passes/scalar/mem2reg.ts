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
import { underlyingObject } from '../../core/analysis/alias';
import { is, type Alloca } from '../../core/ir/instruction';
import { definePass } from '../pass';
import { why } from '../reason';
import { storesOf } from '../shared/promotion/accesses';
import {
  entryAllocas,
  explainLateAllocas,
  isPromotable,
  obstacleToPromotion,
} from '../shared/promotion/promotable';
import { promote } from '../shared/promotion/promote';
import { byPlace } from '../shared/promotion/shortcuts';

export const mem2reg = definePass({
  name: 'mem2reg',
  className: 'PromotePass',
  summary: 'Turn local variables in memory into SSA values',
  whenIdle: 'there is no alloca',
  run(fn, cx) {
    // Once a slot that held another slot's address is gone, that other one may be promotable.
    for (let candidates = entryAllocas(fn); candidates.length > 0;) {
      const promotable = candidates.filter(isPromotable);
      const pointedAt = slotsStoredIn(promotable);
      promote(promotable, cx);
      candidates = pointedAt.filter((slot) => slot.parent);
    }
    for (const alloca of entryAllocas(fn)) {
      const obstacle = obstacleToPromotion(alloca);
      if (obstacle) cx.missed(why`${alloca} stays in memory: ${obstacle}`);
    }
    explainLateAllocas(fn, cx);
  },
});

/** From the top of the entry block down. */
function slotsStoredIn(holders: readonly Alloca[]): Alloca[] {
  const objects = holders.flatMap(storesOf).map(({ value }) => underlyingObject(value));
  const slots = [...new Set(objects)].filter((object) => is(object, 'alloca'));
  return slots.filter(({ block }) => block.isEntry).sort(byPlace);
}
