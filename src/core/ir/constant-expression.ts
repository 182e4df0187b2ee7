/** Constant expressions, folded where they can be. LLVM 22 has them for these opcodes only. */
import { addressSteps, addressType } from './address';
import {
  constantAggregate,
  constantInt,
  constantSplat,
  constantWrapper,
  isNullValue,
  isUndefOrPoison,
  poison,
  splatElement,
  undef,
  unfoldedExpression,
  type CompositeConstant,
  type Constant,
  type ExpressionDetails,
} from './constants';
import { foldBinary, foldCast, foldLanes } from './fold';
import { foldExtractElement, foldInsertElement, foldShuffle, shuffleType } from './fold-members';
import { opcodeInfo, type BinaryOpcode, type CastOpcode, type Opcode } from './opcodes';
import { haveSameShape, I32, I1, scalarType, vectorType, type Type } from './types';

export const EXPRESSION_OPCODES: ReadonlySet<string> = new Set<Opcode>([
  'add',
  'sub',
  'xor',
  'trunc',
  'ptrtoint',
  'ptrtoaddr',
  'inttoptr',
  'bitcast',
  'addrspacecast',
  'getelementptr',
  'extractelement',
  'insertelement',
  'shufflevector',
]);

export function binaryExpression(
  opcode: BinaryOpcode,
  a: Constant,
  b: Constant,
  flags = 0,
): Constant {
  const folded = foldBinary(opcode, a, b);
  if (folded) return folded;
  if (opcodeInfo(opcode).commutative && a.kind === 'int') {
    return binaryExpression(opcode, b, a, flags);
  }
  if (a.type === I1 && opcode !== 'xor') return binaryExpression('xor', a, b);
  if (opcode !== 'sub' && a.kind === 'expression' && a.opcode === opcode) {
    // (x + 1) + 2 is x + 3.
    const joined = foldBinary(opcode, a.operands[1], b);
    if (joined) return binaryExpression(opcode, a.operands[0], joined);
  }
  return unfoldedExpression(opcode, a.type, [a, b], { flags });
}

export function castExpression(opcode: CastOpcode, operand: Constant, to: Type): Constant {
  const folded = foldCast(opcode, operand, to);
  if (folded) return folded;
  if (operand.kind === 'expression' && operand.opcode === opcode) {
    // Two casts of one kind in a row are one cast.
    return castExpression(opcode, operand.operands[0], to);
  }
  if (opcode === 'trunc' && operand.kind === 'expression' && operand.opcode === 'ptrtoint') {
    return castExpression('ptrtoint', operand.operands[0], to);
  }
  if (opcode === 'bitcast' && to.kind === 'vector' && operand.type.kind !== 'vector') {
    const isNumber = operand.kind === 'int' || operand.kind === 'float';
    const single = isNumber && constantAggregate(shuffleType(operand.type, 1), [operand]);
    if (single) return castExpression(opcode, single, to);
  }
  const castLane = (lane: Constant): Constant => castExpression(opcode, lane, scalarType(to));
  const byLane = haveSameShape(operand.type, to)
    ? foldLanes(to, [inLanes(operand)], castLane)
    : undefined;
  return byLane ?? unfoldedExpression(opcode, to, [operand]);
}

/** Past this, writing out a vector expression lane by lane would dwarf the text it came from. */
const MAX_LANES_SPLIT = 1024;

/** A vector that is an expression, as a vector of the expressions for its elements. */
function inLanes(vector: Constant): Constant {
  const { type } = vector;
  if (vector.kind !== 'expression' || type.kind !== 'vector' || type.scalable) return vector;
  if (type.length > MAX_LANES_SPLIT) return vector;
  const lanes = Array.from({ length: type.length }, (_, index) => {
    return constantExpression('extractelement', type, [vector, constantInt(I32, index)], {});
  });
  return constantAggregate(type, lanes);
}

export function addressExpression(
  pointer: Constant,
  indices: readonly Constant[],
  details: ExpressionDetails & { readonly elementType: Type },
): Constant {
  const type = addressType(pointer, indices);
  if (indices.length === 0) return pointer;
  if (pointer.kind === 'poison') return poison(type);
  if (pointer.kind === 'undef') return undef(type);
  if (!details.inRange && indices.every((index) => isNullValue(index) || isUndefOrPoison(index))) {
    return type.kind === 'vector' && type !== pointer.type ? constantSplat(type, pointer) : pointer;
  }
  // In a vector of addresses, field numbers are written as scalars and other indices as vectors.
  const steps = addressSteps(details.elementType, indices);
  const canonical = indices.map((index, at) => {
    if (steps?.[at].struct) return splatElement(index) ?? index;
    if (type.kind !== 'vector' || index.type.kind === 'vector') return index;
    return constantSplat(vectorType(index.type, type.length, type.scalable), index);
  });
  return unfoldedExpression('getelementptr', type, [pointer, ...canonical], details);
}

/** Any of the expressions. `type` matters only to a cast. */
export function constantExpression(
  opcode: Opcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails,
): Constant {
  const [a, b, c] = operands;
  const { elementType, positions = [], flags } = details;
  const unfolded = (result: Type): Constant =>
    unfoldedExpression(opcode, result, operands, details);
  if (elementType) return addressExpression(a, operands.slice(1), { ...details, elementType });
  switch (opcode) {
    case 'extractelement':
      return foldExtractElement(a, b) ?? laneOfAddresses(a, b) ?? unfolded(scalarType(a.type));
    case 'insertelement':
      return foldInsertElement(a, b, c) ?? unfolded(a.type);
    case 'shufflevector':
      return foldShuffle(a, b, positions) ?? unfolded(shuffleType(a.type, positions.length));
    default:
      if (operands.length === 1) return castExpression(opcode as CastOpcode, a, type);
      return binaryExpression(opcode as BinaryOpcode, a, b, flags);
  }
}

/** One address of a vector of them is computed from one lane of each operand. */
function laneOfAddresses(vector: Constant, index: Constant): Constant | undefined {
  if (vector.kind !== 'expression' || vector.opcode !== 'getelementptr') return undefined;
  if (index.kind !== 'int') return undefined;
  const lanes = vector.operands.map((operand) => {
    if (operand.type.kind !== 'vector') return operand;
    return constantExpression('extractelement', operand.type, [operand, index], {});
  });
  return withOperands(vector, lanes);
}

/** The same kind of constant, made of other operands. */
export function withOperands(constant: CompositeConstant, operands: readonly Constant[]): Constant {
  switch (constant.kind) {
    case 'aggregate':
      return constantAggregate(constant.type, operands);
    case 'splat':
      return constantSplat(constant.type, operands[0]);
    case 'wrapper':
      return constantWrapper(constant.keyword, operands);
    case 'expression':
      return constantExpression(constant.opcode, constant.type, operands, constant.details);
    case 'blockaddress':
      return constant;
  }
}
