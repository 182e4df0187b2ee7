/**
 * Shifts an integer that is too wide, as two halves or as many words.
 *
 * Pieces are listed in the direction that bits move: lowest first for a left shift, highest first
 * for a right shift. So each piece of the result takes bits from its own place and earlier ones.
 */
import type { Register } from '../../instruction';
import { scalar, type LowLevelType } from '../../types';
import type { Builder } from '../builder';
import { constantBehindCasts } from '../constants';
import { noWay, type Context } from './action';

/** From this many words on, halving again and again would make more code than one pass. */
const MANY_WORDS = 8;

export function narrowShift({ inst, b }: Context, word: LowLevelType): void {
  const [value, amount] = inst.sources;
  const { bits } = value.type;
  if (bits % 2 !== 0) noWay();
  const shift = new WideShift(b, inst.opcode, amount);
  const known = constantBehindCasts(amount);
  let pieces: readonly Register[];
  if (bits % word.bits === 0 && bits / word.bits >= MANY_WORDS) {
    pieces = known === undefined ? shift.words(value, word) : shift.wordsBy(value, word, known);
  } else {
    const half = scalar(bits / 2);
    pieces = known === undefined ? shift.halves(value, half) : shift.halvesBy(value, half, known);
  }
  b.merge(inst.result, pieces);
}

class WideShift {
  private readonly isLeft: boolean;
  /** Moves bits onward without copying a sign. */
  private readonly onward: string;
  /** Moves the bits that leave a piece to where they enter the next. */
  private readonly backward: string;

  constructor(
    private readonly b: Builder,
    private readonly opcode: string,
    private readonly amount: Register,
  ) {
    this.isLeft = opcode === 'G_SHL';
    this.onward = this.isLeft ? 'G_SHL' : 'G_LSHR';
    this.backward = this.isLeft ? 'G_LSHR' : 'G_SHL';
  }

  halves(value: Register, half: LowLevelType): readonly Register[] {
    const { b, opcode, amount } = this;
    const size = this.number(half.bits);
    const [first, second] = this.ordered(b.split(half, value));
    const excess = b.binary('G_SUB', amount, size);
    const lack = b.binary('G_SUB', size, amount);
    const zero = this.number(0);
    const isShort = b.compare('ult', amount, size);
    const isZero = b.compare('eq', amount, zero);

    const shortFirst = b.binary(opcode, first, amount);
    const shortSecond = this.either(
      () => b.binary(this.backward, first, lack),
      () => b.binary(this.onward, second, amount),
    );
    const longFirst = this.fill(first);
    const longSecond = b.binary(opcode, first, excess);
    // A shift by `lack` is out of range when the amount is zero.
    const results = [
      () => b.select(isShort, shortFirst, longFirst),
      () => b.select(isZero, second, b.select(isShort, shortSecond, longSecond)),
    ];
    return this.ordered(results).map((make) => make());
  }

  halvesBy(value: Register, half: LowLevelType, amount: bigint): readonly Register[] {
    const { b, opcode } = this;
    const halves = b.split(half, value);
    const [first, second] = this.ordered(halves);
    const size = BigInt(half.bits);
    const by = (how: string, piece: Register, count: bigint): Register =>
      b.binary(how, piece, this.number(count));
    if (amount === 0n) return halves;
    if (amount > 2n * size) return Array(2).fill(this.fill(first));
    const long = [
      () => this.fill(first),
      () => (amount === size ? first : by(opcode, first, amount - size)),
    ];
    const short = [
      () => by(opcode, first, amount),
      () => {
        const own = by(this.onward, second, amount);
        return b.binary('G_OR', own, by(this.backward, first, size - amount));
      },
    ];
    return this.ordered(amount >= size ? long : short).map((make) => make());
  }

  /** For each word of the result, selects among all the distances that it can have come. */
  words(value: Register, word: LowLevelType): readonly Register[] {
    const { b, amount } = this;
    const isZero = b.compare('eq', amount, this.number(0));
    const words = this.ordered(b.split(word, value));
    const [logarithm, mask] = [this.number(Math.log2(word.bits)), this.number(word.bits - 1)];
    const wholeWords = b.binary('G_LSHR', amount, logarithm);
    const bits = b.binary('G_AND', amount, mask);
    b.constant(word, 0);
    const fill = this.fill(words[0]);

    const shifted = (from: number): Register => {
      const own = b.binary(this.onward, words[from], bits);
      if (from === 0 && this.opcode !== 'G_ASHR') return own;
      const isAligned = b.compare('eq', bits, this.number(0));
      const lack = b.binary('G_SUB', this.number(word.bits), bits);
      const entering = b.binary(this.backward, words[from - 1] ?? fill, lack);
      return b.binary('G_OR', own, b.select(isAligned, b.constant(word, 0), entering));
    };
    return this.ordered([...words.keys()]).map((place) => {
      let result = fill;
      for (const distance of words.keys()) {
        const isThisFar = b.compare('eq', wholeWords, this.number(distance));
        result = b.select(isThisFar, distance > place ? fill : shifted(place - distance), result);
      }
      return b.select(isZero, words[place], result);
    });
  }

  wordsBy(value: Register, word: LowLevelType, amount: bigint): readonly Register[] {
    const { b } = this;
    const words = this.ordered(b.split(word, value));
    const distance = Number(amount / BigInt(word.bits));
    const rest = Number(amount % BigInt(word.bits));
    const [bits, lack] = [this.number(rest), this.number(word.bits - rest)];
    const fill = this.fill(words[0]);
    return this.ordered([...words.keys()]).map((place) => {
      const from = place - distance;
      if (from < 0) return fill;
      if (rest === 0) return words[from];
      const own = b.binary(from === 0 ? this.opcode : this.onward, words[from], bits);
      if (from === 0 && this.opcode !== 'G_ASHR') return own;
      return b.binary('G_OR', own, b.binary(this.backward, words[from - 1] ?? fill, lack));
    });
  }

  /** Turns "lowest first" into the direction of the shift, and back. */
  private ordered<T>(pieces: readonly T[]): readonly T[] {
    return this.isLeft ? pieces : pieces.toReversed();
  }

  /** The `or` of bits from the first half and from the second, the lower half's built first. */
  private either(...parts: (() => Register)[]): Register {
    const [low, high] = this.ordered(parts).map((make) => make());
    return this.b.binary('G_OR', low, high);
  }

  /** What is shifted in: zeros, or copies of the sign of `top`. */
  private fill(top: Register): Register {
    if (this.opcode !== 'G_ASHR') return this.b.constant(top.type, 0);
    return this.b.binary('G_ASHR', top, this.number(top.type.bits - 1));
  }

  private number(value: bigint | number): Register {
    return this.b.constant(this.amount.type, value);
  }
}
