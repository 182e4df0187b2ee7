/** An opcode with its operands: what an instruction computes, whether or not one exists. */
import { Flag } from './flags';
import {
  isBinary,
  isCallLike,
  type BinaryInstruction,
  type Details,
  type Instruction,
} from './instruction';
import type { IntrinsicOperator } from './intrinsics';
import type { Opcode } from './opcodes';
import type { Type } from './types';
import type { Value } from './values';

/** Every instruction is one. As in a call instruction, a callee is the last operand. */
export interface Operation {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly flags: number;
  readonly details: Partial<Details>;
}

/** What an instruction or a constant expression computes. */
export function operationOf(value: Value): Operation | undefined {
  if (value.kind === 'instruction') return value;
  if (value.kind !== 'expression') return undefined;
  const { opcode, type, operands, details } = value;
  return { opcode, type, operands, details, flags: details.flags ?? 0 };
}

/**
 * An operation that has no flags and no details, such as a cast.
 * @internal
 */
export function plainOperation(opcode: Opcode, type: Type, operands: readonly Value[]): Operation {
  return { opcode, type, operands, flags: 0, details: {} };
}

/** The same operation on other operands of the same types. */
export function applyTo(operation: Operation, operands: readonly Value[]): Operation {
  const { opcode, type, flags, details } = operation;
  return { opcode, type, operands, flags, details };
}

/** The opcode; or for a call of an intrinsic, its name without `llvm.`, such as `umax`. */
export type Operator = Opcode | IntrinsicOperator;

export function operatorOf(operation: Operation): Operator {
  if (operation.opcode !== 'call') return operation.opcode;
  // An instruction makes its list of operands anew each time that it is asked.
  const { operandUses } = operation as Partial<Instruction>;
  const callee = operandUses ? operandUses.at(-1)?.value : operation.operands.at(-1);
  if (callee?.kind !== 'function' || !callee.intrinsic) return 'call';
  if (callee.functionType !== operation.details.functionType) return 'call';
  return callee.intrinsic.operator;
}

/** Whether its first two operands may change places, with nothing else changed. */
export function isCommutative(inst: Instruction): boolean {
  if (!isCallLike(inst)) return inst.info.commutative;
  return inst.calledFunction?.intrinsic?.commutative ?? false;
}

/** Whether its operands may be regrouped and reordered. That changes how floats round. */
export function isAssociative(value: Value): value is BinaryInstruction {
  if (!isBinary(value) || !value.info.commutative) return false;
  return value.info.associative || value.has(Flag.reassoc | Flag.nsz);
}
