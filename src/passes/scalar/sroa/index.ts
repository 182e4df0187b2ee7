/**
 * Scalar replacement of aggregates: cuts a stack slot into the pieces that are used separately,
 * and turns each piece into an SSA value where it can.
 *
 *   %p = alloca { i32, i32 }
 *   %y = getelementptr i8, ptr %p, i64 4
 *   store i32 %a, ptr %p
 *   store i32 %b, ptr %y
 *   %v = load i32, ptr %y
 *   ret i32 %v                              =>   ret i32 %b
 *
 * The slot's type is only a hint. What counts is which bytes each instruction touches (`slices`),
 * for they decide where the slot can be cut (`partitions`).
 */
import { erase } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Alloca } from '../../../core/ir/instruction';
import { isScalable } from '../../../core/ir/type-layout';
import { entryAllocas, explainLateAllocas } from '../../shared/promotion/promotable';
import { isPromotable, obstacleToPromotion } from '../../shared/promotion/promotable';
import { promote } from '../../shared/promotion/promote';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { splitCopies } from './copies';
import { simplifyUses } from './prepare';
import { forwardStores } from './read-only';
import { sliceSlot, slotSize } from './slices';
import { splitSlot } from './split';
import { State, type Options } from './state';

export const sroa = definePass<Options>({
  name: 'sroa',
  summary: 'Split structs and arrays on the stack, and turn the pieces into SSA values',
  whenIdle: 'there is no alloca',
  options: {
    modifyCfg: {
      default: true,
      parameter: 'modify-cfg',
      opposite: 'preserve-cfg',
      summary: 'Turn an access through a select into a branch, where that frees a slot',
    },
  },
  run(fn, cx) {
    const state = new State(fn, cx);
    for (const alloca of entryAllocas(fn)) {
      if (isScalable(alloca.details.elementType)) state.promotable.add(alloca);
      else state.waiting.add(alloca);
    }
    for (;;) {
      for (const alloca of state.waiting) if (alloca.parent) visitSlot(alloca, state);
      const ready = [...state.promotable].filter((alloca) => alloca.parent && isPromotable(alloca));
      state.promotable.clear();
      promote(ready, cx);
      if (state.afterPromotion.length === 0) break;
      state.waiting.addAll(state.afterPromotion.splice(0));
    }
    if (!cx.isQuiet) explainWhatStays(fn, state);
  },
});

function visitSlot(alloca: Alloca, state: State): void {
  if (!alloca.hasUses) {
    return state.cx.rewrite(why`Deleted ${alloca}, which is never used`, () => erase(alloca));
  }
  if (slotSize(alloca) === undefined) return;
  simplifyUses(alloca, state);

  let uses = sliceSlot(alloca);
  if (uses.escape) return;
  if (uses.unknownReader) return forwardStores(alloca, uses.slices, state);
  while (uses.deadUsers.size + uses.deadOperands.length > 0) {
    state.removePointlessUses(alloca, uses);
    if (!alloca.parent) return;
    uses = sliceSlot(alloca);
  }
  const parts = splitCopies(alloca, uses.slices, state);
  if (parts.size > 0) uses = sliceSlot(alloca, parts);
  if (uses.slices.length > 0) splitSlot(alloca, uses, state);
}

function explainWhatStays(fn: IRFunction, { cx }: State): void {
  for (const alloca of entryAllocas(fn)) {
    const uses = slotSize(alloca) === undefined ? undefined : sliceSlot(alloca);
    const obstacle = uses
      ? (uses.escape ?? uses.unknownReader ?? obstacleToPromotion(alloca))
      : why`it is not one object with a known number of bytes in it`;
    if (obstacle) cx.missed(why`${alloca} stays in memory: ${obstacle}`);
  }
  explainLateAllocas(fn, cx);
}
