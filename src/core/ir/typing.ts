/**
 * The type rules that the parser, constant expressions and the verifier share. Each function says
 * what is wrong with the operands, or gives `undefined`. `show` writes a type.
 */
import { addressSteps } from './address';
import { describeCast, isValidCast } from './casts';
import {
  isFloatOpcode,
  opcodeInfo,
  type BinaryOpcode,
  type CastOpcode,
  type Opcode,
} from './opcodes';
import type { Operation } from './operation';
import { isScalable, isSized } from './type-layout';
import {
  haveSameShape,
  I1,
  indexedType,
  isFirstClass,
  memberCount,
  scalarType,
  TOKEN,
  type Type,
} from './types';
import type { Value } from './values';

type Show = (type: Type) => string;
type Problem = string | undefined;

export function typeProblem(operation: Omit<Operation, 'flags'>, show: Show): Problem {
  const { opcode, type, operands, details } = operation;
  const [a, b, c] = [operands[0]?.type, operands[1]?.type, operands[2]?.type];
  switch (opcodeInfo(opcode).form) {
    case 'binary':
      return arithmeticProblem(opcode, isFloatOpcode(opcode as BinaryOpcode), a, b, show);
    case 'unary':
      return opcode === 'fneg' ? arithmeticProblem(opcode, true, a, a, show) : undefined;
    case 'compare':
      if (opcode === 'icmp' && a === b && scalarType(a).kind === 'pointer') return undefined;
      return arithmeticProblem(opcode, opcode === 'fcmp', a, b, show);
    case 'cast':
      return castProblem(opcode as CastOpcode, a, type, show);
    case 'select':
      return selectProblem(a, b, c, show);
    case 'getelementptr':
      return details.elementType && addressProblem(details.elementType, operands, show);
    case 'extractelement':
      return elementProblem(a, scalarType(a), b, show);
    case 'insertelement':
      return elementProblem(a, b, c, show);
    case 'shufflevector':
      return shuffleProblem(a, b, details.positions ?? [], show);
    case 'extractvalue':
    case 'insertvalue':
      return memberProblem(a, b, details.positions ?? [], show);
    default:
      return undefined;
  }
}

function arithmeticProblem(
  opcode: Opcode,
  onFloats: boolean,
  a: Type,
  b: Type,
  show: Show,
): Problem {
  if (a !== b) return `both operands of ${opcode} need one type, not ${show(a)} and ${show(b)}`;
  const kind = onFloats ? 'float' : 'integer';
  return scalarType(a).kind === kind ? undefined : `${opcode} works on ${kind}s, not ${show(a)}`;
}

function castProblem(opcode: CastOpcode, from: Type, to: Type, show: Show): Problem {
  if (isValidCast(opcode, from, to)) return undefined;
  const purpose = `it converts ${describeCast(opcode)}`;
  return `${opcode} cannot turn ${show(from)} into ${show(to)}: ${purpose}`;
}

function selectProblem(condition: Type, a: Type, b: Type, show: Show): Problem {
  if (a !== b) return `both values of a select need one type, not ${show(a)} and ${show(b)}`;
  if (a === TOKEN) return 'a select cannot choose between tokens';
  if (condition === I1 || (scalarType(condition) === I1 && haveSameShape(condition, a))) {
    return undefined;
  }
  return `the condition of a select is i1, or one i1 for each element, not ${show(condition)}`;
}

function addressProblem(elementType: Type, operands: readonly Value[], show: Show): Problem {
  const pointer = operands[0];
  const indices = operands.slice(1);
  if (scalarType(pointer.type).kind !== 'pointer') {
    return `getelementptr starts from a pointer, not ${show(pointer.type)}`;
  }
  const odd = indices.find(({ type }) => scalarType(type).kind !== 'integer');
  if (odd) return `the indices of getelementptr are integers, not ${show(odd.type)}`;
  const shape = operands.find(({ type }) => type.kind === 'vector')?.type;
  if (shape && operands.some(({ type }) => type.kind === 'vector' && !haveSameShape(type, shape))) {
    return 'the vectors in a getelementptr must all have one length';
  }
  if (indices.length > 0 && !isSized(elementType)) {
    return `getelementptr cannot step over ${show(elementType)}, which has no size`;
  }
  if (elementType.kind === 'struct' && isScalable(elementType)) {
    return 'getelementptr cannot step over a struct that holds a scalable vector';
  }
  if (indices.length < 2 || addressSteps(elementType, indices)) return undefined;
  return `these indices do not lead into ${show(elementType)}: a field is chosen by a constant i32`;
}

function elementProblem(vector: Type, element: Type, index: Type, show: Show): Problem {
  if (vector.kind !== 'vector') return `expected a vector, not ${show(vector)}`;
  if (vector.element !== element) return `${show(vector)} cannot hold ${show(element)}`;
  return index.kind === 'integer' ? undefined : `the index must be an integer, not ${show(index)}`;
}

function shuffleProblem(a: Type, b: Type, mask: readonly number[], show: Show): Problem {
  if (a.kind !== 'vector' || a !== b) {
    return `shufflevector takes two vectors of one type, not ${show(a)} and ${show(b)}`;
  }
  const outside = mask.find((position) => position >= 2 * memberCount(a));
  return outside === undefined
    ? undefined
    : `the mask names element ${outside}, which is not there`;
}

function memberProblem(
  aggregate: Type,
  inserted: Type | undefined,
  indices: readonly number[],
  show: Show,
): Problem {
  const member = isFirstClass(aggregate) ? indexedType(aggregate, indices) : undefined;
  if (!member) return `${show(aggregate)} has no member at ${indices.join(', ')}`;
  if (!inserted || inserted === member) return undefined;
  return `that member of ${show(aggregate)} is ${show(member)}, not ${show(inserted)}`;
}
