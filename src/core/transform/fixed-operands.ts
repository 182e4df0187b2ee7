/** The operands that must stay as written, and so cannot be chosen by a phi or a select. */
import { callsIntrinsic } from '../facts/intrinsics';
import { addressSteps } from '../ir/address';
import { argumentAttribute } from '../ir/effects';
import { Flag } from '../ir/flags';
import { is, isCallLike, type CallLike, type Instruction } from '../ir/instruction';
import { isReserved } from '../ir/intrinsics';
import { isConstant, type Value } from '../ir/values';

export function isSwiftError(value: Value): boolean {
  if (value.kind === 'argument') return value.attributes.has('swifterror');
  return is(value, 'alloca') && value.has(Flag.swifterror);
}

/** Whether the operand could be a phi or a select instead, and the instruction still be valid. */
export function canOperandVary(inst: Instruction, index: number): boolean {
  const operand = inst.operand(index);
  if (['metadata', 'token', 'label'].includes(operand.type.kind) || isSwiftError(operand)) {
    return false;
  }
  if (isCallLike(inst)) return canCallOperandVary(inst, index);
  if (!isConstant(operand)) return true;
  if (inst.opcode === 'alloca') return !inst.block.isEntry;
  if (inst.opcode !== 'getelementptr') return inst.opcode !== 'landingpad';
  const steps = addressSteps(inst.details.elementType, inst.indices) ?? [];
  return steps.slice(0, index).every((step) => !step.struct);
}

function canCallOperandVary(call: CallLike, index: number): boolean {
  const operand = call.operand(index);
  if (callsIntrinsic(call, 'needsFixedArguments') || operand.kind === 'asm') return false;
  const isArgument = index < call.argumentCount;
  if (isArgument && argumentAttribute(call, index, 'inalloca')) return false;
  if (!isConstant(operand)) return true;
  if (call.callee.kind === 'asm') return false;
  const isIntrinsic = call.callee.kind === 'function' && isReserved(call.callee);
  if (!isArgument) return index === call.operandCount - 1 && !isIntrinsic;
  if (isIntrinsic && index >= call.details.functionType.parameters.length) {
    return call.intrinsic === 'llvm.experimental.stackmap';
  }
  return !argumentAttribute(call, index, 'immarg');
}
