/**
 * Constant folding under a data layout. It adds to `ir/fold.ts` what depends on sizes, on the order
 * of bytes, or on the function: addresses, casts of pointers, loads and calls.
 */
import {
  binaryExpression,
  constantExpression,
  EXPRESSION_OPCODES,
  withOperands,
} from '../../ir/constant-expression';
import { integerOfType, isComposite, type Constant } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { foldBinary, foldCompare, foldNegation, foldSelect, type Folded } from '../../ir/fold';
import { foldExtractValue, foldInsertValue } from '../../ir/fold-members';
import type { IRFunction } from '../../ir/function';
import { isFloatOpcode, opcodeInfo, type BinaryOpcode, type CastOpcode } from '../../ir/opcodes';
import { applyTo, operationOf, type Operation } from '../../ir/operation';
import { isScalable } from '../../ir/type-layout';
import { isConstant } from '../../ir/values';
import type { IntegerPredicate } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { isNeverUndefOrPoison } from '../poison';
import { knownBits } from '../values/known-bits';
import { queryAnywhere } from '../values/query';
import { foldAddress, foldAddressCompare, foldAddressDifference } from './addresses';
import { foldCall } from './calls';
import { foldCastUnder } from './casts';
import { denormalModes, flushed } from './denormals';
import { foldLoad } from './loads';

/** The result of an operation whose operands are all constants. `fn` is where it would run. */
export function foldOperation(operation: Operation, layout: DataLayout, fn?: IRFunction): Folded {
  const { opcode, type, operands, flags, details } = operation;
  if (!operands.every(isConstant)) return undefined;
  const [a, b, c] = operands;
  const { predicate, elementType, positions = [] } = details;
  switch (opcodeInfo(opcode).form) {
    case 'unary':
      if (opcode === 'fneg') return foldNegation(a);
      return isNeverUndefOrPoison(a) ? a : undefined;
    case 'binary':
      return foldArithmetic(opcode as BinaryOpcode, a, b, layout, fn);
    case 'cast':
      return foldCastUnder(layout, opcode as CastOpcode, a, type);
    case 'compare': {
      if (opcode === 'icmp') return foldAddressCompare(layout, predicate as IntegerPredicate, a, b);
      const [left, right] = [a, b].map((side) => flushed(side, denormalModes(fn, a.type).input));
      return predicate && left && right && foldCompare(predicate, left, right);
    }
    case 'select':
      return foldSelect(a, b, c);
    case 'getelementptr':
      if (!elementType || isScalable(elementType)) return undefined;
      return foldAddress(layout, operands, { ...details, elementType, flags });
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return constantExpression(opcode, type, operands, { positions: details.positions });
    case 'extractvalue':
      return foldExtractValue(a, positions);
    case 'insertvalue':
      return foldInsertValue(a, b, positions);
    case 'load':
      return flags & Flag.volatile ? undefined : foldLoad(layout, type, a);
    case 'call':
      return foldCall(operation, operands.slice(0, -1), fn);
    default:
      return undefined;
  }
}

/** A constant expression, or a vector with some, in its simplest form under the layout. */
export function foldConstant(constant: Constant, layout: DataLayout): Constant {
  const isVector = constant.type.kind === 'vector' && isComposite(constant);
  if (!isComposite(constant) || (constant.kind !== 'expression' && !isVector)) return constant;
  const operands = constant.operands.map((operand) => foldConstant(operand, layout));
  const operation = operationOf(constant);
  const folded = operation && foldOperation(applyTo(operation, operands), layout);
  if (folded) return folded;
  const isSame = operands.every((operand, at) => operand === constant.operands[at]);
  return isSame ? constant : withOperands(constant, operands);
}

function foldArithmetic(
  opcode: BinaryOpcode,
  a: Constant,
  b: Constant,
  layout: DataLayout,
  fn: IRFunction | undefined,
): Folded {
  if (isFloatOpcode(opcode)) {
    const { input, output } = denormalModes(fn, a.type);
    const [left, right] = [flushed(a, input), flushed(b, input)];
    const result = left && right && foldBinary(opcode, left, right);
    return result && flushed(result, output);
  }
  if (opcode === 'and' && (a.kind === 'expression' || b.kind === 'expression')) {
    // The low bits of a global's address are known from its alignment.
    const query = queryAnywhere(layout);
    const bits = knownBits(a, query).and(knownBits(b, query)).onlyValue;
    if (bits !== undefined) return integerOfType(a.type, bits);
  }
  const difference = opcode === 'sub' ? foldAddressDifference(layout, a, b) : undefined;
  if (difference) return difference;
  return EXPRESSION_OPCODES.has(opcode) ? binaryExpression(opcode, a, b) : foldBinary(opcode, a, b);
}
