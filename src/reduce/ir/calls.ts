/** Finding calls, and making one anew with some part of it changed. */
import type { AttributeList } from '../../core/ir/attributes';
import { copyInstruction } from '../../core/ir/create';
import {
  erase,
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  setDetails,
  takeName,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import {
  is,
  isCallLike,
  newInstruction,
  type CallLike,
  type Instruction,
} from '../../core/ir/instruction';
import type { FunctionType } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import type { Value } from '../../core/ir/values';

export function isCallee({ user, index }: Use): boolean {
  return user.kind === 'instruction' && isCallLike(user) && index === user.operandCount - 1;
}

/** The calls that name the function as their callee, whatever type they give it. */
export function callsOf(fn: IRFunction): CallLike[] {
  return fn.uses.filter(isCallee).map(({ user }) => user as CallLike);
}

export function isMustTail(value: Value | undefined): boolean {
  return is(value, 'call') && value.details.tail === 'musttail';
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

interface CallChanges {
  readonly args?: readonly Value[];
  readonly attributes?: AttributeList;
  /** Its result may differ only if the old one is not used. */
  readonly functionType?: FunctionType;
  readonly keepsBundle?: (index: number) => boolean;
}

export function rebuildCall(call: CallLike, changes: CallChanges): void {
  const attributes = changes.attributes ?? call.details.attributes;
  const functionType = changes.functionType ?? call.details.functionType;
  const { args = call.args, keepsBundle = () => true } = changes;
  const rest = call.operands.slice(call.argumentCount);
  const bundleOperands = call.details.bundles.map(({ size }) => rest.splice(0, size));
  const isKept = (_: unknown, index: number): boolean => keepsBundle(index);
  const operands = [...args, ...bundleOperands.filter(isKept).flat(), ...rest];

  // Flags and metadata describe the result, so they go if that changes its type.
  const keepsType = functionType.result === call.type;
  const fresh = keepsType
    ? copyInstruction(call, operands)
    : newInstruction(call.opcode, functionType.result, operands, 0, call.details);
  setDetails(fresh, { attributes, functionType, bundles: call.details.bundles.filter(isKept) });
  setDebugLocation(fresh, call.debugLocation);
  insert(fresh, call);
  takeName(fresh, call);
  if (keepsType) replaceAllUses(call, fresh);
  erase(call);
}

/** Turns an `invoke` into a `call` just above it, for the caller to give a new terminator. */
export function callInsteadOf(invoke: CallLike): void {
  const operands = invoke.operands.toSpliced(-3, 2);
  const details = { ...invoke.details, destinationCount: 0 };
  const call = newInstruction('call', invoke.type, operands, invoke.flags, details);
  setDebugLocation(call, invoke.debugLocation);
  // Branch weights have no meaning on a call.
  const attachments = invoke.attachments.filter(({ kind }) => kind !== 'prof');
  setAttachments(call, attachments);
  takeName(insert(call, invoke), invoke);
  replaceAllUses(invoke, call);
}
