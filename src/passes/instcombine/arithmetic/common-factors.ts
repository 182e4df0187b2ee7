/**
 * A factor of both dividend and divisor cancels, as it does on paper, if no product has wrapped.
 * A shift to the left is a product too.
 */
import { rules } from '../combine';

export const CANCEL_CONSTANT_FACTORS = rules(`
  for ($s $nw) in (u nuw) (s nsw):
    (x /$s C1) /$s C2 = x /$s (C1 * C2)    if C1 * C2 is $nw
    (x *[$nw] C1) /$s C2 = x /$s[exact?] (C2 /$s C1)    if (C2 %$s C1) == 0 and C2 != -C1
    (x <<[$nw] C1) /$s C2 = x /$s[exact?] (C2 /$s (1 << C1))
      if (C2 %$s (1 << C1)) == 0 and (1 << C1) >$s 0 and C2 != (-1 << C1)
  (x *[nuw] C1) /u C2 = x *[nuw, nsw?] (C1 /u C2)    if (C1 %u C2) == 0
  (x *[nsw] C1) /s C2 = x *[nsw] (C1 /s C2)          if (C1 %s C2) == 0
  (x <<[nuw] C1) /u C2 = x *[nuw, nsw? if (1 << C1) >s 0] ((1 << C1) /u C2)    if ((1 << C1) %u C2) == 0
  (x <<[nsw] C1) /s C2 = x *[nsw] ((1 << C1) /s C2)          if ((1 << C1) %s C2) == 0 and (1 << C1) >s 0

  for ($plusU $plusS) in (+[nuw] +[nsw]) (|[disjoint] |[disjoint]):
    ((x *[nuw] C) $plusU D) /u C = x +[nuw] (D /u C)
    ((x *[nsw] C) $plusS D) /s C = x +[nsw] (D /s C)    if (D %s C) == 0
`);

export const CANCEL_FACTORS = rules(`
  for ($s $nw) in (u nuw) (s nsw):
    (x - (x %$s y)) /$s y = x /$s y
    (x <<[$nw] y) /$s x = 1 <<[$nw] y
    x /$s (x *[$nw] y) = 1 /$s[in place, exact?] y
    ((x *[$nw] y) /$s z) /$s x = y /$s[exact?] z

  (x *[nuw] y) /u (x <<[nuw] z) = y >>u[exact?] z
  a@(x *[nsw] y) /s b@(x <<[nsw] z) = y /s[exact?] (1 << z)    if either a or b has one use
  (x <<[nuw] z) /u {x *[nuw] y} = (1 <<[nuw] z) /u[exact?] y

  (x <<[nuw] z) /u (y <<[nuw] z) = x /u[exact?] y
  (x <<[nuw, nsw] z) /u (y <<[nsw] z) = x /u[exact?] y
  (x <<[nsw] z) /s (y <<[nuw, nsw] z) = x /s[exact?] y
  a@(x <<[nuw] y) /u (x <<[nuw] z) = (1 <<[nuw, nsw if a has nsw] y) >>u[exact?] z
  a@(x <<[nsw] y) /s b@(x <<[nsw] z) = (1 <<[nuw, nsw if either a has nuw or b has nuw] y) >>u[exact?] z

  (x *[nuw] y) /u (x *[nuw] z) = y /u z
  (x *[nuw] C1) /u (x * C2) = C1 /u C2    if C2 <=u C1
  (x *[nsw] y) /s (x *[nsw] C) = y /s C    if C != -1
`);

/** `(x * A) % (x * B) = x * (A % B)`, where `$A` and `$B` are what the two operands multiply by. */
export const FACTOR_REMAINDER = rules(`
  for ($s $nw) in (u nuw) (s nsw):
    for ($first $A) in (* C1) (<< (1<<C1)):
      for ($second $B) in (* C2) (<< (1<<C2)):
        (x $first[$nw] C1) %$s (x $second C2) = 0    if ($A %$s $B) == 0 and $A >$s 0
        a@(x $first C1) %$s (x $second[$nw] C2) = x *[$nw, nuw if a has nuw, nsw if a has nsw and $A != MIN] $A
          if ($A %$s $B) == $A and $B >$s 0
    (C1 <<[$nw] x) %$s (C2 << x) = 0    if (C1 %$s C2) == 0
    a@(C1 << x) %$s (C2 <<[$nw] x) = C1 <<[$nw, nuw if a has nuw, nsw if a has nsw] x    if (C1 %$s C2) == C1

  for ($first $A) in (* C1) (<< (1<<C1)):
    for ($second $B) in (* C2) (<< (1<<C2)):
      (x $first[nuw] C1) %u (x $second C2) = x *[nuw, nsw] ($A %u $B)    if $A >=u $B
      a@(x $first[nsw] C1) %s (x $second[nsw] C2) = x *[nsw, nuw if a has nuw] ($A %s $B)
        if $A >=u $B and $B >s 0 and $A != MIN
  (C1 <<[nuw] x) %u (C2 << x) = (C1 %u C2) <<[nuw, nsw] x    if C1 >=u C2
  a@(C1 <<[nsw] x) %s (C2 <<[nsw] x) = (C1 %s C2) <<[nsw, nuw if a has nuw] x    if C1 >=u C2
`);
