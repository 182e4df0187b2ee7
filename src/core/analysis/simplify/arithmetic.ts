/** Adding, subtracting, multiplying and dividing integers. */
import { integerOfType, integerValue, nullValue, poison } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { indexType } from '../../ir/type-layout';
import { is } from '../../ir/instruction';
import { match } from '../../pattern/match';
import { plainOperation, type Operation } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import {
  countTrailingZeros,
  isPowerOfTwo,
  signedMax,
  signedMin,
  toSigned,
} from '../../numeric/integer';
import { pointerBehind, baseAndOffset } from '../pointers';
import { knownBits } from '../values/known-bits';
import type { Context } from './context';
import { eitherWay, identities, identity, rule, when, type Rule } from './rule';

const isOneBit = (_: unknown, __: unknown, { type }: Operation): boolean => scalarWidth(type) === 1;

const ADDITION: readonly Rule[] = identities(`
    x + undef = undef
    x + 0 = x
    (x - y) + y = x
    (x - y) + (y - x) = 0
    x + ~x = -1
    (x ^ MIN) +[nsw] MIN = x
    (x ^ MIN) +[nuw] MIN = x
    x +[nuw] -1 = -1`);

const SUBTRACTION: readonly Rule[] = [
  ...identities(`
    x - undef = undef
    undef - x = undef
    x - 0 = x
    x - x = 0
    0 -[nuw] x = 0
    (x + y) - y = x
    x - (x - y) = y`),
  identity('0 -[nsw] x = 0', 'x is 0 or MIN', ({ x }, cx) => isZeroOrLeast(x, cx)),
  identity('0 - x = x', 'x is 0 or MIN', ({ x }, cx) => isZeroOrLeast(x, cx)),
  identity('C -[nuw] (x ^ C) = x', 'C is a mask of low bits', ({ C }) => isPowerOfTwo(C + 1n)),
  rule('sub', 'its terms cancel when they are regrouped', regroupDifference),
  rule('sub', 'the two addresses are a constant distance apart', ({ type, operands }, cx) => {
    const [left, right] = operands.map(pointerBehind);
    if (!left || !right) return undefined;
    // An address that wraps round would show in bits beyond those of its index.
    const showsWrap = scalarWidth(type) > scalarWidth(indexType(cx.layout, left.type));
    const flags = showsWrap ? Flag.inbounds : 0;
    const [a, b] = [left, right].map((pointer) => baseAndOffset(cx.layout, pointer, flags));
    return a.base === b.base ? integerOfType(type, a.offset - b.offset) : undefined;
  }),
];

function isZeroOrLeast(value: Value, cx: Context): boolean {
  const { zero, width } = knownBits(value, cx);
  return zero === signedMax(width);
}

function regroupDifference(
  { type, operands: [left, right] }: Operation,
  cx: Context,
): Value | undefined {
  const then = (
    first: Value | undefined,
    opcode: 'add' | 'sub',
    second: Value,
  ): Value | undefined => first && cx.binary(opcode, first, second);
  let result: Value | undefined;
  if (is(left, 'add')) {
    result = eitherWay(left.operands, (x, y) => then(cx.binary('sub', y, right), 'add', x));
  }
  if (is(right, 'add')) {
    result ??= eitherWay(right.operands, (x, y) => then(cx.binary('sub', left, x), 'sub', y));
  }
  if (is(right, 'sub')) result ??= then(cx.binary('sub', left, right.left), 'add', right.right);
  if (is(left, 'trunc') && is(right, 'trunc') && left.value.type === right.value.type) {
    const wide = cx.binary('sub', left.value, right.value);
    result ??= wide && cx.simplify(plainOperation('trunc', type, [wide]));
  }
  return result;
}

const MULTIPLICATION: readonly Rule[] = [
  ...identities(`
    x * undef = 0
    x * 0 = 0
    x * 1 = x
    (x /u[exact] y) * y = x
    (x /s[exact] y) * y = x`),
  identity('x *[nsw] y = 0', 'they have one bit, where -1 * -1 overflows', isOneBit),
];

/** With one bit, adding and subtracting are `xor`, and multiplying is `and`. */
const ONE_BIT = when(
  ({ type }) => scalarWidth(type) === 1,
  rule('add sub mul', 'with one bit, arithmetic is logic', ({ opcode, operands }, cx) =>
    cx.binary(opcode === 'mul' ? 'and' : 'xor', operands[0], operands[1]),
  ),
);

/** What holds of signed and unsigned division alike. `s` is `u` or `s`. */
function divisionRules(s: 'u' | 's'): Rule[] {
  const noWrap = `[n${s}w]`;
  const otherNoWrap = s === 'u' ? '[nsw]' : '[nuw]';
  const isAtMostOne = ({ y }: { y: Value }, cx: Context): boolean =>
    knownBits(y, cx).possibleOnes === 1n;
  const isSmaller = ({ x, y }: { x: Value; y: Value }, cx: Context): boolean =>
    s === 'u' ? isBelow(x, y, cx) : isNearerToZero(x, y, cx);
  const divides = ({ x, C, D }: { x: Value; C: bigint; D: bigint }): boolean => {
    const [product, divisor] = [C, D].map((n) =>
      s === 's' ? toSigned(n, scalarWidth(x.type)) : n,
    );
    return divisor !== 0n && product % divisor === 0n;
  };
  return [
    rule(`${s}div ${s}rem`, 'dividing by zero is undefined', ({ type, operands: [, y] }, cx) => {
      const mayBeZero =
        (y.kind === 'undef' && cx.mayChooseUndef) || knownBits(y, cx).onlyValue === 0n;
      return mayBeZero ? poison(type) : undefined;
    }),
    ...identities(`
      undef /${s} x = 0
      undef %${s} x = 0
      0 /${s} x = 0
      0 %${s} x = 0
      x /${s} x = 1
      x %${s} x = 0
      x /${s} 1 = x
      x %${s} 1 = 0
      (x *${noWrap} y) /${s} y = x
      (x *${noWrap} y) %${s} y = 0
      ((x /${s} y) * y) /${s} y = x /${s} y
      ((x /${s} y) * y) %${s} y = 0
      (x %${s} y) %${s} y = x %${s} y
      (x <<${noWrap} y) %${s} x = 0`),
    identity(`x /${s} y = x`, 'y is 0, which is undefined, or 1', isAtMostOne),
    identity(`x %${s} y = 0`, 'y is 0, which is undefined, or 1', isAtMostOne),
    identity(`x /${s} y = 0`, 'x is nearer to zero than y', isSmaller),
    identity(`x %${s} y = x`, 'x is nearer to zero than y', isSmaller),
    identity(`(x *${noWrap} C) %${s} D = 0`, 'D divides C', divides),
    identity(`x /${s}[exact] C = poison`, 'C cannot divide x', ({ x, C }, cx) => {
      const { one, width } = knownBits(x, cx);
      return countTrailingZeros(one, width) < countTrailingZeros(C, width);
    }),
    identity(
      `(x *${otherNoWrap} C) /${s}[exact] C = x`,
      'C is not a power of two',
      ({ C }) => !isPowerOfTwo(C),
    ),
  ];
}

function isBelow(x: Value, y: Value, cx: Context): boolean {
  return knownBits(x, cx).possibleOnes < (integerValue(y) ?? 0n) || cx.proves('ult', x, y);
}

function isNearerToZero(x: Value, y: Value, cx: Context): boolean {
  if (match(x, 'z %s y', { y })) return true;
  const { type } = x;
  const width = scalarWidth(type);
  const [dividend, divisor] = [x, y].map(integerValue);
  const within = (bound: bigint): [Value, Value] => {
    const size = toSigned(bound, width) < 0n ? -bound : bound;
    return [integerOfType(type, -size), integerOfType(type, size)];
  };
  if (dividend !== undefined && dividend !== signedMin(width)) {
    const [low, high] = within(dividend);
    if (cx.proves('slt', y, low) || cx.proves('sgt', y, high)) return true;
  }
  if (divisor === undefined) return false;
  if (divisor === signedMin(width)) return cx.proves('ne', x, y);
  const [low, high] = within(divisor);
  return cx.proves('sgt', x, low) && cx.proves('slt', x, high);
}

const SIGNED_DIVISION: readonly Rule[] = [
  ...identities(`
    x /s (0 -[nsw] x) = -1
    (0 -[nsw] x) /s x = -1
    (x -[nsw] y) /s (y -[nsw] x) = -1
    x %s -x = 0
    -x %s x = 0
    (x - y) %s (y - x) = 0`),
  rule('srem', 'the divisor is 0, which is undefined, or -1', ({ type, operands: [, y] }) =>
    is(y, 'sext') && scalarWidth(y.value.type) === 1 ? nullValue(type) : undefined,
  ),
];

export const ARITHMETIC_RULES: readonly Rule[] = [
  ...ADDITION,
  ...SUBTRACTION,
  ...MULTIPLICATION,
  ONE_BIT,
  ...divisionRules('u'),
  ...divisionRules('s'),
  ...SIGNED_DIVISION,
];
