/** Adding a constant. It joins any other constant within reach, even across a cast. */
import { rules } from '../combine';

export const ADD_CONSTANT = rules(`
  (K1 - x) + K2 = (K1 + K2) - x
  {x - y} + -1 = ~y + x
  zext(b) + K = b ? (K + 1) : K    if b is a boolean
  ~x + K = (K - 1) -[nsw? if K != MIN] x
  {x >>s S} + 1 = zext(x >s -1)    if S is the longest shift

  (x |[disjoint] K) + C = x +[nuw?, nsw? if K + C is nsw] (K + C)
  // Bits that are known to be set are subtracted without a borrow.
  t@(x | C1) + C2 = t ^ C1    if C1 == -C2

  // The carry out of the sign bit is lost, so adding to that bit flips it.
  x + C = x | C    if C == MIN and either it has nsw or it has nuw
  x + C = x ^ C    if C == MIN
  (x ^ C1) + C2 = x + (C1 ^ C2)    if C1 == MIN
  (x ^ C1) + C2 = (C1 + C2) - x    if C1 is a low mask and (x & ~C1) == 0

  // Flipping a bit and then subtracting it copies it into all the bits above.
  zext(x ^ C1) + C2 = sext(x)    if C1 == MIN and sext(C1) == C2
  {x ^ C1} + C2 = (x << n) >>s n
    if C1 == -C2 and C2 is a power of two and n != 0 and (x & highBits(n)) == 0
    where n = leadingZeros(C2)
  {x ^ C1} + C2 = (x << n) >>s n
    if C1 == -C2 and C1 is a power of two and n != 0 and (x & highBits(n)) == 0
    where n = leadingZeros(C1)

  {(x << C) >>s C} + 1 = ~x & 1    if C is the longest shift
  {umax(x, C1)} + C2 = usub.sat(x, C1)    if C1 == -C2
  zext(x + -1) + 1 = zext(x)    if x != 0
`);

/** A sum that does not wrap is the same in any width. */
export const ADD_ACROSS_EXTENSION = rules(`
  for ($plusU $plusS) in (+[nuw] +[nsw]) (|[disjoint] |[disjoint]):
    zext(x $plusU C1) + C2 = zext(x)    if C2 <s 0 and C2 == -zext(C1 to C2) and C1 >=s 0
    {zext(x $plusU C1)} + C2 = zext(x +[nuw] (C1 + trunc(C2)))
      if C2 <s 0 and C2 >=s -sext(C1 to C2) and C1 >=s 0
    {sext(x $plusS K1)} + K2 = sext(x) + (sext(K1) + K2)
    {zext[nneg](x $plusS K1)} + K2 = sext(x) + (sext(K1) + K2)
    {zext(x $plusU K1)} + K2 = zext(x) + (zext(K1) + K2)
`);
