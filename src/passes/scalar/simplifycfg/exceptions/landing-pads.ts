/** Removes landing pads that only pass the exception on, and merges those that are alike. */
import { eachPredecessor, jumpTarget } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { createUnreachable } from '../../../../core/ir/create';
import { eraseDebugRecords } from '../../../../core/ir/edit';
import {
  intrinsicOf,
  is,
  type Instruction,
  type InstructionOf,
} from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { eraseDeadBlocks } from '../../../../core/transform/dead-blocks';
import { redirectEdges, replaceTerminator } from '../../../../core/transform/edges';
import { isIdentical } from '../../../../core/transform/merge-instructions';
import { removeEdges, removePredecessor } from '../../../../core/transform/phis';
import { why } from '../../../reason';
import type { Context } from '../options';
import { unwindToCaller } from './invokes';

/** Whether the instructions from `first` to the terminator do nothing but end lifetimes. */
export function isEmptyCleanup(first: Instruction | undefined): boolean {
  let inst = first;
  while (inst && intrinsicOf(inst) === 'llvm.lifetime.end') inst = inst.next;
  return inst?.isTerminator ?? false;
}

function onlyCatches(block: BasicBlock, exception: Value): boolean {
  const pad = block.firstNonPhi;
  return is(pad, 'landingpad') && pad === exception && isEmptyCleanup(pad.next);
}

/**
 *   invoke void @f() to label %ok unwind label %pad           call void @f()
 *   pad: %e = landingpad { ptr, i32 } cleanup           =>    br label %ok
 *        resume { ptr, i32 } %e
 */
export function removeEmptyLandingPads(resume: InstructionOf<'resume'>, cx: Context): void {
  const { block, value } = resume;
  let pads = onlyCatches(block, value) ? [block] : [];
  if (is(value, 'phi') && value.block === block && isEmptyCleanup(block.firstNonPhi)) {
    pads = value.incoming
      .filter((entry) => entry.block.uniqueSuccessor && onlyCatches(entry.block, entry.value))
      .map((entry) => entry.block);
  }
  for (const pad of new Set(pads)) {
    cx.rewrite(
      why`${pad} only throws its exception on, so the invokes that unwind there became calls`,
      () => {
        removeEdges(pad, pad.successors, true);
        for (const source of pad.predecessors) unwindToCaller(source);
        if (pad !== block) replaceTerminator(pad, createUnreachable());
        if (!block.hasPredecessors) eraseDeadBlocks([block]);
      },
    );
  }
}

/** Of two blocks that hold the same `landingpad` and jump to the same place, one is enough. */
export function mergeLandingPads(block: BasicBlock, cx: Context): void {
  const [pad, next] = [block.firstNonPhi, jumpTarget(block)];
  if (!is(pad, 'landingpad') || !pad.next?.isTerminator || !next || is(next.first, 'phi')) return;
  for (const other of eachPredecessor(next)) {
    const { first } = other;
    if (other === block || !first || !isIdentical(first, pad)) continue;
    if (!first.next?.isTerminator || !jumpTarget(other)) continue;
    return cx.rewrite(why`${other} takes over from ${block}: they are the same landing pad`, () => {
      for (const source of new Set(block.predecessors)) {
        removePredecessor(block, source);
        redirectEdges(source, block, other);
      }
      for (const inst of other.instructions) eraseDebugRecords(inst);
      replaceTerminator(block, createUnreachable());
    });
  }
}
