/** Making vectors, and making an operation again for other lanes. */
import type { Builder } from '../../../core/ir/builder';
import {
  constantAggregate,
  constantInt,
  isUndefOrPoison,
  membersOf,
  nullValue,
  poison,
  type Constant,
} from '../../../core/ir/constants';
import { setFlags } from '../../../core/ir/edit';
import { FAST_MATH } from '../../../core/ir/flags';
import { is, isBinary, isCast, isCompare, type Instruction } from '../../../core/ir/instruction';
import { INTRINSICS, matchIntrinsic, type IntrinsicName } from '../../../core/ir/intrinsics';
import { isIntegerDivision, type BinaryOpcode } from '../../../core/ir/opcodes';
import {
  functionType,
  I64,
  memberCount,
  scalarType,
  withScalarType,
  type Type,
  type VectorType,
} from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { literalOfType } from '../../../core/pattern/literals';
import { buildFormula } from '../../../core/rules/formula';
import { present } from '../../../core/support/invariant';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { maskOf, type Mask } from './masks';

export function laneIndex(lane: number): Constant {
  return constantInt(I64, lane);
}

/** A shuffle of one vector. */
export function permute(builder: Builder, vector: Value, mask: Mask): Value {
  return builder.shuffle(vector, poison(vector.type), mask);
}

/** `scalar` in each lane of `mask` that is not poison. */
export function splat(builder: Builder, scalar: Value, shape: Type, mask?: Mask): Value {
  const type = withScalarType(shape, scalar.type) as VectorType;
  const first = builder.insertElement(poison(type), scalar, laneIndex(0));
  return permute(builder, first, mask ?? maskOf(memberCount(type), () => 0));
}

/** Finds the overload from the types of the result and the arguments. */
export function callIntrinsic(
  builder: Builder,
  name: IntrinsicName,
  result: Type,
  args: readonly Value[],
): Instruction {
  const type = functionType(
    result,
    args.map((argument) => argument.type),
  );
  const overloads = matchIntrinsic(present(INTRINSICS.get(name), name), type);
  const callee = declareIntrinsic(
    builder.fn.module,
    name,
    present(overloads, `an overload of ${name}`),
  );
  return builder.call(callee, args);
}

/** The lane-wise operation of `inst`, on operands that may be scalars or have another length. */
export function applyLike(
  builder: Builder,
  inst: Instruction,
  operands: readonly Value[],
  flags = inst.flags,
): Value {
  const [a, b, c] = operands;
  const shape = operands.find(({ type }) => type.kind === 'vector')?.type ?? a.type;
  const type = withScalarType(shape, scalarType(inst.type));
  if (isBinary(inst)) return builder.binary(inst.opcode, a, b, '', flags);
  if (isCast(inst)) return builder.cast(inst.opcode, a, type, '', flags);
  if (is(inst, 'select')) return builder.select(a, b, c, '', flags);
  if (is(inst, 'getelementptr'))
    return builder.address(inst.details.elementType, a, operands.slice(1), '', flags);
  if (is(inst, 'fneg'))
    return buildFormula(builder, 'fneg(a)', { a }, { fastMath: flags & FAST_MATH });
  const made = isCompare(inst)
    ? builder.compare(inst.details.predicate, a, b)
    : callIntrinsic(
        builder,
        present(is(inst, 'call') ? inst.intrinsic : undefined, 'a lane-wise operation'),
        type,
        operands,
      );
  if (made.kind === 'instruction') setFlags(made, flags);
  return made;
}

/** What each operation can have on its right, to give its left operand back. */
const NEUTRAL: Readonly<Partial<Record<BinaryOpcode, string>>> = {
  add: '0',
  sub: '0',
  or: '0',
  xor: '0',
  shl: '0',
  lshr: '0',
  ashr: '0',
  and: '-1',
  mul: '1',
  udiv: '1',
  sdiv: '1',
  fadd: '-0.0',
  fsub: '0.0',
  fmul: '1.0',
  fdiv: '1.0',
};

export function neutralOperand(opcode: BinaryOpcode, type: Type): Constant | undefined {
  const text = NEUTRAL[opcode];
  return text === undefined ? undefined : literalOfType(text, type);
}

function isShift(opcode: string): boolean {
  return opcode === 'shl' || opcode === 'lshr' || opcode === 'ashr';
}

/** Whether poison in a lane of a constant operand may spoil more than that lane. */
export function mindsPoisonLanes(opcode: BinaryOpcode): boolean {
  return isIntegerDivision(opcode) || isShift(opcode);
}

/** The constant operand of a division or a shift, with a harmless number in each undefined lane. */
export function withHarmlessLanes(opcode: BinaryOpcode, constant: Value, side: number): Value {
  const element = scalarType(constant.type);
  const isDivisor = side === 1 && isIntegerDivision(opcode);
  const filler = (isDivisor && literalOfType('1', element)) || nullValue(element);
  const lanes = isConstant(constant) ? membersOf(constant) : undefined;
  if (!lanes) return constant;
  return constantAggregate(
    constant.type,
    lanes.map((lane) => (isUndefOrPoison(lane) ? filler : lane)),
  );
}
