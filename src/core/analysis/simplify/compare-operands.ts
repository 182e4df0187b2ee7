/** Answers an `icmp` of two results by comparing what they were computed from. */
import { integerOfType } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { foldCast } from '../../ir/fold';
import { is, isBinary, isCast } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { plainOperation } from '../../ir/operation';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import { pointerSizedType } from '../../ir/type-layout';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { toSigned, type IntegerPredicate } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { resizeRange } from '../../numeric/range-arithmetic';
import { withOtherSignedness, type Comparison } from '../values/comparison';
import { isKnownNonZero } from '../values/non-zero';
import { constantRange } from '../values/value-range';
import type { Context } from './context';
import { firstOf } from './rule';

/** Compares what was extended, or cast from a pointer, in place of the results. */
export function beforeCasts(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | boolean | undefined {
  if (!isCast(left)) return undefined;
  const { opcode, value: source } = left;
  const other = isCast(right) && right.value.type === source.type ? right : undefined;
  if (opcode === 'ptrtoint' && left.type === pointerSizedType(cx.layout, source.type)) {
    if (other?.opcode === opcode) return cx.compare(predicate, source, other.value);
    if (!isConstant(right)) return undefined;
    const pointer = cx.simplify(plainOperation('inttoptr', source.type, [right]));
    return pointer && cx.compare(predicate, source, pointer);
  }
  if (opcode !== 'zext' && opcode !== 'sext') return undefined;
  const narrow =
    opcode === 'zext' && isSignedPredicate(predicate) ? withOtherSignedness(predicate) : predicate;
  if (other?.opcode === opcode) return cx.compare(narrow, source, other.value);
  if (!isConstant(right) || uniformInteger(right) === undefined) return undefined;
  const truncated = foldCast('trunc', right, source.type);
  if (truncated && foldCast(opcode, truncated, right.type) === right) {
    return cx.compare(narrow, source, truncated);
  }
  const sources = IntegerRange.full(scalarWidth(source.type));
  const reach = resizeRange(opcode, sources, scalarWidth(left.type));
  const answer = reach.compare(predicate, constantRange(right));
  if (answer !== undefined || opcode === 'zext' || isSignedPredicate(predicate)) return answer;
  // The constant lies in the gap between the extended positive and negative values.
  return cx.compare(predicate[1] === 'g' ? 'slt' : 'sge', source, integerOfType(source.type, 0));
}

/** Whether adding the same to both sides keeps the answer. */
function keepsOrder(sum: Value, predicate: IntegerPredicate): boolean {
  if (!is(sum, 'add')) return false;
  return (
    isEqualityPredicate(predicate) || sum.has(isSignedPredicate(predicate) ? Flag.nsw : Flag.nuw)
  );
}

export function withoutCommonTerm(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | undefined {
  if (!is(left, 'add')) return undefined;
  const isExact = keepsOrder(left, predicate);
  const extra = isExact && match(left, 'x + y', { x: right })?.y;
  if (extra) return cx.compare(predicate, extra, integerOfType(left.type, 0));
  if (!is(right, 'add')) return undefined;
  return firstOf([0, 1], (index) => {
    const own = left.operand(1 - index);
    const rest = match(right, 'x + y', { x: left.operand(index) })?.y;
    if (!rest || !keepsOrder(right, predicate)) return undefined;
    const isSafe = isExact || isBetween(own, rest, predicate);
    return isSafe ? cx.compare(predicate, own, rest) : undefined;
  });
}

/** If `x + far` does not overflow, nor does `x + near` for a constant between it and 0. */
function isBetween(near: Value, far: Value, predicate: IntegerPredicate): boolean {
  const [a, b] = [near, far].map(uniformInteger);
  if (a === undefined || b === undefined || !isSignedPredicate(predicate)) return false;
  const [inner, outer] = [a, b].map((bits) => toSigned(bits, scalarWidth(near.type)));
  return (inner >= 0n && inner < outer) || (inner <= 0n && inner > outer);
}

/** `x op z` against `y op z`, where the operation keeps the order of `x` and `y`. */
export function withoutCommonOperation(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | undefined {
  if (!isBinary(left) || !isBinary(right) || left.opcode !== right.opcode) return undefined;
  const both = (flags: number): boolean => left.has(flags) && right.has(flags);
  const isSigned = isSignedPredicate(predicate);
  if (left.opcode === 'shl' && left.left === right.left) {
    const rises = !isSigned && both(Flag.nuw) && isKnownNonZero(left.left, cx);
    return rises ? cx.compare(predicate, left.right, right.right) : undefined;
  }
  if (left.right !== right.right) return undefined;
  const keeps = {
    udiv: both(Flag.exact) && !isSigned,
    lshr: both(Flag.exact) && !isSigned,
    sdiv: both(Flag.exact) && isEqualityPredicate(predicate),
    ashr: both(Flag.exact),
    shl: both(Flag.nsw) || (both(Flag.nuw) && !isSigned),
  }[left.opcode as string];
  return keeps ? cx.compare(predicate, left.left, right.left) : undefined;
}
