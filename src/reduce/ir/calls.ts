/** Finding calls, and making one anew with some part of it changed. */
import { callAt } from '../../core/analysis/global-uses';
import {
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  takeName,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import {
  is,
  newInstruction,
  type CallLike,
  type Instruction,
  isMustTail,
} from '../../core/ir/instruction';
import { setWeights, totalWeight, weightsOf } from '../../core/transform/branch-weights';

/** The calls that name the function as their callee, whatever type they give it. */
export function callsOf(fn: IRFunction): CallLike[] {
  return fn.uses.flatMap((use) => callAt(use) ?? []);
}

/** Whether a `ret` or a cast must follow the call above it, and pass its result on. */
export function followsTailCall(inst: Instruction): boolean {
  const above = is(inst.previous, 'bitcast') ? inst.previous.previous : inst.previous;
  return isMustTail(above) || (is(above, 'call') && isDeoptimization(above));
}

export function isDeoptimization(call: CallLike): boolean {
  return call.intrinsic === 'llvm.experimental.deoptimize';
}

/** A `musttail` call needs its caller and callee to keep the same signature. */
export function isInTailCall(fn: IRFunction): boolean {
  if (callsOf(fn).some(isMustTail)) return true;
  return fn.blocks.some(({ terminator }) => followsTailCall(terminator));
}

/** A call with another type than its callee's is left as it is: it matched no better before. */
export function matchingCalls(fn: IRFunction): CallLike[] {
  return callsOf(fn).filter((call) => call.calledFunction === fn);
}

/** Turns an `invoke` into a `call` just above it, for the caller to give a new terminator. */
export function callInsteadOf(invoke: CallLike): void {
  const operands = invoke.operands.toSpliced(-3, 2);
  const details = { ...invoke.details, destinationCount: 0 };
  const call = newInstruction('call', invoke.type, operands, invoke.flags, details);
  setDebugLocation(call, invoke.debugLocation);
  setAttachments(call, invoke.attachments);
  takeName(insert(call, invoke), invoke);
  // A call has one weight: how often it runs.
  const weights = weightsOf(invoke);
  if (weights) setWeights(call, [totalWeight(weights)]);
  replaceAllUses(invoke, call);
}
