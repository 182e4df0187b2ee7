/**
 * C widens a narrow value before it shifts it, so a rotate of eight bits arrives as two shifts of 32
 * and a `trunc`. Zeros must lie above the value that is shifted right.
 */
import { rules } from '../combine';

export const NARROW_FUNNEL_SHIFT = rules(`
  for ($funnel $first $second) in (fshl << >>u) (fshr >>u <<):
    trunc(t@{{x $first n} | {x $second {C - n}}}) = $funnel(a, a, m)
      if C == width(it) and C is a power of two
      and trunc(x to it) is nuw and t is as good at the width of it
      where m = zfit(n to it), a = trunc(x to it)
    trunc(t@{{x $first (n & C)} | {x $second (-n & C)}}) = $funnel(a, a, m)
      if C == (width(it) - 1) and C is a low mask
      and trunc(x to it) is nuw and t is as good at the width of it
      where m = zfit(n to it), a = trunc(x to it)
    trunc(t@{{x $first zext(n & C)} | {x $second zext(-n & C)}}) = $funnel(a, a, m)
      if C == (width(it) - 1) and C is a low mask
      and trunc(x to it) is nuw and t is as good at the width of it
      where m = zfit(n to it), a = trunc(x to it)

  trunc(t@{{x << n} | {y >>u {C - n}}}) = fshl(trunc(x), trunc(y), m)
    if C == width(it) and C is a power of two and n <u C
    and trunc(y to it) is nuw and t is as good at the width of it
    where m = zfit(n to it)
  trunc(t@{{x << {C - n}} | {y >>u n}}) = fshr(trunc(x), trunc(y), m)
    if C == width(it) and C is a power of two and n <u C
    and trunc(y to it) is nuw and t is as good at the width of it
    where m = zfit(n to it)
`);
