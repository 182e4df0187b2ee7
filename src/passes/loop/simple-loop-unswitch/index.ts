/**
 * Unswitching makes a test once, before a loop, if its answer is the same in every iteration.
 *
 *   while (more()) {                  if (c)
 *     if (c) a(); else b();     =>      while (more()) a();
 *   }                                 else
 *                                       while (more()) b();
 *
 * It is *trivial* where one answer leaves the loop before anything has happened, so that nothing
 * needs to be copied. Otherwise it is *non-trivial*, and is done only if the copy is small.
 */
import { isConditional, jumpTarget } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import { memorySSA } from '../../../core/analysis/memory-ssa';
import type { BasicBlock } from '../../../core/ir/block';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { is } from '../../../core/ir/instruction';
import { isConstant } from '../../../core/ir/values';
import { defineLoopPass } from '../../pass';
import { conditionOf } from './conditions';
import { unswitchCheapest } from './nontrivial';
import { COST_OPTIONS, type Context, type Options } from './options';
import { unswitchExitBranch } from './trivial-branch';
import { unswitchExitCases } from './trivial-switch';

export const simpleLoopUnswitch = defineLoopPass<Options>({
  name: 'simple-loop-unswitch',
  summary: 'Move tests that never change out of loops',
  whenIdle: 'no loop has a test that could be made once, before it',
  options: {
    nontrivial: {
      default: false,
      parameter: 'nontrivial',
      flag: 'enable-nontrivial-unswitch',
      summary: 'Copy a loop, so that there is one for each answer of a test',
    },
    trivial: {
      default: true,
      parameter: 'trivial',
      summary: 'Move out a test that leaves the loop before anything has happened',
    },
    ...COST_OPTIONS,
  },
  run: unswitch,
});

/** Named in a pipeline it is an empty list of passes, as in LLVM: only the presets fill it. */
export const extraUnswitching = defineLoopPass<Options>({
  name: 'extra-simple-loop-unswitch-passes',
  className: 'SimpleLoopUnswitchPass',
  summary: 'In a preset, unswitch a loop again if indvars has made a value invariant',
  whenIdle: 'indvars has not made a test the same in every iteration',
  wants: (loop, options) => loop.mayUnswitchAgain && options.trivial,
  options: {
    nontrivial: { default: false, byLevel: { O3: true }, summary: 'Copy loops' },
    trivial: {
      default: false,
      byLevel: { O2: true, O3: true, Os: true, Oz: true },
      summary: 'Move out tests that leave the loop',
    },
    ...COST_OPTIONS,
  },
  run(loop, cx) {
    loop.mayUnswitchAgain = false;
    unswitch(loop, cx);
  },
});

function unswitch(loop: Loop, cx: Context): void {
  if (!loop.isSimplified) return;
  // What is left of the loop may be simpler now, so the other passes see it before it is copied.
  if (cx.options.trivial && unswitchTrivially(loop, cx)) cx.revisit();
  else unswitchCheapest(loop, cx);
}

/** Follows the first iteration for as long as it does nothing but make invariant tests. */
function unswitchTrivially(loop: Loop, cx: Context): boolean {
  const path = new Set([loop.header]);
  let hasChanged = false;
  for (const block of path) {
    const { terminator: test } = block;
    if (hasEffects(block, cx) || !(isConditional(test) || is(test, 'switch'))) break;
    if (isConstant(conditionOf(test))) break;
    const isMoved = is(test, 'switch')
      ? unswitchExitCases(test, loop, cx)
      : unswitchExitBranch(test, loop, cx);
    if (!isMoved) break;
    hasChanged = true;
    const next = jumpTarget(block);
    if (next && loop.has(next)) path.add(next);
  }
  return hasChanged;
}

function hasEffects(block: BasicBlock, cx: Context): boolean {
  if (block.instructions.some(mayHaveSideEffects)) return true;
  return cx.hasMemorySSA === true && memorySSA(block.fn).defsIn(block).length > 0;
}
