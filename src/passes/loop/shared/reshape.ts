/** Gives loops back the shape that loop passes rely on, after one of them has changed their exits. */
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import type { PassContext } from '../../pass';
import { closeLoops } from '../lcssa';
import { dedicateExits } from '../loop-simplify/entry-and-exits';

export function restoreShape(loop: Loop, forest: LoopForest, cx: PassContext<unknown>): void {
  closeLoops([loop], forest, cx);
  dedicateExits(loop, forest, cx, true);
}

/**
 * A loop that has lost its last way back into an outer loop is no longer inside that one. Moves it
 * out, with its preheader, and gives the loops that it has left, the innermost first.
 */
export function moveOutward(loop: Loop, preheader: BasicBlock, forest: LoopForest): Loop[] {
  const { exits, parent } = loop;
  const left: Loop[] = [];
  for (let outer = parent; outer; outer = outer.parent) {
    const { blocks } = outer;
    if (exits.some((exit) => blocks.has(exit))) break;
    left.push(outer);
  }
  if (left.length > 0) findLoopsAgain(forest, [preheader, ...loop.blocks], parent);
  return left;
}

/** For blocks that were in `first` or were copied from it. Closes the loops that one of them has left. */
export function closeAround(
  blocks: readonly BasicBlock[],
  first: Loop | undefined,
  forest: LoopForest,
  cx: PassContext<unknown>,
): void {
  const live = blocks.filter((block) => block.parent);
  closeLoops(loopsLeftFor(live, first).slice(-1), forest, cx);
}

/** The loops, from `first` outward, that lack one of these blocks. */
export function loopsLeftFor(places: readonly BasicBlock[], first: Loop | undefined): Loop[] {
  const left: Loop[] = [];
  for (let outer = first; outer; outer = outer.parent) {
    const { blocks } = outer;
    if (places.every((place) => blocks.has(place))) break;
    left.push(outer);
  }
  return left;
}
