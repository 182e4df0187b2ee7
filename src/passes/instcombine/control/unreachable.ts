/** Code that never runs: what must lead to undefined behaviour, and what only that leads to. */
import type { BasicBlock } from '../../../core/ir/block';
import type { Builder } from '../../../core/ir/builder';
import { poison, TRUE } from '../../../core/ir/constants';
import { createStore, plainAccess } from '../../../core/ir/create';
import { alwaysContinues } from '../../../core/ir/effects';
import type { Instruction } from '../../../core/ir/instruction';
import { PTR } from '../../../core/ir/types';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { cutEdges, emptyFrom, hasCodeFrom, untakenSuccessors } from '../dead-edges';

/** Stands for `unreachable` in the middle of a block, until `simplifycfg` ends the block there. */
export function markUnreachable(builder: Builder): void {
  builder.add(createStore(TRUE, poison(PTR), plainAccess(1)));
}

/** Whatever is sure to go on to `end` never runs either. */
function eraseAbove(end: Instruction, cx: Combiner): boolean {
  const isDoomed = (inst: Instruction | undefined): inst is Instruction =>
    inst !== undefined && !inst.info.pad && inst.type.kind !== 'token' && alwaysContinues(inst);
  if (!isDoomed(end.previous)) return false;
  return cx.change(end, why`Deleted the code that must go on to ${end}, and so never runs`, () => {
    for (let inst = end.previous; isDoomed(inst); inst = end.previous) {
      if (inst.hasUses) cx.replaceUses(inst, poison(inst.type));
      eraseKeepingDebugInfo(inst);
    }
  });
}

function liveSuccessors(block: BasicBlock, among: BasicBlock[], cx: Combiner): BasicBlock[] {
  return among.filter((target) => !cx.deadEdges.has(block, target));
}

/** For an instruction that has undefined behaviour, and stays to say so. */
export function clearAround(marker: Instruction, cx: Combiner): boolean {
  if (eraseAbove(marker, cx)) return true;
  const { block, next } = marker;
  const targets = liveSuccessors(block, block.successors, cx);
  if (!next || (targets.length === 0 && !hasCodeFrom(next))) return false;
  return cx.rewrite(why`${marker} is undefined behaviour, so nothing after it runs`, () => {
    emptyFrom(next);
    cutEdges(block, targets, cx.deadEdges);
  });
}

export const UNREACHABLE = combine(['unreachable'], eraseAbove);

export const UNTAKEN_EDGES = combine(['br', 'switch'], (exit, cx) => {
  const targets = liveSuccessors(exit.block, untakenSuccessors(exit), cx);
  if (targets.length === 0) return false;
  return cx.rewrite(why`${exit} never goes to ${[...new Set(targets)]}`, () =>
    cutEdges(exit.block, targets, cx.deadEdges),
  );
});
