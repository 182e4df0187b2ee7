/**
 * Raw factories: each makes exactly the instruction asked for, in no block. `Builder` folds
 * constants and places what it makes. The rarer opcodes are made with `newInstruction`.
 */
import { present } from '../support/invariant';
import { addressType } from './address';
import { AttributeList } from './attributes';
import type { BasicBlock } from './block';
import { constantInt } from './constants';
import { addCase, addIncoming } from './edit';
import { shuffleType } from './fold-members';
import {
  newInstruction,
  NONE,
  type AccessDetails,
  type Alloca,
  type BinaryInstruction,
  type Branch,
  type CallDetails,
  type CastInstruction,
  type Compare,
  type GetElementPtr,
  type Incoming,
  type Instruction,
  type InstructionOf,
  type Load,
  type Phi,
  type Return,
  type Select,
  type Store,
  type Switch,
  type SwitchCase,
} from './instruction';
import type { BinaryOpcode, CastOpcode } from './opcodes';
import type { Predicate } from './predicates';
import {
  I1,
  I32,
  indexedType,
  pointerType,
  scalarType,
  VOID,
  withScalarType,
  type FunctionType,
  type Type,
} from './types';
import type { Value } from './values';
import { writable } from './writable';

export function createBinary(
  opcode: BinaryOpcode,
  left: Value,
  right: Value,
  flags = 0,
): BinaryInstruction {
  return newInstruction(opcode, left.type, [left, right], flags);
}

export function createUnary(opcode: 'fneg' | 'freeze', value: Value, flags = 0): Instruction {
  return newInstruction(opcode, value.type, [value], flags);
}

export function createCast(opcode: CastOpcode, value: Value, to: Type, flags = 0): CastInstruction {
  return newInstruction(opcode, to, [value], flags);
}

/** An `fcmp` for floats, and otherwise an `icmp`. */
export function createCompare(predicate: Predicate, left: Value, right: Value, flags = 0): Compare {
  const opcode = scalarType(left.type).kind === 'float' ? 'fcmp' : 'icmp';
  return newInstruction(opcode, withScalarType(left.type, I1), [left, right], flags, { predicate });
}

export function createSelect(condition: Value, ifTrue: Value, ifFalse: Value, flags = 0): Select {
  return newInstruction('select', ifTrue.type, [condition, ifTrue, ifFalse], flags);
}

export function createPhi(type: Type, incoming: readonly Incoming[] = NONE, flags = 0): Phi {
  const phi = newInstruction('phi', type, NONE, flags);
  for (const { value, block } of incoming) addIncoming(phi, value, block);
  return phi;
}

export function createAlloca(
  elementType: Type,
  align: number,
  addressSpace = 0,
  count: Value = constantInt(I32, 1),
): Alloca {
  return newInstruction('alloca', pointerType(addressSpace), [count], 0, { elementType, align });
}

const plainAccesses = new Map<number, AccessDetails>();

/** The details of a load or store that is not atomic. All those of one alignment share them. */
export function plainAccess(align: number): AccessDetails {
  let details = plainAccesses.get(align);
  if (!details) {
    details = { align, ordering: undefined, syncScope: '' };
    plainAccesses.set(align, details);
  }
  return details;
}

export function createLoad(type: Type, pointer: Value, access: AccessDetails, flags = 0): Load {
  return newInstruction('load', type, [pointer], flags, access);
}

export function createStore(value: Value, pointer: Value, access: AccessDetails, flags = 0): Store {
  return newInstruction('store', VOID, [value, pointer], flags, access);
}

export function createGetElementPtr(
  elementType: Type,
  pointer: Value,
  indices: readonly Value[],
  flags = 0,
): GetElementPtr {
  const type = addressType(pointer, indices);
  return newInstruction('getelementptr', type, [pointer, ...indices], flags, { elementType });
}

export function createExtractElement(vector: Value, index: Value): Instruction {
  return newInstruction('extractelement', scalarType(vector.type), [vector, index]);
}

export function createInsertElement(vector: Value, element: Value, index: Value): Instruction {
  return newInstruction('insertelement', vector.type, [vector, element, index]);
}

export function createShuffle(a: Value, b: Value, positions: readonly number[]): Instruction {
  const type = shuffleType(a.type, positions.length);
  return newInstruction('shufflevector', type, [a, b], 0, { positions });
}

export function createExtractValue(aggregate: Value, positions: readonly number[]): Instruction {
  const type = present(indexedType(aggregate.type, positions), 'the extracted member');
  return newInstruction('extractvalue', type, [aggregate], 0, { positions });
}

export function createInsertValue(
  aggregate: Value,
  member: Value,
  positions: readonly number[],
): Instruction {
  return newInstruction('insertvalue', aggregate.type, [aggregate, member], 0, { positions });
}

/** The details of an ordinary call. Spread it to change some. */
export function plainCall(functionType: FunctionType): CallDetails {
  return {
    functionType,
    callingConvention: 0,
    attributes: AttributeList.EMPTY,
    tail: '',
    bundles: NONE,
    destinationCount: 0,
  };
}

/** `args` is followed by the operands of the bundles, if `details` lists any. */
export function createCall(
  callee: Value,
  args: readonly Value[],
  details: CallDetails,
  flags = 0,
): InstructionOf<'call'> {
  return newInstruction('call', details.functionType.result, [...args, callee], flags, details);
}

export function createReturn(value?: Value): Return {
  return newInstruction('ret', VOID, value ? [value] : NONE);
}

export function createJump(target: BasicBlock): Branch {
  return newInstruction('br', VOID, [target]);
}

export function createBranch(condition: Value, ifTrue: BasicBlock, ifFalse: BasicBlock): Branch {
  return newInstruction('br', VOID, [condition, ifFalse, ifTrue]);
}

export function createSwitch(
  condition: Value,
  defaultBlock: BasicBlock,
  cases: readonly SwitchCase[] = NONE,
): Switch {
  const inst = newInstruction('switch', VOID, [condition, defaultBlock]);
  for (const { value, block } of cases) addCase(inst, value, block);
  return inst;
}

export function createUnreachable(): Instruction {
  return newInstruction('unreachable', VOID, NONE);
}

/** An unnamed copy with the same flags, metadata and debug location, but no debug records. */
export function copyInstruction<I extends Instruction>(
  inst: I,
  operands: readonly Value[] = inst.operands,
): I {
  const copy: Instruction = newInstruction(
    inst.opcode,
    inst.type,
    operands,
    inst.flags,
    inst.details,
  );
  writable(copy).keys = inst.keys === NONE ? NONE : [...inst.keys];
  writable(copy).debugLocation = inst.debugLocation;
  writable(copy).attachments = inst.attachments;
  writable(copy).sourceOffset = inst.sourceOffset;
  return copy as I;
}
