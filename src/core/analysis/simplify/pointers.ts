/** Addresses, comparisons of them, and loads. */
import { isNullValue, isUndefOrPoison, poison, undef } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { operationOf, type Operation } from '../../ir/operation';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import {
  allocationSize,
  indexType,
  isScalable,
  isSized,
  pointerSizedType,
} from '../../ir/type-layout';
import { scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { bitLength, compareIntegers } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { foldLoad } from '../fold/loads';
import { baseAndOffset, inBoundsBase } from '../pointers';
import { withOtherSignedness, type Comparison } from '../values/comparison';
import type { Context } from './context';
import { comparisonRule } from './integer-compare';
import { hasSpecialOperand, rule, when, type Rule } from './rule';

/** `p + (q - p)` is `q`, if both point into one object. */
function toOtherPointer(
  { type, operands, details }: Operation,
  { layout }: Context,
): Value | undefined {
  const [x, index] = operands;
  const { elementType } = details;
  const opcode = operands.length === 2 ? operationOf(index)?.opcode : undefined;
  if (opcode !== 'sub' && opcode !== 'sdiv' && opcode !== 'ashr') return undefined;
  if (!elementType || isScalable(elementType)) return undefined;
  if (index.type !== pointerSizedType(layout, type)) return undefined;
  const size = allocationSize(layout, elementType);
  const distance = '(ptrtoint(y) - ptrtoint(x))';
  const other =
    (size === 1n ? match(index, distance, { x }) : undefined) ??
    match(index, `${distance} /s C`, { x, C: size }) ??
    match(index, `${distance} >>s C`, { x, C: BigInt(Math.max(bitLength(size) - 1, 0)) });
  if (!other || (is(index, 'ashr') && 1n << other.C !== size)) return undefined;
  return other.y.type === type && inBoundsBase(other.y) === inBoundsBase(x) ? other.y : undefined;
}

function addsNothing(
  { type, operands, details }: Operation,
  { layout }: Context,
): Value | undefined {
  const base = operands[0];
  const { elementType } = details;
  if (base.type !== type) return undefined;
  if (operands.length === 2 && elementType && allocationSize(layout, elementType) === 0n) {
    return base;
  }
  return operands.every((index, at) => at === 0 || uniformInteger(index) === 0n) ? base : undefined;
}

const ADDRESSES: readonly Rule[] = [
  rule('getelementptr', 'it adds nothing to the address', addsNothing),
  rule('getelementptr', 'an operand is poison', ({ type, operands }) =>
    operands.some(({ kind }) => kind === 'poison') ? poison(type) : undefined,
  ),
  when(
    hasSpecialOperand,
    rule('getelementptr', 'any address can be reached from undef', ({ type, operands }, cx) =>
      cx.mayChooseUndef && isUndefOrPoison(operands[0]) ? undef(type) : undefined,
    ),
  ),
  rule('getelementptr', 'p + (q - p) = q', toOtherPointer),
];

/** The size of a stack slot, a copied argument or a global that is sure to exist. */
function sizeOfObject(object: Value, layout: DataLayout): bigint | undefined {
  if (is(object, 'alloca')) {
    const count = uniformInteger(object.operand(0));
    return count && count * allocationSize(layout, object.details.elementType);
  }
  let type = object.kind === 'argument' ? object.attributes.get('byval')?.type : undefined;
  if (object.kind === 'variable' && object.properties.linkage !== 'extern_weak') {
    type = object.valueType;
  }
  return type && isSized(type) ? allocationSize(layout, type) : undefined;
}

function compareAddresses(
  { predicate, left, right }: Comparison,
  { layout }: Context,
): boolean | undefined {
  if (scalarType(left.type).kind !== 'pointer' || isSignedPredicate(predicate)) return undefined;
  const isEquality = isEqualityPredicate(predicate);
  const [a, b] = [left, right].map((side) =>
    baseAndOffset(layout, side, isEquality ? 0 : Flag.inbounds),
  );
  if (a.base === b.base) {
    const width = scalarWidth(indexType(layout, left.type));
    return compareIntegers(withOtherSignedness(predicate), a.offset, b.offset, width);
  }
  // Two globals may be merged, and the place just past one object may be the start of another.
  if (!isEquality || (a.base.kind === 'variable' && b.base.kind === 'variable')) return undefined;
  const [first, second] = [sizeOfObject(a.base, layout), sizeOfObject(b.base, layout)];
  if (!first || !second) return undefined;
  const gap = a.offset - b.offset;
  return (gap >= 0n ? gap < first : -gap < second) ? predicate === 'ne' : undefined;
}

export const POINTER_RULES: readonly Rule[] = [
  ...ADDRESSES,
  comparisonRule('it is known where the two addresses lie', compareAddresses),
  rule('load', 'it reads a global that is constant', ({ type, operands: [pointer], flags }, cx) =>
    flags & Flag.volatile || isNullValue(pointer) ? undefined : foldLoad(cx.layout, type, pointer),
  ),
];
