/** The range of an expression, and the largest constant that is sure to divide it. */
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import {
  greatestCommonDivisor,
  allOnes,
  countTrailingZeros,
  powerOfTwo,
  wrap,
} from '../../numeric/integer';
import { IntegerRange, limitsOf, type Signedness } from '../../numeric/range';
import { computeRange, extremeRange, resizeRange } from '../../numeric/range-arithmetic';
import { cannotBeFreed, declaredAlignment, dereferenceableBytes } from '../pointers';
import { declaredRange } from '../values/assumptions';
import { isKnownNonZero } from '../values/non-zero';
import { knownBits } from '../values/known-bits';
import { queryAnywhere, queryAt, noWrapOf, type Query } from '../values/query';
import { signBitCount } from '../values/sign-bits';
import { hasFlags, isAffine, isPointer, type Expression, type Recurrence } from './expressions';
import type { ScalarEvolution } from './index';

/** Where two arcs share both ends, the one that is in one piece in this reading says more. */
function meet(a: IntegerRange, b: IntegerRange, sign: Signedness): IntegerRange {
  if (a.isFull) return b;
  if (b.isFull) return a;
  const shared = a.intersect(b);
  if (shared.intervals(sign).length < 2 || a.contains(b) !== b.contains(a)) return shared;
  return [a, b].find((range) => !range.isFull && range.intervals(sign).length === 1) ?? shared;
}

export function computeExpressionRange(
  se: ScalarEvolution,
  expression: Expression,
  sign: Signedness,
): IntegerRange {
  const { constant, width } = expression;
  if (constant !== undefined) return IntegerRange.single(width, constant);
  if (se.multipleOf(expression) === 1n) return rangeByKind(se, expression, sign);
  const [least, greatest] = limitsOf(width, sign);
  const unit =
    sign === 'signed' ? powerOfTwo(se.trailingZeros(expression)) : se.multipleOf(expression);
  const multiples = IntegerRange.between(width, least, greatest - (greatest % unit));
  return meet(multiples, rangeByKind(se, expression, sign), sign);
}

function rangeByKind(se: ScalarEvolution, expression: Expression, sign: Signedness): IntegerRange {
  const { kind, width, value } = expression;
  const ranges = (): IntegerRange[] => expression.operands.map((part) => se.range(part, sign));
  switch (kind) {
    case 'trunc':
    case 'zext':
    case 'sext':
      return resizeRange(kind, ranges()[0], width);
    case 'ptrtoint':
      return ranges()[0];
    case 'add':
    case 'mul':
    case 'udiv': {
      // A sum of three that does not wrap as signed numbers may still do so on the way.
      const flags = kind === 'add' ? expression.flags : 0;
      const promised = noWrapOf(expression.operands.length > 2 ? flags & Flag.nuw : flags);
      return ranges().reduce((a, b) => computeRange(kind, a, b, promised));
    }
    case 'recurrence':
      return rangeOfRecurrence(se, expression as Recurrence, sign);
    case 'opaque':
    case 'constant':
      return value ? rangeOfValue(se, expression, value, sign) : IntegerRange.full(width);
    default: {
      const which = kind.includes('max') ? 'max' : 'min';
      const order = kind.startsWith('s') ? 'signed' : 'unsigned';
      return ranges().reduce((a, b) => extremeRange(which, a, b, order));
    }
  }
}

function rangeOfRecurrence(
  se: ScalarEvolution,
  recurrence: Recurrence,
  sign: Signedness,
): IntegerRange {
  const { width, loop } = recurrence;
  const [start, ...steps] = recurrence.operands;
  const limits: IntegerRange[] = [];
  if (hasFlags(recurrence, Flag.nuw)) {
    limits.push(IntegerRange.whereSome('uge', se.range(start, 'unsigned')));
  }
  if (hasFlags(recurrence, Flag.nsw)) {
    const bounds = steps.map((step) => se.bounds(step, 'signed'));
    const from = se.range(start, 'signed');
    if (bounds.every(([low]) => low >= 0n)) limits.push(IntegerRange.whereSome('sge', from));
    else if (bounds.every(([, high]) => high <= 0n))
      limits.push(IntegerRange.whereSome('sle', from));
  }
  const most = isAffine(recurrence) ? se.countsOf(loop).constantMax : undefined;
  if (most !== undefined && wrap(most, width) === most) {
    const [signed, unsigned] = (['signed', 'unsigned'] as const).map((reading) =>
      swept(se.range(start, reading), se.bounds(steps[0], reading), most),
    );
    limits.push(signed.intersect(unsigned));
  }
  return limits.reduce((a, b) => meet(a, b, sign), IntegerRange.full(width));
}

/** All that is passed on the way from `start`, in at most `count` steps of a size between these. */
function swept(start: IntegerRange, [down, up]: readonly bigint[], count: bigint): IntegerRange {
  if (start.isEmpty) return start;
  const low = start.lower + (down < 0n ? down * count : 0n);
  const high = start.lower + start.size - 1n + (up > 0n ? up * count : 0n);
  return IntegerRange.between(start.width, low, high);
}

function queryFor(se: ScalarEvolution, value: Value): Query {
  return value.kind === 'instruction' && value.parent ? queryAt(value) : queryAnywhere(se.layout);
}

function rangeOfValue(
  se: ScalarEvolution,
  expression: Expression,
  value: Value,
  sign: Signedness,
): IntegerRange {
  const { width } = expression;
  const query = queryFor(se, value);
  const bits = knownBits(value, query).resized(width);
  const limits = [bits.range(sign)];
  if (!isPointer(expression)) {
    const magnitude = powerOfTwo(width - signBitCount(value, query));
    limits.push(IntegerRange.between(width, -magnitude, magnitude - 1n));
    limits.push(declaredRange(value) ?? IntegerRange.full(width));
  } else if (sign === 'unsigned') limits.push(rangeOfObject(se, value, width));
  if (is(value, 'phi')) {
    const merged = se.unlessCircular(value, () =>
      value.operands.reduce(
        (soFar, each) => (soFar.isFull ? soFar : soFar.union(se.range(se.of(each), sign))),
        IntegerRange.empty(width),
      ),
    );
    if (merged) limits.push(merged);
  }
  return limits.reduce((a, b) => meet(a, b, sign));
}

/** An object ends before the address space does, and does not start at null. */
function rangeOfObject(se: ScalarEvolution, pointer: Value, width: number): IntegerRange {
  const size = cannotBeFreed(pointer) ? dereferenceableBytes(se.layout, pointer) : 0n;
  if (size <= 1n || size > allOnes(width)) return IntegerRange.full(width);
  const align = BigInt(declaredAlignment(se.layout, pointer));
  const last = allOnes(width) - size;
  return IntegerRange.between(
    width,
    isKnownNonZero(pointer, queryFor(se, pointer)) ? align : 0n,
    last - (last % align),
  );
}

/** That of 0 is 2 to the width. Only a power of two still divides a result that has wrapped. */
export function computeMultiple(se: ScalarEvolution, expression: Expression): bigint {
  const { kind, operands, width, value } = expression;
  const ofZeros = (count: number): bigint => powerOfTwo(Math.min(count, width));
  if (value) return ofZeros(knownBits(value, queryFor(se, value)).trailingZeros);
  if (kind === 'constant') return expression.constant || ofZeros(width);
  const multiples = operands.map((part) => se.multipleOf(part));
  if (kind !== 'mul' && multiples.includes(1n)) return 1n;
  const zeros = multiples.map((multiple) => countTrailingZeros(multiple, width));
  const isExact = hasFlags(expression, Flag.nuw);
  switch (kind) {
    case 'udiv':
      return 1n;
    case 'trunc':
    case 'sext':
      return ofZeros(zeros[0]);
    case 'mul':
      if (!isExact) return ofZeros(zeros.reduce((a, b) => a + b));
      return (
        wrap(
          multiples.reduce((a, b) => a * b),
          width,
        ) || ofZeros(width)
      );
    case 'add':
    case 'recurrence':
      return isExact ? multiples.reduce(greatestCommonDivisor) : ofZeros(Math.min(...zeros));
    default:
      return multiples.reduce(greatestCommonDivisor);
  }
}
