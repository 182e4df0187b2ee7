/** A test for a range, and then one for the side on which `x` lies outside it. */
import { rules } from '../combine';

export const CLAMPS = rules(`
  // Outside the range, it gives the nearer end.
  {t@(x + K1) <u K} ?[commuted] x : {c@(x <s K2) ?[commuted] K3 : K4} = smin(smax(x, -K1), (K - K1) - 1)
    if K3 == -K1 and K4 == ((K - K1) - 1) and -K1 <s (K - K1) and K2 >=s -K1 and K2 <=s (K - K1)
    and either c or t has one use
  // The same, where the test is for the outside.
  {t@(x + K1) <u K} ? {c@(x <s K2) ?[commuted] K3 : K4} : x = smin(smax(x, K - K1), ~K1)
    if K3 == (K - K1) and K4 == ~K1 and (K - K1) <s -K1 and K2 >=s (K - K1) and K2 <=s -K1
    and either c or t has one use
  {x <u K} ?[commuted] x : {{x <s K2} ?[commuted] 0 : K4} = smin(smax(x, 0), K - 1)
    if K4 == (K - 1) and K >s 0 and K2 >=s 0 and K2 <=s K
  {t@(x + K1) <u K} ?[commuted] trunc(x) : {c@(x <s K2) ?[commuted] K3 : K4}
    = trunc(smin(smax(x, -K1), (K - K1) - 1))
    if sext(K3) == -K1 and sext(K4) == ((K - K1) - 1) and -K1 <s (K - K1) and K2 >=s -K1 and K2 <=s (K - K1)
    and either c or t has one use
  {x <u K} ?[commuted] trunc(x) : {{x <s K2} ?[commuted] 0 : K4} = trunc(smin(smax(x, 0), K - 1))
    if sext(K4) == (K - 1) and K >s 0 and K2 >=s 0 and K2 <=s K

  // With other values there, two tests of an undef x could both fail, and let it through.
  {t@(x + K1) <u K} ?[commuted] x : {c@(x <s K2) ?[commuted] y : z}
    = b ? z : (a ? y : x) where a = x <s -K1, b = x >=s (K - K1)
    if K2 >=s -K1 and K2 <=s (K - K1) and -K1 <s (K - K1) and either c or t has one use
    and x is never undef
  {x <u K} ?[commuted] x : {{x <s K2} ?[commuted] y : z}
    = b ? z : (a ? y : x) where a = x <s 0, b = x >=s K
    if K2 >=s 0 and K2 <=s K and K >s 0 and x is never undef
  {t@(x + K1) <u K} ?[commuted] trunc(x) : {c@(x <s K2) ?[commuted] K3 : K4}
    = trunc(b ? sext(K4) : (a ? sext(K3) : x)) where a = x <s -K1, b = x >=s (K - K1)
    if K2 >=s -K1 and K2 <=s (K - K1) and -K1 <s (K - K1) and either c or t has one use
    and x is never undef
  {x <u K} ?[commuted] trunc(x) : {{x <s K2} ?[commuted] K3 : K4}
    = trunc(b ? sext(K4) : (a ? sext(K3) : x)) where a = x <s 0, b = x >=s K
    if K2 >=s 0 and K2 <=s K and K >s 0 and x is never undef`);
