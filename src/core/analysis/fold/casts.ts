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
  const inner = value.kind === 'expression' ? value.operands[0] : undefined;
  const innerOpcode = value.kind === 'expression' ? value.opcode : undefined;
  if (inner && (opcode === 'ptrtoint' || opcode === 'ptrtoaddr')) {
    const address = (opcode === 'ptrtoint' ? pointerSizedType : indexType)(layout, value.type);
    const { base, offset } = baseAndOffset(layout, value);
    let number = innerOpcode === 'inttoptr' ? resizeConstant(inner, address) : undefined;
    if (isNullValue(base)) number = integerOfType(indexType(layout, value.type), offset);
    const resized = number && resizeConstant(number, to);
    if (resized) return resized;
  }
  if (opcode === 'inttoptr' && innerOpcode === 'ptrtoint' && inner?.type === to) {
    if (scalarWidth(value.type) >= scalarWidth(pointerSizedType(layout, to))) return inner;
  }
  const regrouped =
    opcode === 'bitcast' && !haveSameShape(value.type, to) && regroupBits(layout, value, to);
  if (regrouped) return regrouped;
  return (EXPRESSION_OPCODES.has(opcode) ? castExpression : foldCast)(opcode, value, to);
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
