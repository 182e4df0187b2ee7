/**
 * `sin`, `exp` and their kin, rounded correctly to a double. The C library that `opt` folds with
 * nearly always gives that result, where JavaScript's `Math` is often a bit off.
 *
 * They are summed as series in fixed point: a `bigint` that counts units of 2 ** -places.
 */
import { floatOfNumber } from './float';
import { bitLength } from './integer';

/** Beyond those that the size of the numbers takes. */
const GUARD_PLACES = 160;

class FixedPoint {
  readonly one: bigint;

  constructor(private readonly places: bigint) {
    this.one = 1n << places;
  }

  of(number: number): bigint {
    const float = floatOfNumber(number);
    if (float.category !== 'finite') return 0n;
    const size = float.significand << (BigInt(float.exponent) + this.places);
    return float.negative ? -size : size;
  }

  /** The nearest double, which must be a normal one. */
  rounded(x: bigint): number {
    const size = x < 0n ? -x : x;
    const dropped = bitLength(size) - 100;
    const fraction = Number(size >> BigInt(dropped)) / 2 ** 99;
    return (x < 0n ? -fraction : fraction) * 2 ** (dropped + 99 - Number(this.places));
  }

  times(a: bigint, b: bigint): bigint {
    return (a * b) / this.one;
  }

  over(a: bigint, b: bigint): bigint {
    return (a << this.places) / b;
  }

  /** `x + sign x^3 / 3 + x^5 / 5 + ...`: `atanh`, or with a sign of -1 `atan`. */
  private oddSeries(x: bigint, sign: bigint): bigint {
    const step = sign * this.times(x, x);
    let sum = 0n;
    for (let n = 1n, power = x; power !== 0n; n += 2n, power = this.times(power, step)) {
      sum += power / n;
    }
    return sum;
  }

  get logOfTwo(): bigint {
    return 2n * this.oddSeries(this.one / 3n, 1n);
  }

  /** By Machin's formula. */
  private get pi(): bigint {
    return 16n * this.oddSeries(this.one / 5n, -1n) - 4n * this.oddSeries(this.one / 239n, -1n);
  }

  /** The terms `x^n / n!`, summed apart by `n` modulo 4. */
  private powerSeries(x: bigint): bigint[] {
    const sums = [0n, 0n, 0n, 0n];
    for (let n = 0, term = this.one; term !== 0n; term = this.times(term, x) / BigInt(++n)) {
      sums[n % 4] += term;
    }
    return sums;
  }

  exp(x: bigint): bigint {
    const { logOfTwo } = this;
    return this.powerSeries(x % logOfTwo).reduce((a, b) => a + b) << (x / logOfTwo);
  }

  log(x: bigint): bigint {
    const doublings = BigInt(bitLength(x)) - this.places - 1n;
    const rest = x >> doublings;
    const ratio = this.over(rest - this.one, rest + this.one);
    return 2n * this.oddSeries(ratio, 1n) + doublings * this.logOfTwo;
  }

  sineAndCosine(x: bigint): [bigint, bigint] {
    const [a, b, c, d] = this.powerSeries(x % (2n * this.pi));
    return [b - d, a - c];
  }

  /** The angle of the point (x, y), by a step of Newton's method from one that is nearly right. */
  angle(y: bigint, x: bigint, near: bigint): bigint {
    const [sine, cosine] = this.sineAndCosine(near);
    return near + this.over(y * cosine - x * sine, x * cosine + y * sine);
  }

  /** The other side of a right triangle whose hypotenuse is 1. */
  otherSide(x: bigint): bigint {
    const square = this.one - this.times(x, x);
    return square === 0n ? 0n : this.exp(this.log(square) / 2n);
  }
}

type Formula = (f: FixedPoint, x: bigint, y: bigint, near: bigint) => bigint;

const FORMULAS: Readonly<Partial<Record<string, Formula>>> = {
  exp: (f, x) => f.exp(x),
  exp2: (f, x) => f.exp(f.times(x, f.logOfTwo)),
  log: (f, x) => f.log(x),
  log2: (f, x) => f.over(f.log(x), f.logOfTwo),
  pow: (f, x, y, near) => (near < 0n ? -1n : 1n) * f.exp(f.times(y, f.log(x < 0n ? -x : x))),
  sin: (f, x) => f.sineAndCosine(x)[0],
  cos: (f, x) => f.sineAndCosine(x)[1],
  tan: (f, x) => f.over(...f.sineAndCosine(x)),
  asin: (f, x, _, near) => f.angle(x, f.otherSide(x), near),
  acos: (f, x, _, near) => f.angle(f.otherSide(x), x, near),
  atan: (f, x, _, near) => f.angle(x, f.one, near),
  atan2: (f, y, x, near) => f.angle(y, x, near),
};

const isOrdinary = (x: number): boolean => Number.isFinite(x) && Math.abs(x) >= 2 ** -1022;

/** `near` is what `Math` gives. It stands where a zero, an infinity or the like is involved. */
export function correctlyRounded(name: string, args: readonly number[], near: number): number {
  const formula = FORMULAS[name];
  const numbers = [...args, near];
  if (!formula || !numbers.every(isOrdinary)) return near;
  const sizes = numbers.map((x) => Math.ceil(Math.abs(Math.log2(Math.abs(x)))));
  const f = new FixedPoint(BigInt(sizes.reduce((a, b) => a + b, GUARD_PLACES)));
  return f.rounded(formula(f, f.of(args[0]), f.of(args.at(1) ?? 0), f.of(near)));
}
