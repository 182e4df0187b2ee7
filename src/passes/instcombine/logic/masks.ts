/** Logic with a constant. Masks move inwards, where they meet other masks, and flips move outwards. */
import { rules } from '../combine';

export const AND_WITH_CONSTANT = rules(`
  // Only a shift by nothing leaves the lowest bit set.
  {1 >>u x} & 1 = zext(x == 0)
  {S << x} & 1 = zext(x == 0)                          if (S & 1) == 1

  {x ^ C1} & C2 = (x & C2) ^ (C1 & C2)
  {x | C1} & C2 = (x & (C2 & ~C1)) | (C1 & C2)

  // The mask clears just the copies of the sign bit that were shifted in.
  {sext(x >>s C1)} & C2 = sext(x to it) >>u zext(C1 to it)
    if zext(C1 to it) <u width(it) and C2 == (-1 >>u zext(C1 to it))
  (x >>s C1) & C2 = x >>u C1                           if C1 <u width(x) and C2 == (-1 >>u C1)
`);

export const MASK_ONE_OPERAND = rules(`
  for $op in | ^:
    {x $op[in order] y} & C = x $op (y & C)            if (x & ~C) == 0
    {x $op[in order] y} & C = (x & C) $op y            if (y & ~C) == 0 and y is not a constant
`);

/** One bit that is shifted meets a one-bit mask for just one amount. */
export const MASK_OF_SHIFTED_BIT = rules(`
  {C1 << x} & C2 = (x == (log2(C2) - log2(C1))) ? C2 : 0
    if C1 is a power of two and C2 is a power of two and C1 <=u C2
  {C1 >>u x} & C2 = (x == (log2(C1) - log2(C2))) ? C2 : 0
    if C1 is a power of two and C2 is a power of two and C1 >=u C2
  {(K1 << x) >>u K2} & C = (x == ((log2(C) + K2) - log2(K1))) ? C : 0
    if K1 is a power of two and C is a power of two and K2 <u (width(x) - log2(C))
  {(K1 >>u x) << K2} & C = (x == ((log2(K1) + K2) - log2(C))) ? C : 0
    if K1 is a power of two and C is a power of two and K2 <=u log2(C)
`);

export const OR_WITH_CONSTANT = rules(`
  {x ^ C} | y = (x | y) ^ C                            if (y & C) == 0 and C != -1

  // Bit fields that are put together from the same value.
  ((x | b) & C1) | (b & C2) = (x & C1) | b             if C1 == ~C2
  ((x ^ b) & C1) | (b & C2) = (x & C1) ^ b             if C1 == ~C2
  (t@(x | b) & C1) | (b & C2) = t & (C1 | C2)          if (C1 & C2) == 0 and (x & ~C1) == 0
  ((x | D1) & C1) | ((x | D2) & C2) = (x | (D1 | D2)) & (C1 | C2)
    if (C1 & C2) == 0 and (D1 & ~C1) == 0 and (D2 & ~C2) == 0
`);

export const OR_OF_KNOWN_BITS = rules(`
  {x & C1} | C2 = x & (C1 | C2)                        if (x & C2) == C2
`);

export const XOR_WITH_CONSTANT = rules(`
  // Bits that are set and then perhaps flipped may as well be cleared first.
  (x |[disjoint] K1) ^ K2 = x ^ (K1 ^ K2)
  {x | K1} ^ K2 = (x & ~K1) ^ (K1 ^ K2)
  {~x & K1} ^ K2 = (x | ~K1) ^ ~K2
  {x >>s S} ^ K = (x >s -1) ? K : ~K                   if S == (width(x) - 1) and K != -1
  {trunc(x >>s S)} ^ K = (x >s -1) ? K : ~K            if S == (width(x) - 1) and K != -1

  // To flip the sign bit is to add it.
  (C - x) ^ MIN = (C + MIN) - x
  (x + C) ^ MIN = x + (C + MIN)
  (x | C1) ^ C2 = x ^ (C1 ^ C2)                        if (x & C1) == 0

  // A lone bit has width - 1 zeros around it.
  for ($one $other) in (ctlz cttz) (cttz ctlz):
    {$one(x, true)} ^ C = $other(x, true)
      if C == (width(x) - 1) and (C + 1) is a power of two and x is a power of two or zero

  // Flipping all that survives a shift is a not before it.
  for $shift in << >>u:
    {x $shift C1} ^ C2 = ~x $shift C1                  if C2 == (-1 $shift C1)
  {(x ^ C1) >>u C2} ^ C3 = (x >>u C2) ^ ((C1 >>u C2) ^ C3)
`);

/** An addition leaves the bits below its constant alone, so logic on those can come first. */
export const LOGIC_BEFORE_ADDITION = rules(`
  {x + C1} & C2 = (x & C2) +[nuw?, nsw?] C1            if ~C2 <u (C1 & -C1)
  for $op in | ^:
    {x + C1} $op C2 = (x $op C2) +[nuw?, nsw?] C1      if C2 <u (C1 & -C1)
`);

/** A masked merge takes the bits of `x` where `m` is set, and those of `y` elsewhere. */
export const MASKED_MERGE = rules(`
  p@(x & ~m) ^[in order] q@(y & m) = p |[disjoint if m is never undef] q
  p@(x & m) ^[in order] q@(y & ~m) = p |[disjoint if m is never undef] q
  {d@(x ^ y) & ~m} ^ y = (d & m) ^ x                   if x is never undef
  {{x ^ y} & K} ^ y = (x & K) | (y & ~K)
`);
