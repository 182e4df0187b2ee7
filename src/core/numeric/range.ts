/**
 * Ranges of fixed-width integers. Picture the values on a clock face: a range is one arc of it, and
 * may run past the largest value and on through zero. So one form serves both readings: in `i8`,
 * the arc from 254 to 1 is the signed range from -2 to 1.
 */
import {
  allOnes,
  powerOfTwo,
  signedMax,
  signedMin,
  toSigned,
  wrap,
  type IntegerPredicate,
} from './integer';

/** The integers from `low` to `high`, both included. */
export type Interval = readonly [low: bigint, high: bigint];
export type Signedness = 'unsigned' | 'signed';

const FULL: IntegerRange[] = [];

export class IntegerRange {
  /** `size` values, counting up from `lower`. The full and the empty range start at 0. */
  private constructor(
    readonly width: number,
    readonly lower: bigint,
    readonly size: bigint,
  ) {}

  static full(width: number): IntegerRange {
    return (FULL[width] ??= new IntegerRange(width, 0n, powerOfTwo(width)));
  }

  static empty(width: number): IntegerRange {
    return new IntegerRange(width, 0n, 0n);
  }

  static single(width: number, value: bigint): IntegerRange {
    return new IntegerRange(width, wrap(value, width), 1n);
  }

  /** What the whole numbers from `low` to `high`, both included, wrap to. */
  static between(width: number, low: bigint, high: bigint): IntegerRange {
    if (high < low) return IntegerRange.empty(width);
    const span = high - low;
    if (span >= allOnes(width)) return IntegerRange.full(width);
    return new IntegerRange(width, wrap(low, width), span + 1n);
  }

  /** As `range(i8 1, 5)` and `!range` write it: without `upper`. Equal ends give every value. */
  static halfOpen(width: number, lower: bigint, upper: bigint): IntegerRange {
    return IntegerRange.between(width, lower, lower + wrap(upper - lower - 1n, width));
  }

  /** The shortest arc over some unsigned intervals: the clock face without their longest gap. */
  static covering(width: number, intervals: readonly Interval[]): IntegerRange {
    if (intervals.length === 0) return IntegerRange.empty(width);
    if (intervals.length === 1) return IntegerRange.between(width, ...intervals[0]);
    const sorted = intervals.toSorted(([a], [b]) => (a < b ? -1 : 1));
    const top = sorted.reduce((highest, [, high]) => (high > highest ? high : highest), 0n);
    let best = IntegerRange.between(width, sorted[0][0], top);
    let reached = sorted[0][1];
    for (const [low, high] of sorted) {
      if (low > reached + 1n) {
        const around = IntegerRange.halfOpen(width, low, reached + 1n);
        if (around.size < best.size) best = around;
      }
      if (high > reached) reached = high;
    }
    return best;
  }

  /** Exactly the values `x` for which `x predicate constant` holds. */
  static where(predicate: IntegerPredicate, constant: bigint, width: number): IntegerRange {
    return IntegerRange.whereSome(predicate, IntegerRange.single(width, constant));
  }

  /** The values `x` for which `x predicate y` holds with some `y` of `other`. */
  static whereSome(predicate: IntegerPredicate, other: IntegerRange): IntegerRange {
    const { width } = other;
    if (other.isEmpty || predicate === 'eq') return other;
    if (predicate === 'ne') return other.size === 1n ? other.inverse() : IntegerRange.full(width);
    const signedness = predicate.startsWith('s') ? 'signed' : 'unsigned';
    const [least, greatest] = limitsOf(width, signedness);
    const [low, high] = other.bounds(signedness);
    const step = predicate.endsWith('t') ? 1n : 0n;
    if (predicate[1] === 'l') return IntegerRange.between(width, least, high - step);
    return IntegerRange.between(width, low + step, greatest);
  }

  /** The value after the last. */
  get upper(): bigint {
    return wrap(this.lower + this.size, this.width);
  }

  get isEmpty(): boolean {
    return this.size === 0n;
  }

  get isFull(): boolean {
    return this.size > allOnes(this.width);
  }

  /** The value, if there is exactly one. */
  get onlyValue(): bigint | undefined {
    return this.size === 1n ? this.lower : undefined;
  }

  get isNonNegative(): boolean {
    return this.isEmpty || this.bounds('signed')[0] >= 0n;
  }

  get isNegative(): boolean {
    return this.isEmpty || this.bounds('signed')[1] < 0n;
  }

  /** Its values in rising order, as at most two intervals. */
  intervals(signedness: Signedness = 'unsigned'): Interval[] {
    if (this.isEmpty) return [];
    const [least, greatest] = limitsOf(this.width, signedness);
    if (this.isFull) return [[least, greatest]];
    const first = signedness === 'signed' ? toSigned(this.lower, this.width) : this.lower;
    const last = first + this.size - 1n;
    if (last <= greatest) return [[first, last]];
    return [
      [least, least + last - greatest - 1n],
      [first, greatest],
    ];
  }

  /** Its least and greatest value. Those of the empty range are those of the type. */
  bounds(signedness: Signedness): Interval {
    const limits = limitsOf(this.width, signedness);
    if (this.isFull || this.isEmpty) return limits;
    const first = signedness === 'signed' ? toSigned(this.lower, this.width) : this.lower;
    if (this.size === 1n) return [first, first];
    const last = first + this.size - 1n;
    return last <= limits[1] ? [first, last] : limits;
  }

  has(value: bigint): boolean {
    return wrap(value - this.lower, this.width) < this.size;
  }

  contains(other: IntegerRange): boolean {
    if (other.isEmpty || this.isFull) return true;
    if (other.size > this.size) return false;
    return wrap(other.lower - this.lower, this.width) + other.size <= this.size;
  }

  equals(other: IntegerRange): boolean {
    return this.lower === other.lower && this.size === other.size;
  }

  /** All the other values. */
  inverse(): IntegerRange {
    const start = this.lower + this.size;
    return IntegerRange.between(this.width, start, this.lower + allOnes(this.width));
  }

  /** Each value plus `amount`. */
  shiftedBy(amount: bigint): IntegerRange {
    const start = this.lower + amount;
    return IntegerRange.between(this.width, start, start + this.size - 1n);
  }

  /** The smallest range with the values of both. It may hold more. */
  union(other: IntegerRange): IntegerRange {
    if (this.contains(other)) return this;
    return IntegerRange.covering(this.width, [...this.intervals(), ...other.intervals()]);
  }

  /** The smallest range with the shared values. It holds more if the arcs overlap at both ends. */
  intersect(other: IntegerRange): IntegerRange {
    if (other.contains(this)) return this;
    if (this.contains(other)) return other;
    const shared: Interval[] = [];
    const theirs = other.intervals();
    for (const [a, b] of this.intervals()) {
      for (const [c, d] of theirs) if (a <= d && c <= b) shared.push([greater(a, c), lesser(b, d)]);
    }
    return IntegerRange.covering(this.width, shared);
  }

  /** The answer of `x predicate y`, if it is the same for every `x` here and `y` in `other`. */
  compare(predicate: IntegerPredicate, other: IntegerRange): boolean | undefined {
    if (this.isEmpty || other.isEmpty) return true;
    if (predicate === 'eq' || predicate === 'ne') {
      if (this.size === 1n && this.equals(other)) return predicate === 'eq';
      return !this.isFull && other.inverse().contains(this) ? predicate === 'ne' : undefined;
    }
    const signedness = predicate.startsWith('s') ? 'signed' : 'unsigned';
    const [smaller, larger] = predicate[1] === 'l' ? [this, other] : [other, this];
    const [a, b] = smaller.bounds(signedness);
    const [c, d] = larger.bounds(signedness);
    const step = predicate.endsWith('t') ? 1n : 0n;
    if (b + step <= c) return true;
    return a + step > d ? false : undefined;
  }

  /** "from 0 to 9", read as signed if that keeps it in one piece. */
  toString(): string {
    if (this.isEmpty) return 'no value';
    if (this.isFull) return 'any value';
    if (this.size === allOnes(this.width) && this.width > 1) {
      return `anything but ${toSigned(this.upper, this.width)}`;
    }
    const pieces = [this.intervals('signed'), this.intervals()].find(({ length }) => length === 1);
    if (!pieces) return `outside the values ${this.inverse().toString()}`;
    const [[low, high]] = pieces;
    return low === high ? `${low}` : `from ${low} to ${high}`;
  }
}

/** The least and greatest value of a type. */
const SIGNED_LIMITS: Interval[] = [];
const UNSIGNED_LIMITS: Interval[] = [];

export function limitsOf(width: number, signedness: Signedness): Interval {
  if (signedness === 'unsigned') return (UNSIGNED_LIMITS[width] ??= [0n, allOnes(width)]);
  return (SIGNED_LIMITS[width] ??= [-signedMin(width), signedMax(width)]);
}

export function lesser(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function greater(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}
