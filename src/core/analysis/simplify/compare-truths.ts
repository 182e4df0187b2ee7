/** Comparisons of integers that always hold, written as formulas. */
import type { Bindings } from '../../pattern/match';
import { scalarWidth } from '../../ir/types';
import { isPowerOfTwo, toSigned } from '../../numeric/integer';
import { isKnownNonNegative, knownBits } from '../values/known-bits';
import { isKnownNonZero } from '../values/non-zero';
import type { Context } from './context';
import { truth, type Rule } from './rule';

const isNotZero = ({ x }: Bindings, cx: Context): boolean => isKnownNonZero(x, cx);
const isNegative = ({ x }: Bindings, cx: Context): boolean => knownBits(x, cx).isNegative;
const isSecondNonNegative = ({ y }: Bindings, cx: Context): boolean => isKnownNonNegative(y, cx);
const isOnlySecondNegative = ({ x, y }: Bindings, cx: Context): boolean =>
  knownBits(y, cx).isNegative && isKnownNonNegative(x, cx);

export const TRUTHS: readonly Rule[] = [
  ...[
    '(x | y) >=u x',
    '(x & y) <=u x',
    '(x %u y) <u y',
    '(x %u y) <=u y',
    '(x %u y) != y',
    '(x %u y) <=u x',
    '(x >>u y) <=u x',
    '(x /u y) <=u x',
    'zext(x) <=u sext(x)',
    'zext(x) >=s sext(x)',
    'uadd.sat(x, y) >=u (x + y)',
    'usub.sat(x, y) <=u (x - y)',
  ].flatMap((text) => truth(text)),
  ...truth('(x | y) <s x', 'only y is negative', isOnlySecondNegative),
  ...truth('(x | y) >=s x', 'y is not negative', isSecondNonNegative),
  ...truth('(x | y) >=s x', 'x is negative', isNegative),
  ...['<s', '<=s'].flatMap((below) =>
    truth(`(x %u y) ${below} y`, 'y is not negative', isSecondNonNegative),
  ),
  ...['<u', '!='].flatMap((below) => [
    ...truth(
      `(x >>u C) ${below} x`,
      'neither is 0',
      (parts, cx) => parts.C > 0n && isNotZero(parts, cx),
    ),
    ...truth(
      `(x /u C) ${below} x`,
      'x is not 0 and C >u 1',
      (parts, cx) => parts.C > 1n && isNotZero(parts, cx),
    ),
  ]),
  ...truth('((x * C) /u D) <=u x', 'C <=u D', ({ C, D }) => C <= D),
  ...truth('((x * C) >>u D) <=u x', 'C <=u 1 << D', ({ C, D }) => C === 0n || (C - 1n) >> D === 0n),
  ...truth('((x << C) /u D) <=u x', '1 << C <=u D', ({ C, D }) => D >> C > 0n),
  ...truth('(C - x) != x', 'C is odd', ({ C }) => C % 2n === 1n),
  ...truth('(x | C) <=u (x | D)', 'D has every bit of C', ({ C, D }) => (C & D) === C),
  ...truth('(x & C) <=u (x & D)', 'D has every bit of C', ({ C, D }) => (C & D) === C),
  ...['|', '&'].flatMap((op) =>
    truth(`(x ${op} C) <=s (x ${op} D)`, 'D has every bit of C, and its sign', ({ x, C, D }) => {
      return (C & D) === C && toSigned(C ^ D, scalarWidth(x.type)) >= 0n;
    }),
  ),
  ...truth(
    '(C << x) != D',
    'C is a power of two and D is none',
    ({ C, D }) => isPowerOfTwo(C) && D !== 0n && !isPowerOfTwo(D),
  ),
  ...truth('(C << x) <=u MIN', 'C is a power of two', ({ C }) => isPowerOfTwo(C)),
  ...truth('(x *[nuw] C) != D', 'C does not divide D', ({ C, D }) => C !== 0n && D % C !== 0n),
  ...truth('(x *[nsw] C) != D', 'C does not divide D', ({ x, C, D }) => {
    const width = scalarWidth(x.type);
    return C !== 0n && toSigned(D, width) % toSigned(C, width) !== 0n;
  }),
];
