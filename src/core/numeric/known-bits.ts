/** An integer of which each bit is known to be 0, known to be 1, or unknown. */
import { allOnes, bitLength, countOnes, countTrailingZeros, signedMin, wrap } from './integer';
import { IntegerRange, type Signedness } from './range';

const UNKNOWN: KnownBits[] = [];

export class KnownBits {
  /** `zero` and `one` are masks of the bits that are known to have that value. */
  constructor(
    readonly width: number,
    readonly zero = 0n,
    readonly one = 0n,
  ) {}

  static constant(width: number, value: bigint): KnownBits {
    const one = wrap(value, width);
    return new KnownBits(width, allOnes(width) ^ one, one);
  }

  static unknown(width: number): KnownBits {
    return (UNKNOWN[width] ??= new KnownBits(width));
  }

  /** The leading bits that all values of the range share. */
  static ofRange(range: IntegerRange): KnownBits {
    const { width } = range;
    const [low, high] = range.bounds('unsigned');
    const free = bitLength(low ^ high);
    if (free === width) return KnownBits.unknown(width);
    const shared = allOnes(width) ^ allOnes(free);
    const one = low & shared;
    return new KnownBits(width, shared ^ one, one);
  }

  /** The bits that are not known to be 0. Read as a number, the greatest unsigned value. */
  get possibleOnes(): bigint {
    return this.zero === 0n ? allOnes(this.width) : allOnes(this.width) ^ this.zero;
  }

  get isUnknown(): boolean {
    return this.zero === 0n && this.one === 0n;
  }

  /** Only poison, and code that never runs, can have a bit that is both 0 and 1. */
  get isContradictory(): boolean {
    return this.one !== 0n && (this.zero & this.one) !== 0n;
  }

  /** The value, if every bit is known. */
  get onlyValue(): bigint | undefined {
    return this.one === this.possibleOnes ? this.one : undefined;
  }

  get isNegative(): boolean {
    return this.one >= signedMin(this.width);
  }

  get isNonNegative(): boolean {
    return this.zero >= signedMin(this.width);
  }

  /** How many of the highest bits are sure to be 0. */
  get leadingZeros(): number {
    return this.isNonNegative ? this.width - bitLength(this.possibleOnes) : 0;
  }

  get leadingOnes(): number {
    return this.isNegative ? this.not().leadingZeros : 0;
  }

  get trailingZeros(): number {
    return this.zero === 0n ? 0 : countTrailingZeros(this.possibleOnes, this.width);
  }

  /** How many of the highest bits are sure to equal the sign bit, itself included. */
  get signBits(): number {
    return Math.max(1, this.leadingZeros, this.leadingOnes);
  }

  get fewestOnes(): number {
    return countOnes(this.one);
  }

  get mostOnes(): number {
    return countOnes(this.possibleOnes);
  }

  admits(value: bigint): boolean {
    return (value & this.zero) === 0n && (value & this.one) === this.one;
  }

  range(signedness: Signedness = 'unsigned'): IntegerRange {
    if (this.isUnknown || this.isContradictory) return IntegerRange.full(this.width);
    const { width, one, possibleOnes } = this;
    if (signedness === 'unsigned' || this.isNegative || this.isNonNegative) {
      return IntegerRange.between(width, one, possibleOnes);
    }
    return IntegerRange.between(width, one - signedMin(width), possibleOnes - signedMin(width));
  }

  /** What is known of a value that is either this or the other. */
  either(other: KnownBits): KnownBits {
    return new KnownBits(this.width, this.zero & other.zero, this.one & other.one);
  }

  /** What is known of a value that both describe. */
  both(other: KnownBits): KnownBits {
    if (other.isUnknown) return this;
    if (this.isUnknown && this.width === other.width) return other;
    return new KnownBits(this.width, this.zero | other.zero, this.one | other.one);
  }

  withZeros(mask: bigint): KnownBits {
    return new KnownBits(this.width, this.zero | wrap(mask, this.width), this.one);
  }

  withOnes(mask: bigint): KnownBits {
    return new KnownBits(this.width, this.zero, this.one | wrap(mask, this.width));
  }

  withSign(negative: boolean): KnownBits {
    return negative ? this.withOnes(signedMin(this.width)) : this.withZeros(signedMin(this.width));
  }

  withLeadingZeros(count: number): KnownBits {
    return count === 0 ? this : this.withZeros(allOnes(this.width) ^ allOnes(this.width - count));
  }

  not(): KnownBits {
    return new KnownBits(this.width, this.one, this.zero);
  }

  and(other: KnownBits): KnownBits {
    return new KnownBits(this.width, this.zero | other.zero, this.one & other.one);
  }

  or(other: KnownBits): KnownBits {
    return new KnownBits(this.width, this.zero & other.zero, this.one | other.one);
  }

  xor(other: KnownBits): KnownBits {
    return this.and(other.not()).or(this.not().and(other));
  }

  /** Applies a function that only moves bits about. */
  rearranged(move: (bits: bigint) => bigint, width = this.width): KnownBits {
    return new KnownBits(width, wrap(move(this.zero), width), wrap(move(this.one), width));
  }

  /** Truncates, or else extends. */
  resized(width: number, signedness: Signedness = 'unsigned'): KnownBits {
    if (width === this.width) return this;
    const { zero, one } = this;
    if (width < this.width) return new KnownBits(width, wrap(zero, width), wrap(one, width));
    const added = allOnes(width) ^ allOnes(this.width);
    if (signedness === 'unsigned') return new KnownBits(width, zero | added, one);
    return new KnownBits(
      width,
      this.isNonNegative ? zero | added : zero,
      this.isNegative ? one | added : one,
    );
  }
}
