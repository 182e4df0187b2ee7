/** `strcmp`, `memcmp` and their kin. */
import {
  constantArrayAt,
  constantStringAt,
  knownStringLength,
  MAX_SPELLED_OUT,
} from '../../../../core/analysis/constant-strings';
import { foldLoad } from '../../../../core/analysis/fold/loads';
import { isDereferenceable } from '../../../../core/analysis/pointers';
import { integerOfType, integerValue, nullValue } from '../../../../core/ir/constants';
import type { CallLike } from '../../../../core/ir/instruction';
import { preferredAlignment } from '../../../../core/ir/type-layout';
import { arrayType, I8, integerType } from '../../../../core/ir/types';
import { isConstant, type Value } from '../../../../core/ir/values';
import { lesser } from '../../../../core/numeric/range';
import { why } from '../../../reason';
import type { Combiner } from '../../combiner';
import { knownAlignment } from '../../../../core/transform/alignment';
import { delegate, isOnlyCompared, outcome, type Fold, type Folds, type Outcome } from './fold';

const EQUAL = outcome('the two cannot differ', (b) => b.result(0));

/** Of two constant arrays, only the first difference matters, and whether the count reaches it. */
function compareConstants(call: CallLike, stopsAtZero: boolean): Outcome | undefined {
  const [left, right] = call.args.slice(0, 2).map((side) => constantArrayAt(side));
  if (!left || !right) return undefined;
  const count = call.operand(2);
  const common = Math.min(left.length, right.length, Number(integerValue(count) ?? Infinity));
  let at = 0;
  for (; at < common && left.at(at) === right.at(at); at++) {
    if (at === MAX_SPELLED_OUT) return undefined;
    if (stopsAtZero && left.at(at) === 0n) return EQUAL;
  }
  // To compare past the end of an array would be undefined.
  if (at === common) return EQUAL;
  const order = (left.at(at) ?? 0n) < (right.at(at) ?? 0n) ? -1 : 1;
  return outcome(why`the constants first differ at byte ${at}`, (b) =>
    b.select(b.compare('ule', count, integerOfType(count.type, at)), b.result(0), b.result(order)),
  );
}

/** `memcmp` may read all its bytes, even those past a terminator. */
function mayReadAhead(call: CallLike, pointer: Value, bytes: bigint, cx: Combiner): boolean {
  if (!isOnlyCompared(call, nullValue(call.type), () => true)) return false;
  if (cx.fn.attributes.fn.has('sanitize_memory')) return false;
  return isDereferenceable(cx.layout, pointer, arrayType(I8, bytes), 1);
}

function compareStrings(
  call: CallLike,
  limit: bigint | undefined,
  cx: Combiner,
): Outcome | undefined {
  const [left, right] = call.args;
  const texts = [left, right].map((side) =>
    constantStringAt(side)?.slice(0, Number(limit ?? Infinity)),
  );
  const [a, b] = texts;
  if (a !== undefined && b !== undefined) {
    return outcome('both strings are constants', (builder) =>
      builder.result(Number(a > b) - Number(a < b)),
    );
  }
  if (a === '' || b === '') {
    return outcome('against an empty string, the first byte decides', (builder) => {
      const byte = builder.cast(
        'zext',
        builder.load(a === '' ? right : left, 'strcmpload'),
        call.type,
      );
      return a === '' ? builder.negate(byte) : byte;
    });
  }
  const asMemory = (bytes: bigint): Outcome | undefined =>
    delegate(call, 'memcmp', (builder) => [left, right, builder.size(bytes)]);
  const [first, second] = [left, right].map((side) => knownStringLength(side));
  if (limit === undefined && first !== undefined && second !== undefined) {
    return asMemory(lesser(first, second) + 1n);
  }
  const length = a !== undefined ? first : b !== undefined ? second : undefined;
  if (length === undefined) return undefined;
  const bytes = lesser(length + 1n, limit ?? length + 1n);
  return mayReadAhead(call, a === undefined ? left : right, bytes, cx)
    ? asMemory(bytes)
    : undefined;
}

/** As many bytes as fill a register are compared as one integer, if only equality is asked. */
function compareAsIntegers(call: CallLike, count: bigint, cx: Combiner): Outcome | undefined {
  if (!cx.layout.nativeWidths.includes(8 * Number(count)) || !isOnlyCompared(call))
    return undefined;
  const type = integerType(8 * Number(count));
  const sides = call.args.slice(0, 2);
  const constants = sides.map((side) =>
    isConstant(side) ? foldLoad(cx.layout, type, side) : undefined,
  );
  const align = preferredAlignment(cx.layout, type);
  if (!sides.every((side, at) => constants[at] ?? knownAlignment(side, cx.query) >= align))
    return undefined;
  return outcome(why`${count} bytes are equal if they are as one integer`, (b) => {
    const [left, right] = sides.map(
      (side, at) => constants[at] ?? b.load(side, at === 0 ? 'lhsv' : 'rhsv', type),
    );
    return b.cast('zext', b.compare('ne', left, right), call.type, 'memcmp');
  });
}

const compareMemory: Fold = (call, cx) => {
  const [left, right] = call.args;
  const count = integerValue(call.operand(2));
  if (left === right || count === 0n) return EQUAL;
  const constant = compareConstants(call, false);
  if (constant || count === undefined) return constant;
  if (count !== 1n) return compareAsIntegers(call, count, cx);
  return outcome('two bytes are compared by subtracting them', (b) => {
    const first = b.cast('zext', b.load(left, 'lhsc'), call.type, 'lhsv');
    return b.binary(
      'sub',
      first,
      b.cast('zext', b.load(right, 'rhsc'), call.type, 'rhsv'),
      'chardiff',
    );
  });
};

export const COMPARISON_FOLDS: Folds = {
  strcmp: (call, cx) =>
    call.operand(0) === call.operand(1) ? EQUAL : compareStrings(call, undefined, cx),
  strncmp(call, cx) {
    const limit = integerValue(call.operand(2));
    if (call.operand(0) === call.operand(1) || limit === 0n) return EQUAL;
    if (limit === undefined) return compareConstants(call, true);
    return limit === 1n
      ? delegate(call, 'memcmp', () => call.args)
      : compareStrings(call, limit, cx);
  },
  bcmp: compareMemory,
  memcmp: (call, cx) =>
    compareMemory(call, cx) ??
    (isOnlyCompared(call) ? delegate(call, 'bcmp', () => call.args) : undefined),
};
