import {
  addressExpression,
  binaryExpression,
  castExpression,
  EXPRESSION_OPCODES,
} from './constant-expression';
import { allOnesValue, nullValue, type Constant } from './constants';
import {
  createBinary,
  createCall,
  createCast,
  createCompare,
  createExtractElement,
  createExtractValue,
  createGetElementPtr,
  createInsertElement,
  createInsertValue,
  createSelect,
  createShuffle,
  createUnary,
  plainCall,
} from './create';
import { insert, setDebugLocation, setName, type Position } from './edit';
import { foldBinary, foldCast, foldCompare, foldSelect } from './fold';
import {
  foldExtractElement,
  foldExtractValue,
  foldInsertElement,
  foldInsertValue,
  foldShuffle,
} from './fold-members';
import type { IRFunction } from './function';
import type { Instruction, InstructionOf } from './instruction';
import type { MDNode } from './metadata';
import type { BinaryOpcode, CastOpcode } from './opcodes';
import type { Predicate } from './predicates';
import { scalarWidth, type Type } from './types';
import { isConstant, type Value } from './values';

/**
 * Makes instructions at one place. Where the operands are constants it gives the folded constant
 * instead, so its results are values and not always instructions.
 */
export class Builder {
  /** Given to each new instruction. It starts as that of the instruction at the position. */
  debugLocation: MDNode | undefined;

  constructor(public position: Position) {
    const at = 'above' in position ? position.above : position;
    this.debugLocation = at.kind === 'instruction' ? at.debugLocation : undefined;
  }

  /** The function that it adds to. */
  get fn(): IRFunction {
    return ('above' in this.position ? this.position.above : this.position).fn;
  }

  /** Places an instruction from one of the raw factories. */
  add<I extends Instruction>(inst: I, name = ''): I {
    if (this.debugLocation) setDebugLocation(inst, this.debugLocation);
    insert(inst, this.position);
    if (name !== '') setName(inst, name);
    return inst;
  }

  binary(opcode: BinaryOpcode, left: Value, right: Value, name = '', flags = 0): Value {
    const folded = whenConstant([left, right], (a, b) => {
      if (EXPRESSION_OPCODES.has(opcode)) return binaryExpression(opcode, a, b, flags);
      return foldBinary(opcode, a, b);
    });
    return folded ?? this.add(createBinary(opcode, left, right, flags), name);
  }

  not(value: Value, name = ''): Value {
    return this.binary('xor', value, allOnesValue(value.type), name);
  }

  negate(value: Value, name = '', flags = 0): Value {
    return this.binary('sub', nullValue(value.type), value, name, flags);
  }

  cast(opcode: CastOpcode, value: Value, to: Type, name = '', flags = 0): Value {
    if (value.type === to) return value;
    const fold = EXPRESSION_OPCODES.has(opcode) ? castExpression : foldCast;
    const folded = whenConstant([value], (constant) => fold(opcode, constant, to));
    return folded ?? this.add(createCast(opcode, value, to, flags), name);
  }

  /** Truncates or extends an integer, as its width requires. */
  resize(extension: 'zext' | 'sext', value: Value, to: Type, name = ''): Value {
    const narrows = scalarWidth(to) < scalarWidth(value.type);
    return this.cast(narrows ? 'trunc' : extension, value, to, name);
  }

  compare(predicate: Predicate, left: Value, right: Value, name = ''): Value {
    const folded = whenConstant([left, right], (a, b) => foldCompare(predicate, a, b));
    return folded ?? this.add(createCompare(predicate, left, right), name);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value, name = '', flags = 0): Value {
    const folded = whenConstant([condition, ifTrue, ifFalse], foldSelect);
    return folded ?? this.add(createSelect(condition, ifTrue, ifFalse, flags), name);
  }

  freeze(value: Value, name = ''): Instruction {
    return this.add(createUnary('freeze', value), name);
  }

  address(elementType: Type, base: Value, indices: readonly Value[], name = '', flags = 0): Value {
    const folded = whenConstant([base, ...indices], (pointer, ...rest) => {
      return addressExpression(pointer, rest, { elementType, flags });
    });
    return folded ?? this.add(createGetElementPtr(elementType, base, indices, flags), name);
  }

  extractElement(vector: Value, index: Value, name = ''): Value {
    const folded = whenConstant([vector, index], foldExtractElement);
    return folded ?? this.add(createExtractElement(vector, index), name);
  }

  insertElement(vector: Value, element: Value, index: Value, name = ''): Value {
    const folded = whenConstant([vector, element, index], foldInsertElement);
    return folded ?? this.add(createInsertElement(vector, element, index), name);
  }

  /** In `mask`, -1 stands for poison. */
  shuffle(left: Value, right: Value, mask: readonly number[], name = ''): Value {
    const folded = whenConstant([left, right], (a, b) => foldShuffle(a, b, mask));
    return folded ?? this.add(createShuffle(left, right, mask), name);
  }

  extractValue(aggregate: Value, indices: readonly number[], name = ''): Value {
    const folded = whenConstant([aggregate], (constant) => foldExtractValue(constant, indices));
    return folded ?? this.add(createExtractValue(aggregate, indices), name);
  }

  insertValue(aggregate: Value, member: Value, indices: readonly number[], name = ''): Value {
    const folded = whenConstant([aggregate, member], (a, b) => foldInsertValue(a, b, indices));
    return folded ?? this.add(createInsertValue(aggregate, member, indices), name);
  }

  call(callee: IRFunction, args: readonly Value[], name = ''): InstructionOf<'call'> {
    return this.add(createCall(callee, args, plainCall(callee.functionType)), name);
  }
}

function whenConstant(
  values: readonly Value[],
  fold: (...constants: Constant[]) => Constant | undefined,
): Constant | undefined {
  return values.every(isConstant) ? fold(...values) : undefined;
}
