/**
 * Moves instructions that every successor starts with up above the branch.
 *
 *      br i1 %c, label %a, label %b                %x = load i32, ptr %p
 *   a: %x = load i32, ptr %p             =>        br i1 %c, label %a, label %b
 *   b: %y = load i32, ptr %p
 */
import type { BasicBlock } from '../../core/ir/block';
import { move } from '../../core/ir/edit';
import { callHas } from '../../core/ir/effects';
import { isCallLike, type Instruction } from '../../core/ir/instruction';
import { replaceAndErase } from '../../core/transform/dead-code';
import {
  isIdentical,
  keepCommonPromises,
  mergeLocations,
} from '../../core/transform/merge-instructions';
import { why } from '../reason';
import { hoistCommonTerminator } from './hoist-terminator';
import type { Context } from './options';

export function hoistCommonCode(block: BasicBlock, cx: Context): boolean {
  const { terminator, successors } = block;
  if (!cx.options.hoistCommon || successors.length < 2) return false;
  if (terminator.opcode !== 'br' && terminator.opcode !== 'switch') return false;
  if (successors.some((next) => next.hasAddressTaken || !next.singlePredecessor)) return false;

  let changed = false;
  for (;;) {
    const [kept, ...others] = successors.map((next) => next.first ?? next.terminator);
    if (kept.isTerminator && terminator.opcode === 'br') {
      return hoistCommonTerminator(terminator, cx) || changed;
    }
    if (!canHoist(kept) || !others.every((other) => isIdentical(kept, other))) return changed;
    cx.rewrite(why`Hoisted ${kept} into ${block}: ${successors} all start with it`, () => {
      move(kept, terminator);
      for (const other of others) {
        keepCommonPromises(kept, other, true);
        mergeLocations(kept, other);
        replaceAndErase(other, kept);
      }
    });
    changed = true;
  }
}

function canHoist(inst: Instruction): boolean {
  if (inst.isTerminator || inst.opcode === 'phi') return false;
  if (!isCallLike(inst)) return true;
  // Each of these must stay right in front of its `ret`.
  if (inst.details.tail === 'musttail' || inst.intrinsic === 'llvm.experimental.deoptimize') {
    return false;
  }
  return !callHas(inst, 'nomerge') && !callHas(inst, 'convergent');
}
