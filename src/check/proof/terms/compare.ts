/** Comparisons of bit-vectors. A constant always ends up on the right. */
import { allOnes, signedMax, signedMin, toSigned, wrap } from '../../../core/numeric/integer';
import { bitwise, extract } from './bits';
import { allOf, anyOf, ite, mapTable, not, overTable, xor } from './logic';
import { plus, splitOffset, Sum } from './sums';
import {
  constant,
  FALSE,
  inOrder,
  isConstant,
  isZero,
  node,
  recursively,
  Trait,
  TRUE,
  truth,
  type Term,
} from './term';

export function equal(a: Term, b: Term): Term {
  if (a === b) return TRUE;
  if (isConstant(a) && isConstant(b)) return FALSE;
  if (a.width === 0) return not(xor(a, b));
  const plain = (): Term => node('=', 0, [a, b].sort(inOrder).reverse());
  return recursively(`= ${a.id} ${b.id}`, () => balanced(a, b), plain);
}

export function differ(a: Term, b: Term): Term {
  return not(equal(a, b));
}

export function equals(term: Term, value: bigint | number): Term {
  return equal(term, constant(value, term.width));
}

/** Cancels what both sides have, and gives each multiple the side on which it is positive. */
function balanced(a: Term, b: Term): Term {
  const { width } = a;
  const difference = Sum.of(a).add(b, -1n);
  const entries = [...difference.multiples].sort(([x], [y]) => inOrder(x, y));
  if (entries.length === 0) return truth(difference.offset === 0n);
  const sign = toSigned(entries[0][1], width) < 0n ? -1n : 1n;
  const [left, right] = [new Sum(width), new Sum(width)];
  right.offset = wrap(-sign * difference.offset, width);
  for (const [term, factor] of entries) {
    const signed = toSigned(wrap(sign * factor, width), width);
    // With a constant, all go to the left, so that tests of one distance share that term.
    if (signed > 0n || term === entries[0][0] || difference.offset !== 0n) left.add(term, signed);
    else right.add(term, -signed);
  }
  const [x, y] = [left.term, right.term];
  if (isConstant(x)) return equal(x, y);
  const simpler = isConstant(y) ? equalsConstant(x, y) : equalParts(x, y);
  return simpler ?? node('=', 0, [x, y]);
}

function equalsConstant(term: Term, number: Term): Term | undefined {
  const { op, args } = term;
  if (number.value > term.highest) return FALSE;
  if (term.width === 1 && isZero(number) && op !== 'ite') return not(equals(term, 1));
  if (op === 'ite' && (term.cases > 0 || isConstant(args[1]) || isConstant(args[2]))) {
    return ite(args[0], equal(args[1], number), equal(args[2], number));
  }
  if (op === 'sext') {
    const narrow = extract(number, 0, args[0].width);
    const fits = toSigned(narrow.value, narrow.width) === toSigned(number.value, number.width);
    return fits ? equal(args[0], narrow) : FALSE;
  }
  if (op === 'bvxor' && (isConstant(args[0]) || isZero(number))) {
    return equal(bitwise(op, args.slice(1)), bitwise(op, [args[0], number]));
  }
  if (op === 'unknown' && term.traits & Trait.nonzero && args.length === 0 && isZero(number))
    return FALSE;
  return op === 'concat' && args.some(isConstant) ? equalFields(term, number) : undefined;
}

function equalFields({ args, width }: Term, other: Term): Term {
  let low = width;
  return allOf(args.map((arg) => equal(arg, extract(other, (low -= arg.width), arg.width))));
}

function equalParts(a: Term, b: Term): Term | undefined {
  if (a.op === 'ite' && b.op === 'ite' && a.args[0] === b.args[0]) {
    return ite(a.args[0], equal(a.args[1], b.args[1]), equal(a.args[2], b.args[2]));
  }
  if (a.cases === 2 && b.cases === 2) return mapTable(a, (one) => equal(b, one));
  if (
    a.op === 'concat' &&
    b.op === 'concat' &&
    [...a.args, ...b.args].some(
      (arg) => isConstant(arg) || (a.args.includes(arg) && b.args.includes(arg)),
    )
  )
    return equalFields(a, b);
  if (a.op === 'sext' && b.op === 'sext' && a.args[0].width === b.args[0].width) {
    return equal(a.args[0], b.args[0]);
  }
  for (const [choice, other] of [
    [a, b],
    [b, a],
  ]) {
    if (choice.op !== 'ite') continue;
    const [condition, x, y] = choice.args;
    if (x === other || y === other) return ite(condition, equal(x, other), equal(y, other));
  }
  return undefined;
}

/** Unsigned less than. */
export function below(a: Term, b: Term): Term {
  if (a === b || isZero(b)) return FALSE;
  if (isConstant(b)) return belowConstant(a, b);
  if (isConstant(a)) return a.value === allOnes(a.width) ? FALSE : not(below(b, plus(a, 1)));
  const width = Math.max(significantWidth(a), significantWidth(b));
  if (width < a.width) return below(extract(a, 0, width), extract(b, 0, width));
  return node('bvult', 0, [a, b]);
}

function belowConstant(a: Term, b: Term): Term {
  if (a.highest < b.value) return TRUE;
  if (isConstant(a)) return FALSE;
  if (b.value === 1n) return equals(a, 0);
  if (b.value === a.highest) return differ(a, b);
  if (b.value === signedMin(a.width)) return not(isNegative(a));
  const [stem, offset] = splitOffset(a);
  if (stem && offset !== 0n) {
    // `x + 2 < 5` says that x is in a range, which needs no adder.
    const [low, high] = [-offset, b.value - offset].map((bound) => constant(bound, a.width));
    const bounds = [not(below(stem, low)), isZero(high) ? TRUE : below(stem, high)];
    return isZero(high) || low.value < high.value ? allOf(bounds) : anyOf(bounds);
  }
  const width = significantWidth(a);
  if (width < a.width) return below(extract(a, 0, width), extract(b, 0, width));
  return overTable(a, b, below) ?? node('bvult', 0, [a, b]);
}

/** Its width without the zeros that it was extended with. */
function significantWidth({ op, args, width }: Term): number {
  return op === 'concat' && isZero(args[0]) ? width - args[0].width : width;
}

/** Signed less than. */
export function less(a: Term, b: Term): Term {
  const { width } = a;
  if (a === b) return FALSE;
  if (a.highest <= signedMax(width) && b.highest <= signedMax(width)) return below(a, b);
  if (isConstant(a)) {
    if (isConstant(b)) return truth(toSigned(a.value, width) < toSigned(b.value, width));
    return a.value === signedMax(width) ? FALSE : not(less(b, plus(a, 1)));
  }
  if (isConstant(b) && (b.value === signedMin(width) || a.highest <= signedMax(width)))
    return FALSE;
  if (a.op === 'sext') {
    const [narrow] = a.args;
    if (b.op === 'sext' && b.args[0].width === narrow.width) return less(narrow, b.args[0]);
    if (isConstant(b)) {
      const bound = toSigned(b.value, width);
      if (bound > signedMax(narrow.width)) return TRUE;
      return bound < -signedMin(narrow.width) ? FALSE : less(narrow, constant(bound, narrow.width));
    }
  }
  return overTable(a, b, less) ?? node('bvslt', 0, [a, b]);
}

export function atMost(a: Term, b: Term): Term {
  return not(below(b, a));
}

export function isNegative(term: Term): Term {
  return less(term, constant(0, term.width));
}

/** A truth value as an `i1`, and the other way. */
export function bitOf(condition: Term): Term {
  return ite(condition, constant(1, 1), constant(0, 1));
}

export function isSet(bit: Term): Term {
  return equals(bit, 1);
}

export function isAligned(address: Term, alignment: bigint | number): Term {
  const bits = Math.min(alignment.toString(2).length - 1, address.width);
  return bits === 0 ? TRUE : equals(extract(address, 0, bits), 0);
}
