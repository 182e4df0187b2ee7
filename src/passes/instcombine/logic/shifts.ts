/** Logic commutes with whatever only moves bits about, so two equal moves can be done as one. */
import { rules } from '../combine';

export const LOGIC_OF_EQUAL_SHIFTS = rules(`
  for $op in logic:
    {y >>s z} $op ~{x >>s z} = (y $op ~x) >>s z
    for $shift in << >>u:
      {y $shift z} $op ({x $shift z} $op m) = ((x $op y) $shift z) $op m

  // A constant in between is shifted the other way, if the bits that this loses do not count.
  for ($shift $back) in (<< >>u) (>>u <<):
    for ($outer $inner) in (& |) (& ^) (& +) (| &) (^ &):
      {y $shift K1} $outer ({x $shift K1} $inner K2) = (y $outer (x $inner (K2 $back K1))) $shift K1
    for ($outer $inner) in (| ^) (^ |):
      {y $shift K1} $outer ({x $shift K1} $inner K2) = (y $outer (x $inner (K2 $back K1))) $shift K1
        if ((K2 $back K1) $shift K1) == K2
  for $op in | ^:
    {y << K1} $op ({x << K1} + K2) = (y $op (x + (K2 >>u K1))) << K1    if ((K2 >>u K1) << K1) == K2
`);

/** The amounts differ by a constant, by which one of the constants can be shifted beforehand. */
export const LOGIC_OF_DISPLACED_SHIFTS = rules(`
  for $op in logic:
    for $shift in shifts:
      for $plus in + |[disjoint]:
        (K1 $shift x) $op (K2 $shift (x $plus K3)) = (K1 $op (K2 $shift K3)) $shift x
          if K3 <u width(x)
`);

export const LOGIC_OF_PERMUTATIONS = rules(`
  for $op in logic:
    for $reverse in bswap bitreverse:
      {$reverse(x)} $op {$reverse(y)} = $reverse(x $op y)
      {$reverse(x)} $op C = $reverse(x $op $reverse(C))
    for $funnel in fshl fshr:
      {$funnel(a, b, z)} $op {$funnel(c, d, z)} = $funnel(a $op c, b $op d, z)
`);

/** The bits up to and including one. With no addition, the shift has only one use. */
export const LOW_BITS_INCLUSIVE = rules(`
  p@((1 << x) + -1) | q@(1 << x) = -1 >>u ((width(x) - 1) - x)      if either p or q has one use
`);
