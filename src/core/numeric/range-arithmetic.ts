/**
 * Arithmetic on ranges. Each result holds every value that the operation can give for operands in
 * the ranges, leaving out the cases that are poison or undefined.
 */
import {
  allOnes,
  bitLength,
  computeInteger,
  signedMin,
  toSigned,
  type IntegerOperation,
} from './integer';
import { KnownBits } from './known-bits';
import { greater, IntegerRange, lesser, limitsOf, type Interval, type Signedness } from './range';

/** What `nuw` and `nsw` promise. */
export type NoWrap = Readonly<Partial<Record<Signedness, boolean>>>;

export type WrappingOperation = 'add' | 'sub' | 'mul' | 'shl';

export function canWrap(operation: string): operation is WrappingOperation {
  return operation === 'add' || operation === 'sub' || operation === 'mul' || operation === 'shl';
}

/** The extremes of a function that only rises or only falls in each operand lie at the corners. */
function atCorners(a: Interval, b: Interval, f: (a: bigint, b: bigint) => bigint): Interval {
  const corners = [f(a[0], b[0]), f(a[0], b[1]), f(a[1], b[0]), f(a[1], b[1])];
  return [corners.reduce(lesser), corners.reduce(greater)];
}

/** Shifting by the width or more is poison, so larger amounts do not count. */
function shiftAmounts(range: IntegerRange): Interval {
  const [low, high] = range.bounds('unsigned');
  const most = BigInt(range.width - 1);
  return [lesser(low, most), lesser(high, most)];
}

/** The least and greatest result in whole numbers, before any wrapping. */
function exactBounds(
  operation: WrappingOperation,
  a: IntegerRange,
  b: IntegerRange,
  signedness: Signedness,
): Interval {
  const left = a.bounds(signedness);
  const right = operation === 'shl' ? shiftAmounts(b) : b.bounds(signedness);
  if (operation === 'add') return [left[0] + right[0], left[1] + right[1]];
  if (operation === 'sub') return [left[0] - right[1], left[1] - right[0]];
  return atCorners(left, right, operation === 'mul' ? (x, y) => x * y : (x, y) => x << y);
}

/** `true` if the operation always overflows, `false` if it never does. */
export function rangesOverflow(
  operation: WrappingOperation,
  a: IntegerRange,
  b: IntegerRange,
  signedness: Signedness,
): boolean | undefined {
  const [least, greatest] = limitsOf(a.width, signedness);
  const [low, high] = exactBounds(operation, a, b, signedness);
  if (low >= least && high <= greatest) return false;
  return high < least || low > greatest ? true : undefined;
}

/** Exactly the values `x` for which `x operation constant` does not overflow. */
export function rangeWithoutOverflow(
  operation: 'add' | 'sub' | 'mul',
  signedness: Signedness,
  constant: bigint,
  width: number,
): IntegerRange {
  const [least, greatest] = limitsOf(width, signedness);
  const c = signedness === 'signed' ? toSigned(constant, width) : constant;
  if (c === 0n) return IntegerRange.full(width);
  const step = operation === 'add' ? c : -c;
  const [a, b] = operation === 'mul' ? [least / c, greatest / c] : [least - step, greatest - step];
  return IntegerRange.between(width, greater(least, lesser(a, b)), lesser(greatest, greater(a, b)));
}

/** The results if they stop at the limits of the type instead of wrapping. */
export function saturateRanges(
  operation: WrappingOperation,
  a: IntegerRange,
  b: IntegerRange,
  signedness: Signedness,
): IntegerRange {
  const [least, greatest] = limitsOf(a.width, signedness);
  const clamp = (value: bigint): bigint => greater(least, lesser(value, greatest));
  const [low, high] = exactBounds(operation, a, b, signedness);
  return IntegerRange.between(a.width, clamp(low), clamp(high));
}

export function computeRange(
  operation: IntegerOperation,
  a: IntegerRange,
  b: IntegerRange,
  noWrap: NoWrap = {},
): IntegerRange {
  if (a.isEmpty || b.isEmpty) return IntegerRange.empty(a.width);
  let result = wrappingRange(operation, a, b);
  if (!canWrap(operation)) return result;
  for (const signedness of ['signed', 'unsigned'] as const) {
    if (!noWrap[signedness]) continue;
    const exact =
      operation === 'shl'
        ? shiftedWithin(a, b, signedness)
        : saturateRanges(operation, a, b, signedness);
    result = result.intersect(exact);
    if (operation === 'shl' && !exact.contains(result)) result = exact;
  }
  // A negative number is so large when read as unsigned that it cannot even be doubled.
  if (operation !== 'mul' || !noWrap.signed || !noWrap.unsigned) return result;
  const isDoubled = [a, b].some((factor) => factor.bounds('signed')[0] > 1n);
  return isDoubled ? result.intersect(IntegerRange.where('sge', 0n, a.width)) : result;
}

function wrappingRange(
  operation: IntegerOperation,
  a: IntegerRange,
  b: IntegerRange,
): IntegerRange {
  const { width } = a;
  const between = (low: bigint, high: bigint): IntegerRange =>
    IntegerRange.between(width, low, high);
  if (a.size === 1n && b.size === 1n && !operation.endsWith('shr')) {
    const value = computeInteger(operation, a.lower, b.lower, width);
    return value === undefined ? IntegerRange.empty(width) : between(value, value);
  }
  if (operation === 'add' || operation === 'sub') {
    if (a.isFull || b.isFull) return IntegerRange.full(width);
    const low = operation === 'add' ? a.lower + b.lower : a.lower - b.lower - b.size + 1n;
    return between(low, low + a.size + b.size - 2n);
  }
  const [aLow, aHigh] = a.bounds('unsigned');
  const [bLow, bHigh] = b.bounds('unsigned');
  switch (operation) {
    case 'mul':
      return product(a, b);
    case 'udiv': {
      const divisors = b.intervals().find(([, high]) => high > 0n);
      return divisors ? between(aLow / bHigh, aHigh / greater(divisors[0], 1n)) : between(1n, 0n);
    }
    case 'urem':
      return aHigh < bLow ? a : between(0n, lesser(aHigh, bHigh - 1n));
    case 'sdiv':
      return signedQuotient(a, b);
    case 'srem':
      return signedRemainder(a, b);
    case 'shl':
      return shiftedLeft(a, b);
    case 'lshr':
      return between(aLow >> lesser(bHigh, BigInt(width)), aHigh >> lesser(bLow, BigInt(width)));
    case 'ashr':
      return between(...atCorners(a.bounds('signed'), shiftAmounts(b), (x, y) => x >> y));
    case 'and':
      return bitsOf(a)
        .and(bitsOf(b))
        .range()
        .intersect(between(leastAnd(a, b), lesser(aHigh, bHigh)));
    case 'or': {
      const greatest = allOnes(width) - leastAnd(complement(a), complement(b));
      return bitsOf(a)
        .or(bitsOf(b))
        .range()
        .intersect(between(greater(aLow, bLow), greatest));
    }
    case 'xor':
      return exclusiveOr(a, b);
  }
}

const bitsOf = (range: IntegerRange): KnownBits => KnownBits.ofRange(range);

function complement(range: IntegerRange): IntegerRange {
  return IntegerRange.between(range.width, -range.lower - range.size, -range.lower - 1n);
}

/** Where the high bits of one operand are all ones, those of the other come through unchanged. */
function leastAnd(a: IntegerRange, b: IntegerRange): bigint {
  const { width } = a;
  const [[aLow, aHigh], [bLow, bHigh]] = [a.bounds('unsigned'), b.bounds('unsigned')];
  const shared =
    allOnes(width) ^ allOnes(bitLength((aLow ^ aHigh) | (bLow ^ bHigh) | (aLow ^ bLow)));
  const through = (low: bigint, ones: bigint): bigint =>
    low & ~allOnes(bitLength(allOnes(width) ^ (ones | shared)));
  return greater(through(aLow, bLow & bHigh), through(bLow, aLow & aHigh));
}

function product(a: IntegerRange, b: IntegerRange): IntegerRange {
  const { width } = a;
  if (a.size === 1n && b.size !== 1n) return product(b, a);
  if (b.onlyValue === 1n) return a;
  if (b.onlyValue === allOnes(width)) return computeRange('sub', IntegerRange.single(width, 0n), a);
  const unsigned = IntegerRange.between(width, ...exactBounds('mul', a, b, 'unsigned'));
  const signed = IntegerRange.between(width, ...exactBounds('mul', a, b, 'signed'));
  return unsigned.size < signed.size ? unsigned : signed;
}

function signedQuotient(a: IntegerRange, b: IntegerRange): IntegerRange {
  const [least, greatest] = limitsOf(a.width, 'signed');
  const divisors = b.intervals('signed').flatMap(([low, high]): Interval[] => [
    [low, lesser(high, -1n)],
    [greater(low, 1n), high],
  ]);
  let [lowest, highest] = [greatest, least - 1n];
  for (const divisor of divisors.filter(([low, high]) => low <= high)) {
    // Dividing the least value by -1 is undefined.
    const [aLow, aHigh] = a.bounds('signed');
    const dividend: Interval = [divisor[0] === -1n ? greater(aLow, least + 1n) : aLow, aHigh];
    const [low, high] = atCorners(dividend, divisor, (x, y) => x / y);
    lowest = lesser(lowest, low);
    highest = greater(highest, lesser(high, greatest));
  }
  return IntegerRange.between(a.width, lowest, highest);
}

/** A remainder has the sign of the dividend, and is nearer to zero than the divisor. */
function signedRemainder(a: IntegerRange, b: IntegerRange): IntegerRange {
  const [smallest, largest] = absoluteRange(b, false).bounds('unsigned');
  if (largest === 0n) return IntegerRange.empty(a.width);
  const [low, high] = a.bounds('signed');
  if ((low >= 0n && high < smallest) || (high < 0n && low > -smallest)) return a;
  const lowest = lesser(0n, greater(low, 1n - largest));
  return IntegerRange.between(a.width, lowest, greater(0n, lesser(high, largest - 1n)));
}

function shiftedLeft(a: IntegerRange, b: IntegerRange): IntegerRange {
  const { width } = a;
  const [low, high] = a.bounds('unsigned');
  if (b.size === 1n) {
    if (b.lower >= width) return IntegerRange.empty(width);
    const losesOnlySharedBits = BigInt(bitLength(low ^ high)) + b.lower <= width;
    const [first, last] = losesOnlySharedBits ? [low, high] : [0n, allOnes(width) >> b.lower];
    return IntegerRange.between(width, first << b.lower, last << b.lower);
  }
  if (b.bounds('unsigned')[1] >= width) return IntegerRange.full(width);
  const signedness = a.isNegative ? 'signed' : 'unsigned';
  if (rangesOverflow('shl', a, b, signedness) !== false) return IntegerRange.full(width);
  return IntegerRange.between(width, ...exactBounds('shl', a, b, signedness));
}

const MAX_SHIFTS_TRIED = 256n;

/** The results of those shifts that lose no bit. */
function shiftedWithin(a: IntegerRange, b: IntegerRange, signedness: Signedness): IntegerRange {
  const [first, last] = shiftAmounts(b);
  if (last - first > MAX_SHIFTS_TRIED) return saturateRanges('shl', a, b, signedness);
  const [least, greatest] = limitsOf(a.width, signedness);
  const [low, high] = a.bounds(signedness);
  let [lowest, highest] = [greatest, least - 1n];
  for (let amount = first; amount <= last; amount++) {
    const [from, to] = [greater(low, least >> amount), lesser(high, greatest >> amount)];
    if (from > to) break;
    lowest = lesser(lowest, from << amount);
    highest = greater(highest, to << amount);
  }
  return IntegerRange.between(a.width, lowest, highest);
}

function exclusiveOr(a: IntegerRange, b: IntegerRange): IntegerRange {
  const [left, right] = [bitsOf(a), bitsOf(b)];
  let result = left.xor(right).range();
  // Flipping bits that are all set is a subtraction.
  if ((left.possibleOnes & ~right.one) === 0n) result = result.intersect(computeRange('sub', b, a));
  if ((right.possibleOnes & ~left.one) === 0n) result = result.intersect(computeRange('sub', a, b));
  return result;
}

export function resizeRange(
  operation: 'trunc' | 'zext' | 'sext',
  range: IntegerRange,
  width: number,
): IntegerRange {
  if (range.isEmpty) return IntegerRange.empty(width);
  if (operation === 'trunc') {
    return IntegerRange.between(width, range.lower, range.lower + range.size - 1n);
  }
  return IntegerRange.between(width, ...range.bounds(operation === 'sext' ? 'signed' : 'unsigned'));
}

export function absoluteRange(range: IntegerRange, isLeastPoison: boolean): IntegerRange {
  const { width } = range;
  const magnitudes = range.intervals('signed').map(([low, high]): Interval => {
    const first = isLeastPoison ? greater(low, 1n - signedMin(width)) : low;
    return [greater(0n, greater(first, -high)), greater(-first, high)];
  });
  const real = magnitudes.filter(([low, high]) => low <= high);
  return IntegerRange.covering(width, real);
}

/** The range of the lesser or of the greater of two values. */
export function extremeRange(
  which: 'min' | 'max',
  a: IntegerRange,
  b: IntegerRange,
  signedness: Signedness,
): IntegerRange {
  const pick = which === 'min' ? lesser : greater;
  const bounds = atCorners(a.bounds(signedness), b.bounds(signedness), pick);
  const bounded = IntegerRange.between(a.width, ...bounds);
  const narrower = bounded.intersect(a.union(b));
  return bounded.contains(narrower) ? narrower : bounded;
}

/** The range of `ctlz`, `cttz` or `ctpop`. */
export function bitCountRange(
  count: 'ctlz' | 'cttz' | 'ctpop',
  range: IntegerRange,
  isZeroPoison: boolean,
): IntegerRange {
  const { width } = range;
  const counts = range.intervals().flatMap(([first, high]): Interval[] => {
    const low = isZeroPoison ? greater(first, 1n) : first;
    if (low > high) return [];
    const [least, most] = countsBetween(count, low, high, width);
    return [[BigInt(least), BigInt(most)]];
  });
  return IntegerRange.covering(width, counts);
}

function countsBetween(
  count: 'ctlz' | 'cttz' | 'ctpop',
  low: bigint,
  high: bigint,
  width: number,
): [number, number] {
  if (count === 'ctlz') return [width - bitLength(high), width - bitLength(low)];
  const lowest = KnownBits.constant(width, low);
  // Below the bits that the two ends share, `low` starts with a 0 and `high` with a 1.
  const free = bitLength(low ^ high);
  if (count === 'cttz') {
    const zeros = lowest.trailingZeros;
    return free === 0 ? [zeros, zeros] : [0, Math.max(zeros, free - 1)];
  }
  const shared = KnownBits.constant(width, low >> BigInt(free)).fewestOnes;
  const tail = allOnes(free);
  const fewest = (low & tail) === 0n ? 0 : 1;
  return [shared + fewest, shared + free - ((high & tail) === tail ? 0 : 1)];
}
