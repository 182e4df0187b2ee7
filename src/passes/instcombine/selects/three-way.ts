/** Selects that give -1, 0 or 1 for less, equal or greater: the `<=>` of C++, and Rust's `cmp`. */
import { rules } from '../combine';

export const THREE_WAY_COMPARISONS = rules(`
  for $s in u s:
    for $P in != >$s:
      (x <$s y) ?[commuted] -1 : zext(x $P y) = $scmp(x, y)    if x is an integer
      (x <$s K) ?[commuted] -1 : zext(x $P K) = $scmp(x, K)
      (x <$s K) ?[commuted] 1 : sext(x $P K) = $scmp(K, x)
    for $P in != <$s:
      (x >$s y) ?[commuted] 1 : sext(x $P y) = $scmp(x, y)     if x is an integer
      (x >$s K) ?[commuted] 1 : sext(x $P K) = $scmp(x, K)
      (x >$s K) ?[commuted] -1 : zext(x $P K) = $scmp(K, x)
    (x == y) ?[commuted] 0 : ((x <$s y) ? -1 : 1) = $scmp(x, y)    if x is an integer
    (x == y) ?[commuted] 0 : ((x >$s y) ? 1 : -1) = $scmp(x, y)    if x is an integer
    (x == K) ?[commuted] 0 : ((x <$s K) ?[commuted] -1 : 1) = $scmp(x, K)
    (x == K) ?[commuted] 0 : ((x >$s K) ?[commuted] 1 : -1) = $scmp(x, K)
    (x == y) ?[commuted] 0 : t@($scmp(x, y)) = t`);
