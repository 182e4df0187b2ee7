/** What cannot be inlined. Each answer ends the sentence "It was not inlined: ...". */
import { callsIntrinsic } from '../../facts/intrinsics';
import { callHas } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type CallLike } from '../../ir/instruction';
import { isLocal, type Value } from '../../ir/values';
import { entryTokenOf } from './bundles';
import { enclosingPad } from './funclets';
import { findBundle } from '../../ir/bundles';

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
export function obstacleAtCall(call: CallLike, callee: IRFunction): string | undefined {
  const { fn, opcode, details } = call;
  const clash = (ours: unknown, theirs: unknown): boolean => !!ours && !!theirs && ours !== theirs;
  if (opcode === 'callbr') return 'it is called by a callbr';
  if (clash(fn.personality, callee.personality)) return 'the two have different personalities';
  if (clash(fn.properties.garbageCollector, callee.properties.garbageCollector)) {
    return 'the two have different garbage collectors';
  }
  if (callee.attributes.fn.has('strictfp') && !fn.attributes.fn.has('strictfp')) {
    return 'it is strictfp, and the caller is not';
  }
  const odd = details.bundles.find(({ tag }) => !UNDERSTOOD_BUNDLES.includes(tag));
  if (odd) return `nothing says what its "${odd.tag}" bundle would mean for a copy`;
  if (callHas(call, 'convergent') && !findBundle(call, 'convergencectrl') && entryTokenOf(callee)) {
    return 'it needs a convergence token, and the call passes none';
  }
  return obstacleInFunclet(call, callee);
}

const UNDERSTOOD_BUNDLES = [
  'deopt',
  'funclet',
  'kcfi',
  'convergencectrl',
  'clang.arc.attachedcall',
];

/** The tables that Windows keeps of handlers cannot express every nesting. */
function obstacleInFunclet(call: CallLike, callee: IRFunction): string | undefined {
  const pad = enclosingPad(call);
  if (!pad) return undefined;
  const personality = call.fn.personality?.name ?? '';
  const inner = callee.blocks.map(({ firstNonPhi }) => firstNonPhi).filter(({ info }) => info.pad);
  if (/^(_except_handler[34]|__C_specific_handler)$/.test(personality) && inner.length > 0) {
    return 'it handles exceptions, and so cannot stand in a handler of this personality';
  }
  const catches = inner.some(({ opcode }) => opcode === 'catchswitch');
  const isInCleanup = personality === '__CxxFrameHandler3' && pad.opcode === 'cleanuppad';
  return isInCleanup && catches ? 'it catches exceptions, which a cleanup must not do' : undefined;
}

/** What LLVM can inline and irlab cannot. This ends the sentence "irlab cannot inline ...". */
export function gapInInlining(callee: IRFunction): string | undefined {
  const namesLocal = (arg: Value): boolean =>
    arg.kind === 'metadata' && arg.metadata.kind === 'value' && isLocal(arg.metadata.value);
  const inner = callee.instructions.filter(isCallLike).find(({ args }) => args.some(namesLocal));
  return inner && `a function that passes its values as metadata to ${inner.callee.name}`;
}
