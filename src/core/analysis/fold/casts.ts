/** The casts of constants that depend on the size of a pointer or on the order of bytes. */
import { castExpression, EXPRESSION_OPCODES } from '../../ir/constant-expression';
import {
  constantAggregate,
  constantFloat,
  integerOfType,
  isNullValue,
  isUndefOrPoison,
  membersOf,
  poison,
  undef,
  type Constant,
  type ConstantExpression,
} from '../../ir/constants';
import { foldCast, type Folded } from '../../ir/fold';
import type { CastOpcode } from '../../ir/opcodes';
import { indexType, pointerSizedType } from '../../ir/type-layout';
import { haveSameShape, memberCount, scalarType, scalarWidth, type Type } from '../../ir/types';
import { wrap } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { baseAndOffset } from '../pointers';

export function foldCastUnder(
  layout: DataLayout,
  opcode: CastOpcode,
  value: Constant,
  to: Type,
): Folded {
  if (value.kind === 'expression') {
    const undone = foldCastOfExpression(layout, opcode, value, to);
    if (undone) return undone;
  }
  const regrouped =
    opcode === 'bitcast' && !haveSameShape(value.type, to) && regroupBits(layout, value, to);
  if (regrouped) return regrouped;
  if (EXPRESSION_OPCODES.has(opcode)) return castExpression(opcode, value, to);
  return foldCast(opcode, value, to);
}

/** A round trip between a pointer and an integer, or an address that is an offset from null. */
function foldCastOfExpression(
  layout: DataLayout,
  opcode: CastOpcode,
  value: ConstantExpression,
  to: Type,
): Folded {
  const [inner] = value.operands;
  if (opcode === 'inttoptr') {
    if (value.opcode !== 'ptrtoint' || inner.type !== to) return undefined;
    return scalarWidth(value.type) >= scalarWidth(pointerSizedType(layout, to)) ? inner : undefined;
  }
  if (opcode !== 'ptrtoint' && opcode !== 'ptrtoaddr') return undefined;
  const index = indexType(layout, value.type);
  const { base, offset } = baseAndOffset(layout, value);
  if (isNullValue(base)) return resizeConstant(integerOfType(index, offset), to);
  if (value.opcode !== 'inttoptr') return undefined;
  const address = opcode === 'ptrtoint' ? pointerSizedType(layout, value.type) : index;
  const number = resizeConstant(inner, address);
  return number && resizeConstant(number, to);
}

/** Truncates, or extends with zeros. */
export function resizeConstant(value: Constant, to: Type): Folded {
  if (scalarWidth(to) < scalarWidth(value.type)) return castExpression('trunc', value, to);
  return foldCast('zext', value, to);
}

/** The bits of an integer or a float. */
export function bitsOfConstant(value: Constant): bigint | undefined {
  if (value.kind === 'int') return value.value;
  return value.kind === 'float' && value.type.format.name !== 'ppc_fp128' ? value.bits : undefined;
}

function constantOfBits(type: Type, bits: bigint): Folded {
  if (type.kind === 'integer') return integerOfType(type, bits);
  if (type.kind !== 'float' || type.format.name === 'ppc_fp128') return undefined;
  return constantFloat(type, wrap(bits, type.format.width));
}

/** A `bitcast` that cuts the same bits into lanes of another size. */
function regroupBits(layout: DataLayout, value: Constant, to: Type): Folded {
  const lanes = value.type.kind === 'vector' ? membersOf(value) : [value];
  const [from, width] = [scalarWidth(value.type), scalarWidth(to)];
  if (!lanes || isUndefOrPoison(value) || from === 0 || width === 0) return undefined;
  if (lanes.some((lane) => !isUndefOrPoison(lane) && bitsOfConstant(lane) === undefined)) {
    return undefined;
  }
  const lowFirst = layout.bigEndian ? lanes.toReversed() : lanes;
  const results = Array.from({ length: memberCount(to) || 1 }, (_, index) => {
    const first = Math.floor((index * width) / from);
    const parts = lowFirst.slice(first, Math.ceil(((index + 1) * width) / from));
    if (parts.every(({ kind }) => kind === 'poison')) return poison(scalarType(to));
    if (parts.every(isUndefOrPoison)) return undef(scalarType(to));
    const joined = parts.reduceRight(
      (high, part) => (high << BigInt(from)) | (bitsOfConstant(part) ?? 0n),
      0n,
    );
    return constantOfBits(scalarType(to), joined >> BigInt(index * width - first * from));
  });
  if (!results.every((lane) => lane !== undefined)) return undefined;
  if (to.kind !== 'vector') return results[0];
  return constantAggregate(to, layout.bigEndian ? results.toReversed() : results);
}
