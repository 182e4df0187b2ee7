/** Well-known tricks with bits, and the plain questions that they ask. */
import { simplifyBinary } from '../../../core/analysis/simplify';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import { integerOfType, nullValue } from '../../../core/ir/constants';
import { foldCast } from '../../../core/ir/fold';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { scalarWidth, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import { isImmediate, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, rules } from '../combine';

export const FITS_SIGNED = rules(`
  // x survives the loss of its C highest bits.
  for ($P $Q) in (== <u) (!= >=u):
    {(x << C) >>s C} $P x = (x + (MIN >>u C)) $Q ((MIN >>u C) << 1)   if C != 0
  ((x + -1) & y) <u x = x != 0`);

export const POPULATION_TESTS = rules(`
  // At most one bit is set.
  for ($P $Q $N) in (== <u 2) (!= >u 1):
    {(x + -1) & x} $P 0 = ctpop(x) $Q $N
    {-x & x} $P x = ctpop(x) $Q $N
  {(x + -1) ^ x} >=u x = ctpop(x) <u 2
  {(x + -1) ^ x} <u x = ctpop(x) >u 1`);

export const HIGH_BIT_TESTS = rules(`
  // x has a bit at place y or above.
  for ($P $Q) in (<=u !=) (>u ==):
    {1 << y} $P x = (x >>u y) $Q 0
    {~(-1 << y)} $P.flipped x = (x >>u y) $Q 0
    {(1 << y) + -1} $P.flipped x = (x >>u y) $Q 0`);

function withoutCast(value: Value, opcode: 'zext' | 'trunc'): Value {
  return is(value, opcode) ? value.value : value;
}

/** The constant that the amounts of two shifts add up to, in the type `to`. */
function totalAmount(
  shifts: readonly BinaryInstruction[],
  to: Type,
  query: Query,
): Value | undefined {
  const [first, second] = shifts.map(({ right }) => withoutCast(right, 'zext'));
  const most = shifts.reduce((sum, { type }) => sum + scalarWidth(type) - 1, 0);
  if (first.type !== second.type || allOnes(scalarWidth(first.type)) < most) return undefined;
  const sum = simplifyBinary('add', first, second, query);
  if (!sum || !isConstant(sum)) return undefined;
  const total = sum.type === to ? sum : foldCast('zext', sum, to);
  const lanes = total?.kind === 'aggregate' ? total.operands : [total];
  const fits = (lane: Value | undefined): boolean =>
    lane !== undefined &&
    (lane.kind === 'poison' || (uniformInteger(lane) ?? Infinity) < scalarWidth(to));
  return total && isImmediate(total) && lanes.every(fits) ? total : undefined;
}

function isRightShift(value: Value): value is BinaryInstruction {
  return is(value, 'lshr') || is(value, 'ashr');
}

export const SIGN_BY_SHIFT = rules(`
  for ($P $Q) in (== >=s) (!= <s):
    for $op in >>u >>s:
      (x $op S) $P 0 = x $Q 0        if S == (width(x) - 1)
      trunc(x $op S) $P 0 = x $Q 0   if S == (width(x) - 1)`);

/** Two right shifts that together leave only the sign bit, though neither amount is a constant. */
export const SIGN_BY_TWO_SHIFTS = needing(
  ['lshr', 'ashr'],
  combine(['icmp'], (inst, cx) => {
    const { left: outer, right, details } = inst;
    if (!isRightShift(outer) || !isEqualityPredicate(details.predicate)) return false;
    const inner = withoutCast(outer.left, 'trunc');
    if (!isRightShift(inner) || uniformInteger(right) !== 0n) return false;
    const x = inner.left;
    const total = totalAmount([outer, inner], x.type, cx.query);
    if (!total || uniformInteger(total) !== BigInt(scalarWidth(x.type) - 1)) return false;
    return cx.replace(inst, why`${inner} and ${outer} together leave only the sign of ${x}`, (b) =>
      b.compare(details.predicate === 'eq' ? 'sge' : 'slt', x, nullValue(x.type)),
    );
  }),
);

function isLogicalShift(value: Value): value is BinaryInstruction {
  return is(value, 'shl') || is(value, 'lshr');
}

/** Whether bits that a truncation after `wide` had cut off can never meet a bit of the other side. */
function isSafeUntruncated(narrow: Value, wide: Value, total: Value, query: Query): boolean {
  const places = uniformInteger(total);
  const width = scalarWidth(wide.type);
  if (places === 0n || places === BigInt(width - 1)) return true;
  const isShort = (value: Value, room: bigint | undefined): boolean => {
    if (!isConstant(value)) return false;
    const bits = knownBits(value, query);
    return bits.width - bits.leadingZeros <= 1 || (room !== undefined && room <= bits.leadingZeros);
  };
  return isShort(narrow, places) || isShort(wide, places && BigInt(width - 1) - places);
}

/** Whether two values have a bit in common depends only on how far they are moved against each other. */
export const OPPOSITE_SHIFTS = needing(
  ['and'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    if (!is(left, 'and') || !left.hasOneUse || !isEqualityPredicate(details.predicate))
      return false;
    const [narrow, other] = isLogicalShift(left.left) ? left.operands : left.operands.toReversed();
    const wide = withoutCast(other, 'trunc');
    if (!isLogicalShift(narrow) || !isLogicalShift(wide) || narrow.opcode === wide.opcode)
      return false;
    if (uniformInteger(right) !== 0n) return false;
    const [down, up] = narrow.opcode === 'lshr' ? [narrow, wide] : [wide, narrow];
    const isTruncated = wide !== other;
    if (!isConstant(up.left) && !isConstant(down.left)) {
      if (!narrow.hasOneUse && !other.hasOneUse) return false;
      if (isTruncated && !other.hasOneUse && !narrow.right.hasOneUse) return false;
    }
    const total = totalAmount([down, up], wide.type, cx.query);
    if (!total) return false;
    if (isTruncated && wide === down && !isSafeUntruncated(narrow.left, wide.left, total, cx.query))
      return false;
    const reason = why`${up} and ${down} move their bits ${total} places against each other, as one shift can`;
    return cx.replace(inst, reason, (builder) => {
      const [x, y] = [down, up].map((shift) => builder.cast('zext', shift.left, wide.type));
      const common = builder.binary('and', builder.binary('lshr', x, total), y);
      return builder.compare(details.predicate, common, integerOfType(wide.type, 0));
    });
  }),
);
