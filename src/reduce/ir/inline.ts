/** Replaces a call by a copy of its callee, which often lets that function go. */
import type { IRFunction } from '../../core/ir/function';
import { isCallLike, type CallLike } from '../../core/ir/instruction';
import { inlineCall } from '../../core/transform/inline';
import {
  gapInInlining,
  obstacleAtCall,
  obstacleInCallee,
} from '../../core/transform/inline/obstacles';
import { instructionDelta, type IRDelta } from './delta';

const USUAL_THRESHOLD = 5;

export function inlineCalls(threshold = USUAL_THRESHOLD): IRDelta {
  const isWorthIt = (callee: IRFunction): boolean =>
    threshold < 0 || callee.hasOneUse || hasAtMost(callee, threshold);
  return instructionDelta(
    'inline-call-sites',
    'Inline functions that are small, or called only once',
    function* (inst) {
      if (!isCallLike(inst)) return;
      const callee = inst.calledFunction;
      if (!callee || !isWorthIt(callee) || !canInline(inst, callee)) return;
      // In a cycle of calls, an earlier inlining may have made the callee call itself.
      yield () => {
        if (inst.parent && canInline(inst, callee)) {
          inlineCall(inst, callee, { marksLifetimes: false });
        }
      };
    },
  );
}

function hasAtMost(fn: IRFunction, limit: number): boolean {
  let count = 0;
  for (let block = fn.firstBlock; block && count <= limit; block = block.next) {
    for (let inst = block.first; inst && count <= limit; inst = inst.next) count++;
  }
  return count <= limit;
}

function canInline(call: CallLike, callee: IRFunction): boolean {
  if (callee.isDeclaration || callee === call.fn) return false;
  return !(obstacleInCallee(callee) ?? obstacleAtCall(call, callee) ?? gapInInlining(callee));
}
