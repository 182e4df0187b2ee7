/** Shifts. Shifting by the width of the type, or more, gives poison. */
import { integerValue, isUndefOrPoison, poison } from '../../ir/constants';
import { is } from '../../ir/instruction';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { bitLength } from '../../numeric/integer';
import { computeKnownBits } from '../../numeric/known-bits-arithmetic';
import { knownBits } from '../values/known-bits';
import { signBitCount } from '../values/sign-bits';
import type { Context } from './context';
import { identities, identity, rule, type Rule } from './rule';

const SHIFTS = 'shl lshr ashr';

function isTooFar(amount: Value, cx: Context): boolean {
  const width = scalarWidth(amount.type);
  if (amount.kind === 'aggregate') return amount.operands.every((lane) => isTooFar(lane, cx));
  return isUndefOrPoison(amount) ? cx.mayChooseUndef : knownBits(amount, cx).one >= width;
}

export const SHIFT_RULES: readonly Rule[] = [
  ...['<<', '>>u', '>>s'].flatMap((by) => [identity(`0 ${by} x = 0`), identity(`x ${by} 0 = x`)]),
  rule(SHIFTS, 'it shifts by the whole width or more', ({ type, operands }, cx) =>
    isTooFar(operands[1], cx) ? poison(type) : undefined,
  ),
  rule(
    SHIFTS,
    'any amount it can shift by, other than 0, is too far',
    ({ operands: [x, amount] }, cx) => {
      if (is(amount, 'sext') && scalarWidth(amount.value.type) === 1) return x;
      const { trailingZeros, width } = knownBits(amount, cx);
      return trailingZeros >= bitLength(BigInt(width - 1)) ? x : undefined;
    },
  ),
  identity('x <<[nsw] y = poison', 'the sign is sure to change', ({ x, y }, cx) => {
    const before = knownBits(x, cx);
    const after = computeKnownBits('shl', before, knownBits(y, cx));
    return (before.isNegative && after.isNonNegative) || (before.isNonNegative && after.isNegative);
  }),
  ...identities(`
    undef <<[nuw] x = undef
    undef <<[nsw] x = undef
    undef << x = 0
    (x >>u[exact] y) << y = x
    (x >>s[exact] y) << y = x
    (x <<[nuw] y) >>u y = x
    (x <<[nsw] y) >>s y = x
    -1 >>s x = -1
    (-1 << x) >>s x = -1`),
  ...['>>u', '>>s'].flatMap((by) => [
    identity(`x ${by} x = 0`),
    identity(`undef ${by}[exact] x = undef`),
    identity(`undef ${by} x = 0`),
    identity(`x ${by}[exact] y = x`, 'x is odd', ({ x }, cx) => (knownBits(x, cx).one & 1n) === 1n),
  ]),
  identity(
    'C <<[nuw] x = C',
    'the top bit of C is set',
    ({ C, x }) => bitLength(C) === scalarWidth(x.type),
  ),
  identity('x <<[nuw nsw] y = 0', 'y is the width less one', ({ y }) => {
    const width = scalarWidth(y.type);
    return width > 1 && integerValue(y) === BigInt(width - 1);
  }),
  identity('((x <<[nuw] C) | y) >>u C = x', 'y fits in C bits', ({ y, C }, cx) => {
    return bitLength(knownBits(y, cx).possibleOnes) <= C;
  }),
  identity(
    'x >>s y = x',
    'x is 0 or -1',
    ({ x }, cx) => signBitCount(x, cx) === scalarWidth(x.type),
  ),
];
