/** Comparisons of expressions, and the one form that each is brought into before it is proved. */
import { Flag } from '../../ir/flags';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
  isTrueWhenEqual,
  swappedPredicate,
} from '../../ir/predicates';
import { compareIntegers, type IntegerPredicate } from '../../numeric/integer';
import { IntegerRange, limitsOf, type Signedness } from '../../numeric/range';
import { isMinusOne, isRecurrence, type Expression } from './expressions';
import type { ScalarEvolution } from './index';

export interface Claim {
  readonly predicate: IntegerPredicate;
  readonly left: Expression;
  readonly right: Expression;
}

export function opposite({ predicate, left, right }: Claim): Claim {
  return { predicate: inverseIntegerPredicate(predicate), left, right };
}

/** The same claim with its sides exchanged. */
export function turned({ predicate, left, right }: Claim): Claim {
  return { predicate: swappedPredicate(predicate), left: right, right: left };
}

/** The same claim, written with `<` or `<=` if it is an inequality. */
export function ascending(claim: Claim): Claim {
  return claim.predicate[1] === 'g' ? turned(claim) : claim;
}

export function signednessOf(predicate: IntegerPredicate): Signedness {
  return isSignedPredicate(predicate) ? 'signed' : 'unsigned';
}

const INEQUALITIES = {
  signed: { lt: 'slt', le: 'sle', gt: 'sgt', ge: 'sge' },
  unsigned: { lt: 'ult', le: 'ule', gt: 'ugt', ge: 'uge' },
} as const;

/** `inequality('signed', 'lt')` is `slt`. */
export function inequality(sign: Signedness, order: 'lt' | 'le' | 'gt' | 'ge'): IntegerPredicate {
  return INEQUALITIES[sign][order];
}

export function strict(predicate: IntegerPredicate): IntegerPredicate {
  if (isEqualityPredicate(predicate)) return predicate;
  return inequality(signednessOf(predicate), predicate[1] === 'l' ? 'lt' : 'gt');
}

export function orEqual(predicate: IntegerPredicate): IntegerPredicate {
  if (isEqualityPredicate(predicate)) return predicate;
  return inequality(signednessOf(predicate), predicate[1] === 'l' ? 'le' : 'ge');
}

/**
 * Puts constants on the right and recurrences on the left, and makes an inequality strict where
 * there is room to add one. A claim that is settled on the way gives its answer.
 */
export function canonical(se: ScalarEvolution, claim: Claim): Claim | boolean {
  let current = claim;
  for (let round = 0; round < 3; round++) {
    const next = improved(se, current);
    if (typeof next === 'boolean' || next === current) return next;
    current = next;
  }
  return current;
}

function improved(se: ScalarEvolution, claim: Claim): Claim | boolean {
  const { predicate, left, right } = claim;
  if (left.constant !== undefined) {
    if (right.constant === undefined) return turned(claim);
    return compareIntegers(predicate, left.constant, right.constant, left.width);
  }
  if (left === right) return isTrueWhenEqual(predicate);
  if (isRecurrence(right) && se.isKnownOnEntry(left, right.loop)) return turned(claim);
  if (right.constant !== undefined) return againstConstant(se, claim, right.constant);
  return isEqualityPredicate(predicate) || strict(predicate) === predicate
    ? claim
    : madeStrict(se, claim);
}

function againstConstant(se: ScalarEvolution, claim: Claim, bound: bigint): Claim | boolean {
  const { predicate, left } = claim;
  const { width } = left;
  if (isEqualityPredicate(predicate)) {
    // b - a is 0 where a is b.
    const [negation, other] =
      left.kind === 'add' && left.operands.length === 2 ? left.operands : [];
    const isDifference =
      bound === 0n &&
      negation?.kind === 'mul' &&
      negation.operands.length === 2 &&
      isMinusOne(negation.operands[0]);
    return isDifference ? { predicate, left: negation.operands[1], right: other } : claim;
  }
  const region = IntegerRange.where(predicate, bound, width);
  if (region.isFull || region.isEmpty) return region.isFull;
  const against = (other: IntegerPredicate, constant: bigint): Claim => ({
    predicate: other,
    left,
    right: se.constant(constant, width),
  });
  if (region.size === 1n) return against('eq', region.lower);
  if (region.inverse().size === 1n) return against('ne', region.upper);
  if (strict(predicate) === predicate) return claim;
  return against(strict(predicate), predicate[1] === 'l' ? bound + 1n : bound - 1n);
}

/** `a <= b` is `a < b + 1`, or else `a - 1 < b`. */
function madeStrict(se: ScalarEvolution, claim: Claim): Claim {
  const sign = signednessOf(claim.predicate);
  const predicate = strict(claim.predicate);
  const [least, greatest] = limitsOf(claim.left.width, sign);
  const moved = (side: Expression, by: bigint): Expression | undefined => {
    const [low, high] = se.bounds(side, sign);
    if (low + by < least || high + by > greatest) return undefined;
    const flags = sign === 'signed' ? Flag.nsw : by > 0n ? Flag.nuw : 0;
    return se.add([se.constant(by, side.width), side], flags);
  };
  const towards = predicate[1] === 'l' ? 1n : -1n;
  const right = moved(claim.right, towards);
  if (right) return { predicate, left: claim.left, right };
  const left = moved(claim.left, -towards);
  return left ? { predicate, left, right: claim.right } : claim;
}
