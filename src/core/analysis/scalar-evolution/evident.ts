/** Comparisons that hold by the shape and range of their two sides, whatever has been tested. */
import { isEqualityPredicate, isTrueWhenEqual } from '../../ir/predicates';
import { compareIntegers } from '../../numeric/integer';
import { ascending, orEqual, signednessOf, type Claim } from './claims';
import { hasFlags, haveSameValue, isAffine, NO_WRAP_FLAG, type Expression } from './expressions';
import type { ScalarEvolution } from './index';
import { canSubtract } from './sums';

export function isEvident(se: ScalarEvolution, claim: Claim): boolean {
  if (haveSameValue(claim.left, claim.right)) return isTrueWhenEqual(claim.predicate);
  if (followsFromRanges(se, claim)) return true;
  if (isEqualityPredicate(claim.predicate)) return false;
  const upwards = ascending(claim);
  return followsFromShape(upwards) || followsFromOffsets(upwards) || followsFromStarts(se, upwards);
}

function followsFromRanges(se: ScalarEvolution, { predicate, left, right }: Claim): boolean {
  if (left === right) return isTrueWhenEqual(predicate);
  if (predicate === 'eq') return false;
  const holdsAs = (sign: 'signed' | 'unsigned'): boolean =>
    se.range(left, sign).compare(predicate, se.range(right, sign)) === true;
  if (predicate !== 'ne') return holdsAs(signednessOf(predicate));
  if (holdsAs('signed') || holdsAs('unsigned')) return true;
  return canSubtract(left, right) && se.isNonZero(se.minus(left, right));
}

/** `min(a, b) <= a <= max(a, b)`, and the two extensions of one value are in a fixed order. */
function followsFromShape({ predicate, left, right }: Claim): boolean {
  if (orEqual(predicate) !== predicate) return false;
  const [min, max, lower, upper] =
    predicate === 'sle' ? ['smin', 'smax', 'sext', 'zext'] : ['umin', 'umax', 'zext', 'sext'];
  if (left.kind === lower && right.kind === upper) return left.operands[0] === right.operands[0];
  return (
    (left.kind === min && left.operands.includes(right)) ||
    (right.kind === max && right.operands.includes(left))
  );
}

/** `x + 1 < x + 3`, if neither sum wraps. */
function followsFromOffsets({ predicate, left, right }: Claim): boolean {
  const flag = NO_WRAP_FLAG[signednessOf(predicate)];
  const split = (side: Expression): [Expression, bigint] => {
    const isOffset = side.kind === 'add' && side.operands.length === 2 && hasFlags(side, flag);
    const offset = isOffset ? side.operands[0].constant : undefined;
    return offset === undefined ? [side, 0n] : [side.operands[1], offset];
  };
  const [[a, first], [b, second]] = [split(left), split(right)];
  return a === b && compareIntegers(predicate, first, second, a.width);
}

/** Two recurrences that move in step, and do not wrap, stay in the order in which they started. */
function followsFromStarts(se: ScalarEvolution, { predicate, left, right }: Claim): boolean {
  if (!isAffine(left) || !isAffine(right, left.loop)) return false;
  const flag = NO_WRAP_FLAG[signednessOf(predicate)];
  if (left.operands[1] !== right.operands[1] || !(left.flags & right.flags & flag)) return false;
  return se.isKnown({ predicate, left: left.operands[0], right: right.operands[0] });
}
