/** Differences that remain when the minus sign cannot sink into the right operand. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { withoutBranches } from '../../../core/analysis/values/query';
import { integerValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { why } from '../../reason';
import { combine, needing, rules } from '../combine';

/** These come before negation, which would lose their flags. */
export const SUBTRACT_FIRST = rules(`
  x - -y = x +[nsw?] y
  x - K = x +[nsw? if K != MIN] -K
  K1 - (x + K2) = (K1 - K2) -[nuw?, nsw? if K1 - K2 is nsw] x
`);

export const SUBTRACT_TERMS = rules(`
  x - y = x ^ y    if x is a boolean
  -1 - x = ~x
  {x + -1} - y = ~y + x

  // Chains of differences become sums, which commute, with one difference on top.
  {{x - y} + z} - w = (x + z) - (y + w)
  {x - y} - z = x -[nuw?, nsw? if it has nuw and x - y has nuw] (y +[nuw?, nsw? if it has nuw and x - y has nuw] z)

  (x + z) - b@(y + z) = x -[nuw if it has nuw and b has nuw, nsw?] y
  (x |[disjoint] z) - (y + z) = x -[nuw?, nsw?] y
  (x + z) - (y |[disjoint] z) = x -[nuw if it has nuw, nsw?] y
  (x |[disjoint] z) - (y |[disjoint] z) = x -[nuw?, nsw?] y
  {x + K1} - {y + K2} = (x - y) + (K1 - K2)
`);

/** One sum over the lanes will do. */
export const SUBTRACT_REDUCTIONS = needing(
  ['call'],
  combine(['sub'], (inst, cx) => {
    const { left, right } = inst;
    if (!is(left, 'call') || !is(right, 'call') || left.intrinsic !== 'llvm.vector.reduce.add')
      return false;
    const { calledFunction } = left;
    if (!calledFunction || right.callee !== calledFunction || !left.hasOneUse || !right.hasOneUse)
      return false;
    return cx.replace(
      inst,
      why`The difference of the sums ${left} and ${right} is the sum of the differences`,
      (builder) =>
        builder.call(calledFunction, [builder.binary('sub', left.operand(0), right.operand(0))]),
    );
  }),
);

export const SUBTRACT_FROM_CONSTANT = rules(`
  K - zext(b) = b ? (K - 1) : K    if b is a boolean
  K - sext(b) = b ? (K + 1) : K    if b is a boolean
  K - ~x = x + (K + 1)
`);

export const SUBTRACT_BITS = rules(
  `
  K1 - (K2 - x) = x + (K1 - K2)
  // Nothing is borrowed from a row of ones.
  C - x = x ^ C    if C is a low mask and x is always within C
  x - (x + y) = -y
  (x - y) - x = -y

  // x + y = (x | y) + (x & y), and x | y = (x ^ y) + (x & y).
  (x | y) - (x &[in order] y) = x ^ y
  (x +[in order] y) - (x | y) = x & y
  (x +[in order] y) - (x & y) = x | y
  (x | y) - (x ^[in order] y) = x & y
  a@(x & y) - b@(x | y) = -(x ^ y)    if either a or b has one use
  a@(x ^ y) - b@(x | y) = -(x & y)    if either a or b has one use
  {x | y} - x = y & ~x
  {y & {-x}} - y = -(y & (x + -1))
  {x & K} - x = -(x & ~K)

  // With m all ones or all zeros, (x ^ m) - m is -x or x.
  {x ^ m@sext(b)} - m = b ? -x : x    if b is a boolean
  m@sext(b) - {x ^ m} = b ? x : -x    if b is a boolean
`,
  {
    phrases: {
      /** What only a branch tells would be forgotten, once the `xor` had taken the place of a `sub nuw`. */
      'is always within': {
        meaning: '(v & ~w) == 0',
        test: (value, query, mask) =>
          knownBits(value, withoutBranches(query)).possibleOnes <= (integerValue(mask) ?? 0n),
        hasObject: true,
      },
    },
  },
);

export const SUBTRACT_PARTS = rules(`
  // One arm of the select becomes zero.
  {c ? x : y} - x = c ? 0 : (y - x)
  {c ? y : x} - x = c ? (y - x) : 0
  x - {c ? x : y} = c ? 0 : (x - y)
  x - {c ? y : x} = c ? (x - y) : 0

  x - t@(x & y) = x & ~y    if either t has one use or y is a constant
  // The sum leaves the bits of the mask as they are.
  t@(x + C1) - (x & C2) = t & ~C2    if C2 <u (C1 & -C1)

  C - {ctpop(x)} = ctpop(~x)    if C == width(x)

  // An extension distributes over a sum that does not overflow.
  sext(x +[nsw] y) - sext(x) = sext(y)
  zext[nneg](x +[nsw] y) - zext[nneg](x) = sext(y)
  {zext[nneg](x +[nsw] y)} - {zext[nneg](x +[nsw] z)} = sext(y) - sext(z)
  {sext(x +[nsw] y)} - {sext(x +[nsw] z)} = sext(y) - sext(z)
  {sext({x +[nsw] y})} - sext(x +[nsw] z) = sext(y) - sext(z)
  sext(x +[nsw] y) - {sext({x +[nsw] z})} = sext(y) - sext(z)
  a@sext(x +[nsw] K) - b@sext(x +[nsw] z) = sext(K) - sext(z)    if either a or b has one use
  a@sext(x +[nsw] y) - b@sext(x +[nsw] K) = sext(y) - sext(K)    if either a or b has one use
  sext(x +[nsw] K1) - sext(x +[nsw] K2) = sext(K1) - sext(K2)
`);
