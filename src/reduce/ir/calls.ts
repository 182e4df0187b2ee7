/** Making a call anew, with some part of it changed. */
import { copyInstruction } from '../../core/ir/create';
import type { AttributeList } from '../../core/ir/attributes';
import {
  erase,
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  setDetails,
  takeName,
} from '../../core/ir/edit';
import { newInstruction, type CallLike } from '../../core/ir/instruction';
import type { FunctionType } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';

interface CallChanges {
  readonly args?: readonly Value[];
  readonly attributes?: AttributeList;
  /** Its result may differ only if the old one is not used. */
  readonly functionType?: FunctionType;
  readonly keepsBundle?: (index: number) => boolean;
}

export function rebuildCall(call: CallLike, changes: CallChanges): void {
  const { attributes = call.details.attributes, functionType = call.details.functionType } =
    changes;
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
  setAttachments(
    call,
    invoke.attachments.filter(({ kind }) => kind !== 'prof'),
  );
  takeName(insert(call, invoke), invoke);
  replaceAllUses(invoke, call);
}
