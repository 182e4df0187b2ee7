/** Constant addresses. Each is written one way: as a number of bytes from a global. */
import { addressExpression, castExpression } from '../../ir/constant-expression';
import {
  integerOfType,
  isNullValue,
  nullValue,
  type Constant,
  type ExpressionDetails,
} from '../../ir/constants';
import { ADDRESS_FLAGS, Flag, INBOUNDS } from '../../ir/flags';
import { foldCompare, type Folded } from '../../ir/fold';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import { indexType, isSized, pointerSizedType, storeSize } from '../../ir/type-layout';
import { addressSpaceOf, I1, I8, scalarWidth, withScalarType, type Type } from '../../ir/types';
import { isGlobal, type Value } from '../../ir/values';
import { compareIntegers, toSigned, wrap, type IntegerPredicate } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { asAddress, baseAndOffset, constantOffsetOf } from '../pointers';
import { withOtherSignedness } from '../values/comparison';
import { resizeConstant } from './casts';

export function foldAddress(
  layout: DataLayout,
  [pointer, ...indices]: readonly Constant[],
  details: ExpressionDetails & { readonly elementType: Type },
): Constant {
  const written = addressExpression(pointer, indices, details);
  if (written.type.kind !== 'pointer') return written;
  let base = written;
  let offset = 0n;
  /** Those that every step has. */
  let flags = ADDRESS_FLAGS;
  let inRange: ExpressionDetails['inRange'];
  while (base.kind === 'expression' && base.opcode === 'getelementptr') {
    const address = asAddress(base);
    const step = address && constantOffsetOf(layout, address);
    if (step === undefined) break;
    const range = base.details.inRange;
    if (range) inRange ??= [range[0] - offset, range[1] - offset];
    flags &= base.details.flags ?? 0;
    // Two steps that each keep within the signed range may leave it together.
    if (base !== written && !(flags & Flag.inbounds)) flags &= ~Flag.nusw;
    base = base.operands[0];
    offset += step;
  }
  if (base === written) return written;

  const index = indexType(layout, written.type);
  offset = toSigned(offset, scalarWidth(index));
  const start = numericAddress(base);
  if (start !== undefined && !layout.nonIntegralSpaces.includes(addressSpaceOf(base.type))) {
    const whole = pointerSizedType(layout, base.type);
    const low = wrap(start, scalarWidth(index));
    const sum = start - low + wrap(low + offset, scalarWidth(index));
    return castExpression('inttoptr', integerOfType(whole, sum), base.type);
  }
  if (offset >= 0n && offset <= (sizeOfGlobal(base, layout) ?? -1n)) flags |= INBOUNDS;
  if (offset >= 0n && flags & Flag.nusw) flags |= Flag.nuw;
  return addressExpression(base, [integerOfType(index, offset)], {
    elementType: I8,
    flags,
    inRange,
  });
}

function numericAddress(pointer: Constant): bigint | undefined {
  if (isNullValue(pointer)) return 0n;
  if (pointer.kind !== 'expression' || pointer.opcode !== 'inttoptr') return undefined;
  return pointer.operands[0].kind === 'int' ? pointer.operands[0].value : undefined;
}

function sizeOfGlobal(value: Value, layout: DataLayout): bigint | undefined {
  if (value.kind !== 'variable' || value.properties.linkage === 'extern_weak') return undefined;
  return isSized(value.valueType) ? storeSize(layout, value.valueType) : undefined;
}

/** `ptrtoint (@g + 12) - ptrtoint (@g + 4)` is 8. */
export function foldAddressDifference(layout: DataLayout, a: Constant, b: Constant): Folded {
  const [first, second] = [a, b].map((side) => {
    const isAddress = side.kind === 'expression' && side.opcode.startsWith('ptrto');
    return isAddress ? baseAndOffset(layout, side.operands[0]) : undefined;
  });
  if (!first || first.base !== second?.base || !isGlobal(first.base)) return undefined;
  return integerOfType(a.type, first.offset - second.offset);
}

export function foldAddressCompare(
  layout: DataLayout,
  predicate: IntegerPredicate,
  a: Constant,
  b: Constant,
): Folded {
  const [left, right] = [uncast(layout, a), uncast(layout, b)];
  if (left && (isNullValue(b) || right?.type === left.type)) {
    const folded = foldAddressCompare(layout, predicate, left, right ?? nullValue(left.type));
    if (folded) return folded;
  }
  if (a.type.kind !== 'pointer' || isSignedPredicate(predicate)) {
    return foldCompare(predicate, a, b);
  }
  const flags = isEqualityPredicate(predicate) ? 0 : Flag.inbounds;
  const [first, second] = [a, b].map((side) => baseAndOffset(layout, side, flags));
  if (first.base === second.base) {
    const width = scalarWidth(indexType(layout, a.type));
    const order = withOtherSignedness(predicate);
    const holds = compareIntegers(order, first.offset, second.offset, width);
    return integerOfType(withScalarType(a.type, I1), holds);
  }
  // An address inside a global, or just past it, is not null if the global's is not.
  const { base } = baseAndOffset(layout, a, Flag.inbounds);
  if (isNullValue(b) && isGlobal(base)) {
    if (predicate === 'ugt') return foldCompare('ne', base, b);
    return foldCompare(predicate === 'ule' ? 'eq' : predicate, base, b);
  }
  return foldCompare(predicate, a, b);
}

/** What an `inttoptr`, or a `ptrtoint` that loses nothing, was made from. */
function uncast(layout: DataLayout, value: Constant): Folded {
  if (value.kind !== 'expression') return undefined;
  const [source] = value.operands;
  if (value.opcode === 'inttoptr') {
    return resizeConstant(source, pointerSizedType(layout, value.type));
  }
  const isWhole =
    value.opcode === 'ptrtoint' && value.type === pointerSizedType(layout, source.type);
  return isWhole ? source : undefined;
}
