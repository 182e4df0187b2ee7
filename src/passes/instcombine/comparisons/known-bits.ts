/**
 * The known bits of the operands bound them. That may settle a comparison, leave it only one value to
 * tell apart, or show that signed and unsigned order agree.
 *
 *   %a = and i8 %x, 12
 *   %c = icmp ult i8 %a, 3     =>     %c = icmp eq i8 %a, 0
 *
 * Dominating branches are left out here: a signed test that became unsigned because of one would
 * hide the bounds of a loop from later passes.
 */
import { laneWidth, withoutBranches } from '../../../core/analysis/values/query';
import { integerOfType, integerValue, nullValue } from '../../../core/ir/constants';
import { setDetails, setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
  isTrueWhenEqual,
} from '../../../core/ir/predicates';
import { scalarType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import {
  allOnes,
  bitLength,
  countTrailingZeros,
  isPowerOfTwo,
  signedMin,
  toSigned,
  wrap,
  type IntegerPredicate,
} from '../../../core/numeric/integer';
import type { KnownBits } from '../../../core/numeric/known-bits';
import { match } from '../../../core/pattern/match';
import { why, type Reason } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { demandOperandBits, walkedBits } from '../shared/demanded-bits';
import { choosesAmongExtrema } from './choices';
import { isSignTest, type IntegerCompare } from './questions';

interface Restatement {
  readonly predicate: IntegerPredicate;
  readonly left?: Value;
  readonly right?: Value;
  readonly because: Reason;
}

export const BY_KNOWN_BITS = combine(['icmp'], (inst, cx) => {
  const { left, right } = inst;
  const query = withoutBranches(cx.query);
  const width = laneWidth(left.type, query);
  const masks = [decidingBits(inst, width), allOnes(width)];
  if (masks.some((mask, at) => demandOperandBits(inst, at, mask, cx, Flag.samesign, query)))
    return true;

  const [a, b] = [walkedBits(inst, 0, query), walkedBits(inst, 1, query)];
  const answer = compareBits(inst.details.predicate, a, b);
  if (answer !== undefined) {
    const constant = integerOfType(inst.type, answer);
    const reason = why`${inst} is ${constant}, by the known bits of ${left} and ${right}`;
    return cx.replace(inst, reason, () => constant);
  }
  const found = withConstant(inst, a, b) ?? asEquality(inst, a, b) ?? asBitTest(inst, a, b);
  if (!found) return markSameSign(inst, a, b, cx);
  return cx.replace(inst, why`Restated ${inst}, because ${found.because}`, (builder) =>
    builder.compare(found.predicate, found.left ?? left, found.right ?? right),
  );
});

/** The low bits of `x` cannot change the answer of `x <u 8`, or of `x >u 7`. */
function decidingBits(inst: IntegerCompare, width: number): bigint {
  const bound = integerValue(inst.right);
  const { predicate } = inst.details;
  if (bound === undefined) return allOnes(width);
  if (isSignTest(inst)) return signedMin(width);
  if (predicate !== 'ult' && predicate !== 'ugt') return allOnes(width);
  const step = wrap(predicate === 'ult' ? bound : bound + 1n, width);
  return allOnes(width) ^ allOnes(countTrailingZeros(step, width));
}

function compareBits(predicate: IntegerPredicate, a: KnownBits, b: KnownBits): boolean | undefined {
  if (isEqualityPredicate(predicate) && a.both(b).isContradictory) return predicate === 'ne';
  if (a.isUnknown && b.isUnknown) return undefined;
  const reading = isSignedPredicate(predicate) ? 'signed' : 'unsigned';
  return a.range(reading).compare(predicate, b.range(reading));
}

function withConstant(inst: IntegerCompare, ...bits: KnownBits[]): Restatement | undefined {
  for (const [at, { onlyValue }] of bits.entries()) {
    const operand = inst.operand(at);
    if (onlyValue === undefined || isConstant(operand)) continue;
    const isPointer = scalarType(operand.type).kind === 'pointer';
    if (isPointer && onlyValue !== 0n) continue;
    const constant = isPointer ? nullValue(operand.type) : integerOfType(operand.type, onlyValue);
    const because = why`every bit of ${operand} is known`;
    return { predicate: inst.details.predicate, [at === 0 ? 'left' : 'right']: constant, because };
  }
  return undefined;
}

/** An order, where all but one value lie on one side. */
function asEquality(inst: IntegerCompare, a: KnownBits, b: KnownBits): Restatement | undefined {
  const { left, right, details } = inst;
  const { predicate } = details;
  if (isEqualityPredicate(predicate)) return undefined;
  const isLoose = isTrueWhenEqual(predicate);
  if (!isLoose && choosesAmongExtrema(inst)) return undefined;
  const reading = isSignedPredicate(predicate) ? 'signed' : 'unsigned';
  const [[low, high], [otherLow, otherHigh]] = [a, b].map((x) => x.range(reading).bounds(reading));
  const isLess = predicate[1] === 'l';
  if (isLess === isLoose ? low === otherHigh : high === otherLow) {
    const because = why`the ranges of ${left} and ${right} share only one value`;
    return { predicate: isLoose ? 'eq' : 'ne', because };
  }

  const bound = integerValue(right);
  if (bound === undefined || isLoose) return undefined;
  const nearest = (reading === 'signed' ? toSigned(bound, a.width) : bound) + (isLess ? -1n : 1n);
  if (nearest === (isLess ? low : high)) {
    const only = integerOfType(right.type, nearest);
    return { predicate: 'eq', right: only, because: why`${left} can pass only by being ${only}` };
  }
  if (reading === 'signed' || a.trailingZeros < bitLength(isLess ? nearest : bound))
    return undefined;
  const because = why`${left} is a multiple of ${1n << BigInt(a.trailingZeros)}`;
  return { predicate: isLess ? 'eq' : 'ne', right: nullValue(right.type), because };
}

function asBitTest(inst: IntegerCompare, a: KnownBits, b: KnownBits): Restatement | undefined {
  const { left, right, details } = inst;
  const { predicate } = details;
  if (!isEqualityPredicate(predicate) || b.onlyValue === undefined) return undefined;
  const { possibleOnes } = a;
  if (b.onlyValue === possibleOnes && isPowerOfTwo(possibleOnes)) {
    const because = why`${left} is either 0 or ${right}`;
    return { predicate: inverseIntegerPredicate(predicate), right: nullValue(right.type), because };
  }
  if (b.onlyValue !== 0n) return undefined;
  const shift = match(match(left, 'y & C', { C: possibleOnes })?.y ?? left, 'C << x');
  if (!shift || !isPowerOfTwo(shift.C)) return undefined;
  const end = wrap((possibleOnes & -shift.C) + shift.C, a.width);
  if (!isPowerOfTwo(end)) return undefined;
  const places = integerOfType(left.type, bitLength(end) - bitLength(shift.C));
  const because = why`${left} is 0 once its one bit has moved ${places} places`;
  return { predicate: predicate === 'eq' ? 'uge' : 'ult', left: shift.x, right: places, because };
}

function markSameSign(inst: IntegerCompare, a: KnownBits, b: KnownBits, cx: Combiner): boolean {
  const { predicate } = inst.details;
  const isSigned = isSignedPredicate(predicate);
  if (isEqualityPredicate(predicate) || (!isSigned && inst.has(Flag.samesign))) return false;
  if (!(a.isNonNegative && b.isNonNegative) && !(a.isNegative && b.isNegative)) return false;
  const reason = why`The operands of ${inst} have the same sign, so signed and unsigned order agree`;
  return cx.change(inst, reason, () => {
    setDetails(inst, { predicate: `u${predicate.slice(1)}` as IntegerPredicate });
    setFlags(inst, Flag.samesign);
  });
}
