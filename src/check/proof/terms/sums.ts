/**
 * Sums and products. A sum is kept as a constant plus multiples of distinct terms, so `(x + y) - x`
 * is `y`, and the distance between two addresses in one object is a plain number.
 */
import { allOnes, countTrailingZeros, wrap } from '../../../core/numeric/integer';
import { isTable, ite, mapTable } from './logic';
import { constant, inOrder, isConstant, isZero, node, recursively, type Term } from './term';

export class Sum {
  offset = 0n;
  readonly multiples = new Map<Term, bigint>();

  constructor(readonly width: number) {}

  static of(term: Term): Sum {
    return new Sum(term.width).add(term, 1n);
  }

  add(term: Term, factor: bigint): this {
    const { op, args } = term;
    if (op === 'constant') {
      this.offset = wrap(this.offset + factor * term.value, this.width);
    } else if (op === 'bvadd') {
      for (const arg of args) this.add(arg, factor);
    } else if (op === 'bvmul' && isConstant(args[0])) {
      this.add(args[1], factor * args[0].value);
    } else if (op === 'bvxor' && args.length === 2 && isAllOnes(args[0])) {
      this.add(args[0], factor).add(args[1], -factor);
    } else {
      const total = wrap((this.multiples.get(term) ?? 0n) + factor, this.width);
      if (total === 0n) this.multiples.delete(term);
      else this.multiples.set(term, total);
    }
    return this;
  }

  get term(): Term {
    const { width, offset } = this;
    const entries = [...this.multiples].sort(([a], [b]) => inOrder(a, b));
    if (entries.length === 1) {
      const [[only, factor]] = entries;
      if (isTable(only))
        return mapTable(only, (one) => constant(offset + factor * one.value, width));
      if (offset === allOnes(width) && factor === offset && only.op !== 'bvxor') {
        return node('bvxor', width, [constant(offset, width), only]);
      }
    }
    const parts = entries.map(([term, factor]) => {
      return factor === 1n ? term : node('bvmul', width, [constant(factor, width), term]);
    });
    if (offset !== 0n || parts.length === 0) parts.unshift(constant(offset, width));
    return parts.length === 1 ? parts[0] : node('bvadd', width, parts);
  }
}

export function isAllOnes(term: Term): boolean {
  return isConstant(term) && term.value === allOnes(term.width);
}

export function add(...terms: Term[]): Term {
  return sumOf(terms);
}

export function sumOf(terms: readonly Term[]): Term {
  return terms.reduce((sum, term) => sum.add(term, 1n), new Sum(terms[0].width)).term;
}

export function plus(term: Term, offset: bigint | number): Term {
  return offset === 0 || offset === 0n ? term : add(term, constant(offset, term.width));
}

export function subtract(a: Term, b: Term): Term {
  return Sum.of(a).add(b, -1n).term;
}

export function scale(term: Term, factor: bigint): Term {
  return new Sum(term.width).add(term, factor).term;
}

const MAX_FACTORS = 16;

export function multiply(a: Term, b: Term): Term {
  if (isConstant(a)) return scale(b, a.value);
  if (isConstant(b)) return scale(a, b.value);
  // To multiply by one of two constants needs no multiplier.
  if (a.cases === 2) return mapTable(a, ({ value }) => scale(b, value));
  if (b.cases === 2) return multiply(b, a);
  const plain = (): Term => product(a, b);
  const rule = (): Term => simplerProduct(a, b) ?? simplerProduct(b, a) ?? plain();
  return recursively(`* ${a.id} ${b.id}`, rule, plain);
}

function product(a: Term, b: Term): Term {
  let coefficient = 1n;
  const factors = [a, b].flatMap((operand) => {
    const isScaled = operand.op === 'bvmul' && isConstant(operand.args[0]);
    if (isScaled) coefficient *= operand.args[0].value;
    const term = isScaled ? operand.args[1] : operand;
    return term.op === 'bvmul' && term.args.length < MAX_FACTORS ? term.args : [term];
  });
  return scale(node('bvmul', a.width, factors.sort(inOrder)), coefficient);
}

/** `(C << n) * y` is `C * y << n`, and `(x + C) * y` is `x * y + C * y`. */
function simplerProduct(factor: Term, other: Term): Term | undefined {
  const { op, args, width } = factor;
  if (op === 'bvshl' && isConstant(args[0]))
    return node(op, width, [scale(other, args[0].value), args[1]]);
  const [stem, offset] = splitOffset(factor);
  if (stem && offset !== 0n) return add(multiply(stem, other), scale(other, offset));
  return productByCase(factor, other);
}

/** `(c ? -x : x) * y` is `c ? -(x * y) : x * y`, which still needs only one multiplier. */
function productByCase(choice: Term, other: Term): Term | undefined {
  if (choice.op !== 'ite') return undefined;
  const [condition, a, b] = choice.args;
  if (isZero(add(a, b))) {
    const unflipped = multiply(b, other);
    return ite(condition, scale(unflipped, -1n), unflipped);
  }
  const isPlain = [a, b].some(isConstant) && a.op !== 'ite' && b.op !== 'ite';
  return isPlain && other.op !== 'ite'
    ? ite(condition, multiply(a, other), multiply(b, other))
    : undefined;
}

/** If-then-else that takes out what the arms share: `c ? p + 4 : p` is `p + (c ? 4 : 0)`. */
export function choose(condition: Term, a: Term, b: Term): Term {
  const extreme = orderedExtreme(condition, a, b);
  if (extreme) return extreme;
  const hasSum = a.op === 'bvadd' || b.op === 'bvadd';
  if (!hasSum || isConstant(condition) || a === b) return ite(condition, a, b);
  const [first, second, shared] = [Sum.of(a), Sum.of(b), new Sum(a.width)];
  for (const [term, factor] of first.multiples) {
    if (second.multiples.get(term) !== factor) continue;
    shared.add(term, factor);
    first.multiples.delete(term);
    second.multiples.delete(term);
  }
  if (shared.multiples.size === 0) return ite(condition, a, b);
  return shared.add(ite(condition, first.term, second.term), 1n).term;
}

/** `b < a ? a : b` is `a < b ? b : a`, so a minimum or a maximum is one term however it is written. */
function orderedExtreme(condition: Term, a: Term, b: Term): Term | undefined {
  if (condition.op === 'not') return orderedExtreme(condition.args[0], b, a);
  const { op, args } = condition;
  if ((op !== 'bvslt' && op !== 'bvult') || a === b || !args.includes(a) || !args.includes(b))
    return undefined;
  const isTurned = !isConstant(args[1]) && inOrder(args[0], args[1]) < 0;
  return isTurned ? choose(node(op, 0, args.toReversed()), b, a) : undefined;
}

/** A term as the part that varies, if any, and a constant. */
export function splitOffset(term: Term): [stem: Term | undefined, offset: bigint] {
  if (isConstant(term)) return [undefined, term.value];
  if (term.op !== 'bvadd' || !isConstant(term.args[0])) return [term, 0n];
  const [{ value }, ...rest] = term.args;
  return [rest.length === 1 ? rest[0] : node('bvadd', term.width, rest), value];
}

/** How many of its lowest bits are plainly zero. */
export function lowZeros(term: Term): number {
  const { op, args, width } = term;
  if (op === 'constant') return term.value === 0n ? width : countTrailingZeros(term.value, width);
  if (op === 'bvadd') return Math.min(...args.map(lowZeros));
  if (op === 'bvmul') return isConstant(args[0]) ? lowZeros(args[0]) : 0;
  if (op === 'concat') return lowZeros(args[args.length - 1]);
  return isTable(term) ? Math.min(lowZeros(args[1]), lowZeros(args[2])) : 0;
}
