/** What cannot be inlined. Each answer ends the sentence "It was not inlined: ...". */
import { callsIntrinsic, intrinsicSet } from '../../facts/intrinsics';
import { callHas } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type CallLike } from '../../ir/instruction';
import { isLocal, type Value } from '../../ir/values';

/** What rules out every call of this function. */
export function obstacleInCallee(callee: IRFunction): string | undefined {
  if (callee.attributes.fn.has('presplitcoroutine')) return 'it is a coroutine';
  if (callee.blocks.some((block) => block.hasAddressTaken || is(block.last, 'indirectbr'))) {
    return 'it jumps to the address of a block';
  }
  const calls = callee.instructions.filter(isCallLike);
  if (calls.some((call) => call.callee === callee)) {
    return 'it calls itself, so there would be no end';
  }
  const needsFrame = (call: CallLike): boolean =>
    callsIntrinsic(call, 'tiedToFrame') ||
    (callHas(call, 'returns_twice') && !callee.attributes.fn.has('returns_twice'));
  return calls.some(needsFrame) ? 'it makes a call that needs a frame of its own' : undefined;
}

/** What rules out this call. */
export function obstacleAtCall({ fn, opcode }: CallLike, callee: IRFunction): string | undefined {
  const clash = (ours: unknown, theirs: unknown): boolean => !!ours && !!theirs && ours !== theirs;
  if (opcode === 'callbr') return 'it is called by a callbr';
  if (clash(fn.personality, callee.personality)) return 'the two have different personalities';
  if (clash(fn.properties.garbageCollector, callee.properties.garbageCollector)) {
    return 'the two have different garbage collectors';
  }
  return undefined;
}

const NOT_MODELLED = intrinsicSet(
  'llvm.gcroot',
  'llvm.experimental.convergence.*',
  'llvm.experimental.deoptimize',
  'llvm.coro.*',
);

/** What LLVM can inline and irlab cannot. This ends the sentence "irlab cannot inline ...". */
export function gapInInlining(call: CallLike, callee: IRFunction): string | undefined {
  if (call.details.bundles.length > 0) return 'a call with operand bundles';
  if (is(call, 'invoke') && !is(call.successors[1].firstNonPhi, 'landingpad')) {
    return 'an invoke that unwinds to a funclet';
  }
  if (call.fn.attributes.fn.has('strictfp') !== callee.attributes.fn.has('strictfp')) {
    return 'between a strictfp function and another';
  }
  const namesLocal = (arg: Value): boolean =>
    arg.kind === 'metadata' && arg.metadata.kind === 'value' && isLocal(arg.metadata.value);
  for (const inner of callee.instructions.filter(isCallLike)) {
    if (NOT_MODELLED.has(inner.intrinsic) || inner.args.some(namesLocal)) {
      return `a function that calls ${inner.callee.name}`;
    }
    if (inner.details.tail === 'musttail' && callee.functionType.variadic) {
      return 'a function that passes its variable arguments on';
    }
  }
  return undefined;
}
