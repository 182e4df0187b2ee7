/** The operations that only compute a value. Instructions and constant expressions share them. */
import type { Details } from '../../core/ir/instruction';
import {
  isFloatOpcode,
  opcodeInfo,
  type BinaryOpcode,
  type CastOpcode,
  type Opcode,
} from '../../core/ir/opcodes';
import { scalarWidth, type Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { decodeFloat } from '../../core/numeric/float';
import {
  compareFloats,
  computeFloat,
  type FloatPredicate,
} from '../../core/numeric/float-arithmetic';
import { signedMin, type IntegerPredicate } from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import type { DataLayout } from '../../core/target/data-layout';
import { unsupported } from '../stop';
import { freeze } from '../undef';
import { mapScalars } from '../values';
import { addressOperation } from './address';
import { castOperation } from './casts';
import { floatArithmetic, floatOperation, formatOf, resultFlags } from './floats';
import { integerComparison, integerOperation } from './integers';
import type { Compute, Operation, Signature } from './lanes';
import {
  extractElement,
  extractValue,
  insertElement,
  insertValue,
  selection,
  shuffle,
} from './members';
import { flushed, flushesSubnormals } from './subnormals';

/** What an instruction and a constant expression have in common. */
interface Computation {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly details: Partial<Details>;
}

export function operationOf(source: Computation, flags: number, layout: DataLayout): Operation {
  const { opcode, type, operands, details } = source;
  const { positions = [] } = details;
  const signature = { result: type, operands: operands.map((operand) => operand.type), flags };
  const { form } = opcodeInfo(opcode);
  if (form === 'binary') return binaryOperation(opcode as BinaryOpcode, signature);
  if (form === 'cast') return castOperation(opcode as CastOpcode, signature, layout);
  switch (opcode) {
    case 'fneg':
      return floatOperation(signature, (_, [bits]) => bits ^ signedMin(scalarWidth(type)));
    case 'icmp':
      return integerComparison(details.predicate as IntegerPredicate, signature, layout);
    case 'fcmp':
      return floatComparison(details.predicate as FloatPredicate, signature);
    case 'getelementptr': {
      const elementType = present(details.elementType, 'the element type of an address');
      return addressOperation(elementType, operands.slice(1), signature, layout);
    }
    case 'select': {
      const [select, flagged] = [selection(signature), resultFlags(type, flags)];
      return flagged ? (machine, values) => flagged(machine, [select(machine, values)]) : select;
    }
    case 'freeze':
      return (machine, [value]) => mapScalars(type, value, (one, of) => freeze(machine, one, of));
    case 'extractelement':
      return extractElement(signature);
    case 'insertelement':
      return insertElement(signature);
    case 'shufflevector':
      return shuffle(signature, positions);
    case 'extractvalue':
      return extractValue(positions);
    case 'insertvalue':
      return insertValue(positions);
    default:
      return unsupported(opcode);
  }
}

export function binaryOperation(opcode: BinaryOpcode, signature: Signature): Operation {
  if (!isFloatOpcode(opcode)) return integerOperation(opcode, signature);
  return floatArithmetic(signature, ([a, b]) => computeFloat(opcode, a, b));
}

export function floatComparison(predicate: FloatPredicate, signature: Signature): Operation {
  const format = formatOf(signature.operands[0]);
  const compare: Compute = (machine, operands) => {
    const flushes = flushesSubnormals(machine.frame.code.fn);
    const [a, b] = operands.map((bits) => {
      return decodeFloat(format, flushes ? flushed(machine, 'input', format, bits) : bits);
    });
    return BigInt(compareFloats(predicate, a, b));
  };
  return floatOperation(signature, compare, 'fixed');
}
