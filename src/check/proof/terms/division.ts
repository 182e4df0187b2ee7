/** Division, and whether arithmetic overflows. Division by zero gives what SMT-LIB says. */
import {
  allOnes,
  bitLength,
  isPowerOfTwo,
  signedMax,
  signedMin,
  toSigned,
} from '../../../core/numeric/integer';
import { bitwise, extract, shift, zeroExtend } from './bits';
import { below, isNegative, less } from './compare';
import { and, mapTable, not, or, overTable, xor } from './logic';
import { add, plus, subtract } from './sums';
import { constant, FALSE, inOrder, isConstant, isZero, node, truth, type Term } from './term';

export type Division = 'bvudiv' | 'bvurem' | 'bvsdiv' | 'bvsrem';

export function divide(op: Division, a: Term, b: Term): Term {
  const { width } = a;
  const [signed, isQuotient] = [op[2] === 's', op.endsWith('div')];
  if (signed && a.highest <= signedMax(width) && b.highest <= signedMax(width)) {
    return divide(isQuotient ? 'bvudiv' : 'bvurem', a, b);
  }
  if (isConstant(a) && isConstant(b)) {
    const [x, y] = [a, b].map(({ value }) => (signed ? toSigned(value, width) : value));
    if (y === 0n) return isQuotient ? constant(x < 0n ? 1 : -1, width) : a;
    return constant(isQuotient ? x / y : x % y, width);
  }
  if (isQuotient && isConstant(b) && b.value === 1n) return a;
  if (isQuotient && a.op === op && isConstant(b) && isConstant(a.args[1])) {
    const product = a.args[1].value * b.value;
    if (product > 0n && product <= signedMax(width))
      return divide(op, a.args[0], constant(product, width));
  }
  if (isConstant(b) && !isZero(b) && !signed) {
    if (a.highest < b.value) return isQuotient ? constant(0, width) : a;
    if (isPowerOfTwo(b.value)) {
      const places = constant(bitLength(b.value) - 1, width);
      return isQuotient ? shift('bvlshr', a, places) : bitwise('bvand', [a, plus(b, -1)]);
    }
    const needed = a.op === 'concat' && isZero(a.args[0]) ? width - a.args[0].width : width;
    if (needed < width) {
      return zeroExtend(divide(op, extract(a, 0, needed), extract(b, 0, needed)), width);
    }
  }
  return overTable(a, b, (x, y) => divide(op, x, y)) ?? node(op, width, [a, b]);
}

/** The least and the greatest value that a term can plainly have. */
function rangeOf(term: Term, signed: boolean): [bigint, bigint] {
  const { op, width, value, highest } = term;
  if (op === 'constant')
    return signed ? [toSigned(value, width), toSigned(value, width)] : [value, value];
  if (!signed || highest <= signedMax(width)) return [0n, highest];
  const size = op === 'sext' ? term.args[0].width : width;
  return [-signedMin(size), signedMax(size)];
}

export function overflows(opcode: 'add' | 'sub' | 'mul', a: Term, b: Term, signed: boolean): Term {
  const { width } = a;
  const [min, max] = signed ? [-signedMin(width), signedMax(width)] : [0n, allOnes(width)];
  const exact = (x: bigint, y: bigint): bigint =>
    opcode === 'mul' ? x * y : opcode === 'add' ? x + y : x - y;
  const extremes = rangeOf(a, signed).flatMap((x) => rangeOf(b, signed).map((y) => exact(x, y)));
  const fits = extremes.every((extreme) => extreme >= min && extreme <= max);
  if (fits || (isConstant(a) && isConstant(b))) return truth(!fits);
  const [x, y] = opcode === 'sub' ? [a, b] : [a, b].sort(inOrder).reverse();

  if (isConstant(y)) {
    // With one operand fixed, the other has to stay between two bounds.
    const [number] = rangeOf(y, signed);
    const moved = (bound: bigint): bigint => (opcode === 'add' ? bound - number : bound + number);
    const bounds = [min, max].map((bound) => (opcode === 'mul' ? bound / number : moved(bound)));
    const [low, high] = opcode === 'mul' && number < 0n ? bounds.toReversed() : bounds;
    const isLess = signed ? less : below;
    return or(
      low > min ? isLess(x, constant(low, width)) : FALSE,
      high < max ? isLess(constant(high, width), x) : FALSE,
    );
  }
  if (opcode === 'mul') {
    const [table, other] = y.cases === 2 ? [y, x] : [x, y];
    if (table.cases === 2) return mapTable(table, (one) => overflows(opcode, other, one, signed));
    return node(signed ? 'bvsmulo' : 'bvumulo', 0, [x, y]);
  }
  const result = opcode === 'add' ? add(x, y) : subtract(x, y);
  if (!signed) return opcode === 'add' ? below(result, x) : below(x, y);
  const signsDiffer = xor(isNegative(x), isNegative(y));
  const turns = xor(isNegative(x), isNegative(result));
  return and(opcode === 'add' ? not(signsDiffer) : signsDiffer, turns);
}
