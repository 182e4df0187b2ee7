/**
 * Multiplies wide integers with the 32 × 32 + 64-bit multiply-add.
 *
 * Column n of a long multiplication is the sum of all x[i] × y[n - i]. A chain of multiply-adds
 * makes that sum in words n and n + 1 of the result, and its overflows are carries into word n + 2.
 */
import type { Register } from '../../instruction';
import type { Context, Expansion } from '../../legalize/actions/action';
import type { Builder } from '../../legalize/builder';
import { knownBits } from '../../legalize/known-bits';
import { present } from '../../../core/support/invariant';
import { s1, s32, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';

export function multiplyWide({ multiplyAdd, hasAlignedPairs }: Subtarget): Expansion {
  return (cx) => {
    const product = new Product(cx, multiplyAdd === 'quick', hasAlignedPairs);
    cx.b.merge(cx.inst.result, product.compute());
    return 'a long multiplication of 32-bit words';
  };
}

class Product {
  private readonly b: Builder;
  private readonly x: readonly Register[];
  private readonly y: readonly Register[];
  private readonly zeros: ReadonlySet<Register>;
  /** What has been summed into each word of the result so far. */
  private readonly words: (Register | undefined)[] = [];
  /** The carries that wait to be added to each word. */
  private readonly carries: Register[][];
  /** From adding the last odd column to the result. */
  private oddCarry: Register | undefined = undefined;

  constructor(
    private readonly cx: Context,
    private readonly usesHalfResults: boolean,
    private readonly keepsOddColumnsApart: boolean,
  ) {
    this.b = cx.b;
    [this.x, this.y] = cx.inst.sources.map((source) => cx.b.split(s32, source));
    this.zeros = new Set([...this.x, ...this.y].filter((word) => this.isZero(word)));
    this.carries = this.x.map(() => []);
  }

  compute(): Register[] {
    const { length } = this.x;
    // Even columns go first, since their pairs of words do not overlap.
    for (let even = 0; even <= length; even += 2) {
      const columns = [even, even - 1].filter((column) => column >= 0 && column < length);
      for (const column of columns) {
        if (column % 2 === 1 && this.keepsOddColumnsApart) this.sumColumnApart(column);
        else this.sumColumn(column);
      }
      for (const column of columns.toReversed()) this.addCarries(column);
    }
    return this.x.map((_, column) => this.words[column] ?? this.b.constant(s32, 0));
  }

  /** Where a pair of registers must start at an even one, an odd column is added afterwards. */
  private sumColumnApart(column: number): void {
    const { b, words } = this;
    const places = [column, column + 1].filter((place) => place < this.x.length);
    const earlier = places.map((place) => present(words[place], 'a summed column'));
    words[column] = words[column + 1] = undefined;
    this.sumColumn(column);
    places.forEach((place, index) => {
      const terms = [earlier[index], words[place] ?? b.constant(s32, 0)];
      if (this.oddCarry)
        [words[place], this.oddCarry] = this.add(terms[0], terms[1], this.oddCarry);
      else if (places.length === 1) words[place] = b.binary('G_ADD', terms[0], terms[1]);
      else [words[place], this.oddCarry] = b.build('G_UADDO', [s32, s1], terms);
    });
  }

  private sumColumn(column: number): void {
    const { b, words } = this;
    const isTop = column === this.x.length - 1;
    const terms = this.x.slice(0, column + 1).map((x, index) => [x, this.y[column - index]]);
    const isNeeded = (term: Register[]): boolean => !term.some((word) => this.zeros.has(word));
    // The top word has no use for high halves, and a plain add can take a waiting carry along.
    let done = 0;
    while (isTop && done < terms.length && (!this.usesHalfResults || this.carries[column][0])) {
      const term = terms[done++];
      if (isNeeded(term)) this.addToTop(column, b.binary('G_MUL', term[0], term[1]));
    }
    if (done === terms.length) return;

    const [low, high] = [words[column], words[column + 1]];
    let sum: Register;
    if (low && high) sum = b.merge(s64, [low, high]);
    else sum = low ? b.op(isTop ? 'G_ANYEXT' : 'G_ZEXT', s64, low) : b.constant(s64, 0);
    // One product and one word cannot overflow two words.
    let canOverflow = high !== undefined;
    for (const term of terms.slice(done).filter(isNeeded)) {
      const [next, carry] = b.build('G_AMDGPU_MAD_U64_U32', [s64, s1], [...term, sum]);
      if (canOverflow) this.carries.at(column + 2)?.push(carry);
      canOverflow = true;
      sum = next;
    }
    [words[column], words[column + 1]] = b.unmerge(s32, sum);
  }

  private addToTop(column: number, product: Register): void {
    const { b, words } = this;
    const total = words[column];
    if (!total || this.isZero(total)) {
      words[column] = product;
      return;
    }
    const carry = this.carries[column].pop();
    words[column] = carry ? this.add(total, product, carry)[0] : b.binary('G_ADD', total, product);
  }

  private addCarries(column: number): void {
    const { b, words } = this;
    const carries = this.carries[column];
    const last = carries.pop();
    if (!last) return;
    const zero = (): Register => b.constant(s32, 0);
    let count = carries.length === 0 ? zero() : b.op('G_ZEXT', s32, carries[0]);
    for (const carry of carries.slice(1)) [count] = this.add(count, zero(), carry);
    const [total, overflow] = this.add(count, present(words[column], 'a summed column'), last);
    words[column] = total;
    this.carries.at(column + 1)?.push(overflow);
  }

  private add(a: Register, b: Register, carry: Register): readonly Register[] {
    return this.b.build('G_UADDE', [s32, s1], [a, b, carry]);
  }

  private isZero(word: Register): boolean {
    return knownBits(word, this.cx.depth).onlyValue === 0n;
  }
}
