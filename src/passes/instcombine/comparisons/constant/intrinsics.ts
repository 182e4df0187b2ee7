/** Intrinsics against a constant. */
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { operatorOf } from '../../../../core/ir/operation';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { allOnes, isPowerOfTwo } from '../../../../core/numeric/integer';
import { greater, IntegerRange, lesser } from '../../../../core/numeric/range';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';
import { buildRangeTest } from '../../shared/range-test';
import { acceptedRange } from '../questions';

/** Each operand either saturates, which passes or not, or is moved by the constant like any sum. */
const SATURATING = needing(
  ['call'],
  combine(['icmp'], (inst, cx) => {
    const { left } = inst;
    if (!is(left, 'call') || !left.hasOneUse) return false;
    const name = operatorOf(left);
    const amount =
      name === 'uadd.sat' || name === 'usub.sat' ? integerValue(left.operand(1)) : undefined;
    const accepted = amount === undefined ? undefined : acceptedRange(inst);
    if (amount === undefined || !accepted) return false;
    const { width } = accepted;
    const greatest = allOnes(width);
    const step = name === 'uadd.sat' ? amount : -amount;
    const unsaturated = IntegerRange.between(
      width,
      greater(0n, -step),
      lesser(greatest, greatest - step),
    );
    // The side that the limit is not on has only unsaturated operands.
    const passesAtLimit = accepted.has(step > 0n ? greatest : 0n);
    const moved = (passesAtLimit ? accepted.inverse() : accepted).shiftedBy(-step);
    const side = moved.intersect(unsaturated);
    if (!moved.contains(side) || !unsaturated.contains(side)) return false;
    const [x, range] = [left.operand(0), passesAtLimit ? side.inverse() : side];
    return cx.replace(inst, why`${inst} holds when ${x} is ${range.toString()}`, (builder) =>
      buildRangeTest(builder, x, range),
    );
  }),
);

/** With one bit known to be set, a population of 1 means that no other is. */
const ONE_KNOWN_BIT = needing(
  ['call'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    if (!is(left, 'call') || operatorOf(left) !== 'ctpop' || !left.hasOneUse) return false;
    const { predicate } = details;
    const limit = isEqualityPredicate(predicate) || predicate === 'ugt' ? 1n : 2n;
    if (predicate[0] === 's' || integerValue(right) !== limit) return false;
    const x = left.operand(0);
    const { one, width } = knownBits(x, cx.query);
    if (!isPowerOfTwo(one)) return false;
    const reason = why`${x} has the bit ${one}, so ${inst} asks whether it has any other`;
    return cx.replace(inst, reason, (builder) =>
      builder.compare(
        predicate === 'eq' || predicate === 'ult' ? 'eq' : 'ne',
        builder.binary('and', x, integerOfType(x.type, allOnes(width) ^ one)),
        integerOfType(x.type, 0),
      ),
    );
  }),
);

const EQUALITIES = rules(`
  for $P in == !=:
    abs(x) $P C = x $P C   if either C == 0 or C == MIN
    // These only move bits, so they can be undone on the constant.
    bswap(x) $P C = x $P bswap(C)
    bitreverse(x) $P C = x $P bitreverse(C)
    for ($rotate $back) in (fshl fshr) (fshr fshl):
      $rotate(x, x, D) $P C = x $P $back(C, C, D)
      $rotate(x, x, y) $P S = x $P S   if either S == 0 or S == -1

    for $count in ctlz cttz:
      $count(x) $P C = x $P 0   if C == width(x)
    {cttz(x)} $P C = (x & lowBits(C + 1)) $P (1 << C)        if C <u width(x)
    {ctlz(x)} $P C = (x & highBits(C + 1)) $P (MIN >>u C)    if C <u width(x)
    ctpop(x) $P 0 = x $P 0
    ctpop(x) $P C = x $P -1     if C == width(x)

    {umax(x, y)} $P 0 = (x | y) $P 0
    {uadd.sat(x, y)} $P 0 = (x | y) $P 0
    ssub.sat(x, y) $P 0 = x $P y   if x is not a boolean
    for $checked in usub.with.overflow ssub.with.overflow:
      {result($checked(x, y))} $P 0 = x $P y
  usub.sat(x, y) == 0 = x <=u y
  usub.sat(x, y) != 0 = x >u y`);

const ORDERS = rules(`
  ctpop(x) >u C = x == -1   if C == (width(x) - 1)
  ctpop(x) <u C = x != -1   if C == width(x)
  ctlz(x) >u C = x <u (MIN >>u C)            if C <u width(x)
  ctlz(x) <u C = x >u (-1 >>u C)             if C != 0 and C <u width(x)
  ctlz(x) <u C = x != 0                      if C == width(x)
  {cttz(x)} >u C = (x & lowBits(C + 1)) == 0   if C <u width(x)
  {cttz(x)} <u C = (x & lowBits(C)) != 0       if C != 0 and C <=u width(x)

  // Saturation keeps the sign of the true difference.
  for ($P $C $Q) in (<s 0 <s) (>s 0 >s) (<s 1 <=s) (>s -1 >=s):
    ssub.sat(x, y) $P $C = x $Q y   if x is not a boolean`);

export const INTRINSIC_AGAINST_CONSTANT: Combines = [SATURATING, ONE_KNOWN_BIT, EQUALITIES, ORDERS];
