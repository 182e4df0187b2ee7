/** `and`, `or` and `xor`. Those of comparisons are in `conditions.ts`. */
import { match, type Bindings } from '../../pattern/match';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, isPowerOfTwo, wrap } from '../../numeric/integer';
import { knownBits } from '../values/known-bits';
import { isKnownPowerOfTwo } from '../values/power-of-two';
import type { Context } from './context';
import { identities, identity, rule, eitherWay, type Rule } from './rule';

const hasOneBitAtMost = ({ x }: Bindings, cx: Context): boolean => isKnownPowerOfTwo(x, cx, true);
const areComplements = ({ x, C, D }: Bindings): boolean => (C ^ D) === allOnes(scalarWidth(x.type));

/** The bits that a shift by a constant can leave set. */
function reach(x: Value, shift: (bits: bigint, by: bigint) => bigint, by: bigint): bigint {
  const width = scalarWidth(x.type);
  return by < width ? wrap(shift(allOnes(width), by), width) : 0n;
}

const AND: readonly Rule[] = [
  ...identities(`
    x & undef = 0
    x & x = x
    x & 0 = 0
    x & -1 = x
    x & ~x = 0
    x & (x | y) = x
    (x | y) & (x | ~y) = x
    ((x | y) ^ x) & ((x | y) ^ y) = 0
    (x ^ y) & (x ^ ~y) = 0`),
  identity('(x ^ C) & (x ^ D) = 0', 'D is ~C', areComplements),
  identity('(x + C) & (D - x) = 0', 'D is ~C', areComplements),
  identity('x & -x = x', 'x has at most one bit set', hasOneBitAtMost),
  identity('x & (x + -1) = 0', 'x has at most one bit set', hasOneBitAtMost),
  identity(
    '(x << C) & ((x << D) + -1) = 0',
    'x has at most one bit set and D <=u C',
    (parts, cx) => parts.D <= parts.C && hasOneBitAtMost(parts, cx),
  ),
  identity(
    '(x + -1) & C = 0',
    'x is a power of two no greater than the power of two C',
    ({ x, C }, cx) =>
      isPowerOfTwo(C) && isKnownPowerOfTwo(x, cx) && knownBits(x, cx).possibleOnes < 2n * C,
  ),
  identity(
    '(x << C) & D = x << C',
    'D clears only bits that the shift has cleared',
    ({ x, C, D }) => (reach(x, (bits, by) => bits << by, C) & ~D) === 0n,
  ),
  identity(
    '(x >>u C) & D = x >>u C',
    'D clears only bits that the shift has cleared',
    ({ x, C, D }) => (reach(x, (bits, by) => bits >> by, C) & ~D) === 0n,
  ),
  identity('((x <<[nuw] C) | y) & D = y', 'D picks out the bits of y', (parts, cx) => {
    return maskSeparates(parts, cx) === 'low';
  }),
  identity('((x <<[nuw] C) | y) & D = x <<[nuw] C', 'D picks out the bits of x', (parts, cx) => {
    return maskSeparates(parts, cx) === 'high';
  }),
];

function maskSeparates({ x, y, C, D }: Bindings, cx: Context): 'low' | 'high' | undefined {
  if (C >= scalarWidth(x.type)) return undefined;
  const [low, high] = [knownBits(y, cx).possibleOnes, knownBits(x, cx).possibleOnes << C];
  if ((low & D) === low && (high & D) === 0n) return 'low';
  return (high & D) === high && (low & D) === 0n ? 'high' : undefined;
}

const OR: readonly Rule[] = [
  ...identities(`
    x | undef = -1
    x | -1 = -1
    x | x = x
    x | 0 = x
    x | ~x = -1
    x | ~(x & y) = -1
    x | (x & y) = x
    (x ^ y) | (x | y) = x | y
    ~(x ^ y) | (x | y) = -1
    (x & ~y) | (x ^ y) = x ^ y
    (~x ^ y) | (x & y) = ~x ^ y
    (~x | y) | (x ^ y) = -1
    (~x & y) | ~(x | y) = ~x
    (~x && y) | ~(x || y) = ~x
    ~(x ^ y) | (x & y) = ~(x ^ y)
    ~(x & y) | (x ^ y) = ~(x & y)
    (x ^ y) | (x ^ ~y) = -1
    fshl(x, y, z) | (x << z) = fshl(x, y, z)
    fshr(x, y, z) | (y >>u z) = fshr(x, y, z)`),
  identity('(x ^ C) | (x ^ D) = -1', 'D is ~C', areComplements),
  identity('(x + C) | (D - x) = -1', 'D is ~C', areComplements),
  ...['(-1 << x) | (-1 >>u (C - x))', '(-1 >>u x) | (-1 << (C - x))'].map((halves) =>
    identity(`${halves} = -1`, 'C is at most the width', ({ x, C }) => C <= scalarWidth(x.type)),
  ),
  identity(
    '((x + y) & C) | (x & D) = x + y',
    'D is ~C, a mask of low bits that y lacks',
    (parts, cx) => {
      const { y, D } = parts;
      return (
        areComplements(parts) && isPowerOfTwo(D + 1n) && (knownBits(y, cx).possibleOnes & D) === 0n
      );
    },
  ),
];

const XOR: readonly Rule[] = [
  ...identities(`
    x ^ undef = undef
    x ^ 0 = x
    x ^ x = 0
    x ^ ~x = -1
    (x ^ y) ^ y = x
    (~x & y) ^ (x | y) = x
    (~x | y) ^ (x & y) = ~x`),
  identity('(x + C) ^ (D - x) = -1', 'D is ~C', areComplements),
  identity('(C -[nuw] x) ^ C = x', 'C is a mask of low bits', ({ C }) => isPowerOfTwo(C + 1n)),
];

/** A product can only overflow if neither factor is zero, so testing for that adds nothing. */
const OVERFLOW_GUARD = rule(
  'and or',
  'a product with a factor of 0 does not overflow',
  ({ opcode, operands }) =>
    eitherWay(operands, (test, overflow) => {
      const factor = match(test, opcode === 'and' ? 'x != 0' : 'x == 0')?.x;
      const flag = opcode === 'and' ? overflow : match(overflow, '~x')?.x;
      if (!factor || flag?.kind !== 'instruction' || flag.details.positions?.[0] !== 1) {
        return undefined;
      }
      const isProduct = (s: string): unknown =>
        match(flag, `extractvalue(${s}mul.with.overflow(x, y))`, { x: factor });
      return isProduct('u') || isProduct('s') ? overflow : undefined;
    }),
);

export const BITWISE_RULES: readonly Rule[] = [...AND, ...OR, ...XOR, OVERFLOW_GUARD];
