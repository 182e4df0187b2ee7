/** Whether an operation does what a flag such as `nsw` would promise, so that it may have the flag. */
import { integerValue, membersOf } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, isBinary } from '../../ir/instruction';
import type { Operation } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { computeInteger, isPowerOfTwo, bitLength } from '../../numeric/integer';
import type { IntegerRange, Signedness } from '../../numeric/range';
import { rangesOverflow, type WrappingOperation } from '../../numeric/range-arithmetic';
import { match } from '../../pattern/match';
import { isNeverUndef } from '../poison';
import { guardOf } from './assumptions';
import { impliedComparison } from './implied';
import { knownBits } from './known-bits';
import { withoutBranches, type Query } from './query';
import { signBitCount } from './sign-bits';
import { valueRange } from './value-range';

/** `true` if the operation always overflows, `false` if it never does. */
export function overflows(
  operation: Exclude<WrappingOperation, 'shl'>,
  signedness: Signedness,
  a: Value,
  b: Value,
  query: Query,
): boolean | undefined {
  if (operation === 'sub' && isPartOf(b, a, signedness)) return false;
  if (signedness === 'signed') {
    // A value with n sign bits needs only width - n + 1 bits.
    const width = scalarWidth(a.type);
    const first = signBitCount(a, query);
    if (operation === 'mul' && !(isConstant(a) && isConstant(b))) {
      // With no bit to spare, only the product of two negative numbers can be too great.
      const spare = first + signBitCount(b, query) - width - 1;
      const isSafe =
        spare > 0 ||
        (spare === 0 && [a, b].some((factor) => knownBits(factor, query).isNonNegative));
      return isSafe ? false : undefined;
    }
    if (operation !== 'mul' && first > 1 && signBitCount(b, query) > 1) return false;
  } else if (operation === 'sub' && query.at) {
    const guard = guardOf(query.at);
    const asked = { predicate: 'ult', left: a, right: b, sameSign: false } as const;
    const isLess = guard && impliedComparison(guard.condition, guard.holds, asked);
    if (isLess !== undefined) return isLess;
  }
  const rangeOf = (value: Value): IntegerRange => {
    const range = valueRange(value, query, signedness);
    // The smallest range may be one that wraps round, and so tells nothing of the bounds.
    return range.isFull || range.intervals(signedness).length < 2
      ? range
      : knownBits(value, query).range(signedness);
  };
  return rangesOverflow(operation, rangeOf(a), rangeOf(b), signedness);
}

/** Whether `part` is a remainder of `whole`, or what a subtraction that did not wrap left of it. */
function isPartOf(part: Value, whole: Value, signedness: Signedness): boolean {
  if (!isBinary(part) || part.left !== whole) return false;
  const [remainder, flag] = signedness === 'signed' ? ['srem', Flag.nsw] : ['urem', Flag.nuw];
  const isSmaller = part.opcode === remainder || (part.opcode === 'sub' && part.has(flag));
  return isSmaller && isNeverUndef(whole);
}

/** Whether `a & b` is 0, so that `a + b`, `a | b` and `a ^ b` are all the same. */
export function haveNoCommonBits(a: Value, b: Value, query: Query): boolean {
  if (areComplementary(a, b)) return true;
  const possible = knownBits(b, query).possibleOnes;
  return possible === 0n || (knownBits(a, query).possibleOnes & possible) === 0n;
}

/** Pairs of shapes in which `m` keeps the two apart. Each use of an undef `m` could differ. */
const COMPLEMENTS = [
  ['x & ~m', 'y & m'],
  ['m', 'y & ~m'],
  ['m', '(m & y) ^ y'],
  ['x & m', '~(x | m)'],
  ['zext(m)', 'zext(~m)'],
  ['sext(m)', 'sext(~m)'],
];

/** Whether their shapes alone show that they have no bit in common, as with `x & m` and `y & ~m`. */
export function areComplementary(a: Value, b: Value): boolean {
  return (
    fitsComplement(a, b) || fitsComplement(b, a) || areShiftedApart(a, b) || areShiftedApart(b, a)
  );
}

/** Shifted opposite ways, by amounts that add up to the width or more. */
function areShiftedApart(a: Value, b: Value): boolean {
  const parts = match(a, 'x << (C - m)') ?? match(a, 'x >>u (C - m)');
  if (!parts || parts.C < scalarWidth(a.type)) return false;
  return match(b, is(a, 'shl') ? 'y >>u m' : 'y << m', { m: parts.m }) !== undefined;
}

const COMPLEMENTING = new Set(['and', 'xor', 'zext', 'sext']);

function fitsComplement(a: Value, b: Value): boolean {
  return (
    b.kind === 'instruction' &&
    COMPLEMENTING.has(b.opcode) &&
    COMPLEMENTS.some(([first, second]) => {
      const parts = match(a, first);
      return parts && match(b, second, parts) && isNeverUndef(parts.m);
    })
  );
}

/** `flag` is one of `nuw`, `nsw`, `exact` and `disjoint`. */
export function impliesFlag(operation: Operation, flag: number, query: Query): boolean {
  const { opcode, type, operands } = operation;
  const [a, b = a] = operands;
  if (a.type.kind === 'vector' && isConstant(a) && isConstant(b)) {
    const [left, right] = [membersOf(a), membersOf(b)];
    if (left && right) {
      return left.every((lane, at) => {
        if (lane.kind === 'poison' || right[at].kind === 'poison') return true;
        return impliesFlag({ ...operation, operands: [lane, right[at]] }, flag, query);
      });
    }
  }
  const width = scalarWidth(a.type);
  const spareBits = (): number =>
    flag === Flag.nuw
      ? knownBits(a, query).leadingZeros
      : signBitCount(a, withoutBranches(query)) - 1;
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
      return overflows(opcode, flag === Flag.nsw ? 'signed' : 'unsigned', a, b, query) === false;
    case 'or':
      return haveNoCommonBits(a, b, query);
    case 'trunc':
      return spareBits() >= width - scalarWidth(type);
    case 'shl': {
      const places = longestShift(b, query);
      return spareBits() >= places || (flag === Flag.nsw && knownBits(a, query).signBits > places);
    }
    case 'lshr':
    case 'ashr':
      // Both name a value twice, and an undef need not be the same each time.
      if (match(a, 'x << y', { y: b }) && isNeverUndef(b)) return true;
      if (match(b, 'cttz(x)', { x: a }) && isNeverUndef(a)) return true;
      return knownBits(a, query).trailingZeros >= longestShift(b, query);
    case 'udiv':
    case 'sdiv': {
      const [dividend, divisor] = [integerValue(a), integerValue(b)];
      if (divisor === undefined) return false;
      const remainder = opcode === 'udiv' ? 'urem' : 'srem';
      if (dividend !== undefined) return computeInteger(remainder, dividend, divisor, width) === 0n;
      return isPowerOfTwo(divisor) && knownBits(a, query).trailingZeros >= bitLength(divisor) - 1;
    }
    default:
      return false;
  }
}

/** Any longer shift gives poison, with or without a flag. */
function longestShift(amount: Value, query: Query): number {
  const { possibleOnes, one, width } = knownBits(amount, query);
  if (one >= width) return Infinity;
  return possibleOnes < width ? Number(possibleOnes) : width - 1;
}
