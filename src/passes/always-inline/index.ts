/**
 * Replaces each call of an `alwaysinline` function by a copy of its body.
 *
 *   define i32 @twice(i32 %n) alwaysinline {
 *     %sum = add i32 %n, %n
 *     ret i32 %sum
 *   }
 *   %r = call i32 @twice(i32 %x)   =>   %sum.i = add i32 %x, %x
 */
import { eraseGlobal } from '../../core/ir/edit';
import { callHas } from '../../core/ir/effects';
import type { IRFunction } from '../../core/ir/function';
import { is, isCallLike, type CallLike } from '../../core/ir/instruction';
import { Worklist } from '../../core/support/worklist';
import { definePass } from '../pass';
import { why, type Reason } from '../reason';
import { inlineCall } from './inline-call';

const DISCARDABLE = ['private', 'internal', 'linkonce', 'linkonce_odr', 'available_externally'];

export const alwaysInline = definePass({
  name: 'always-inline',
  summary: 'Inline the functions that are marked alwaysinline',
  whenIdle: 'no function with a body is called that is marked alwaysinline',
  isRequired: true,
  run(fn, cx) {
    const worklist = new Worklist(fn.instructions.toReversed());
    for (const call of worklist) {
      if (!isCallLike(call) || !call.parent) continue;
      const callee = inlinedCallee(call);
      if (!callee) continue;
      const obstacle = obstacleInLlvm(callee);
      const gap = obstacle ? undefined : gapInIrlab(call, callee);
      if (obstacle) cx.missed(why`${callee} was not inlined: ${obstacle}`);
      else if (gap)
        cx.note(why`${callee} was not inlined, though LLVM would: irlab cannot inline ${gap}`);
      else {
        const reason = why`Replaced ${call} by the body of ${callee}, which is alwaysinline`;
        worklist.addAll(cx.rewrite(reason, () => inlineCall(call, callee)).toReversed());
      }
    }
  },
  finish(module, cx) {
    for (const fn of module.definitions) {
      const isDiscardable = DISCARDABLE.includes(fn.properties.linkage) && !fn.properties.comdat;
      if (!isDiscardable || fn.hasUses || !fn.attributes.fn.has('alwaysinline')) continue;
      cx.rewrite(why`Removed ${fn}: nothing calls it any more`, () => eraseGlobal(fn));
    }
  },
});

function inlinedCallee(call: CallLike): IRFunction | undefined {
  const callee = call.calledFunction;
  const isWanted = callHas(call, 'alwaysinline') && !call.details.attributes.fn.has('noinline');
  return isWanted && callee && !callee.isDeclaration ? callee : undefined;
}

function isRecursive(start: IRFunction): boolean {
  const calleesOf = (fn: IRFunction): IRFunction[] =>
    fn.instructions.flatMap((inst) => (isCallLike(inst) && inlinedCallee(inst)) || []);
  const reached = new Set(calleesOf(start));
  for (const fn of reached) for (const next of calleesOf(fn)) reached.add(next);
  return reached.has(start);
}

const TIED_TO_FRAME = ['llvm.va_start', 'llvm.localescape'];

function obstacleInLlvm(callee: IRFunction): Reason | undefined {
  if (isRecursive(callee)) return why`it calls itself, so there would be no end`;
  if (callee.blocks.some((block) => block.hasAddressTaken))
    return why`it takes the address of a block`;
  const tied = callee.instructions.find((inst) => {
    return (
      isCallLike(inst) &&
      (TIED_TO_FRAME.includes(inst.intrinsic ?? '') || callHas(inst, 'returns_twice'))
    );
  });
  return tied && why`${tied} needs a frame of its own`;
}

function gapInIrlab(call: CallLike, callee: IRFunction): string | undefined {
  const { instructions } = callee;
  const isMustTail = [call, ...instructions].some(({ details }) => details.tail === 'musttail');
  if (call.opcode !== 'call' || callee.personality) return 'with exception handling';
  if (isMustTail || call.details.bundles.length > 0) return 'with musttail or operand bundles';
  if (
    callee.args.some(({ attributes }) =>
      ['byval', 'inalloca', 'preallocated'].some((a) => attributes.has(a)),
    )
  ) {
    return 'a function that is passed copies in memory';
  }
  const grows = instructions.some(
    (inst) => is(inst, 'alloca') && !(inst.block.isEntry && inst.operand(0).kind === 'int'),
  );
  return grows ? 'a function with a dynamic alloca' : undefined;
}
