/** A select that puts the end of the range in the place of a result that overflowed. */
import { rules } from '../combine';

export const SATURATION_BY_COMPARISON = rules(`
  (x != 0) ?[commuted] (x + -1) : 0 = usub.sat(x, 1)
  for $P in >u >=u:
    (x $P y) ?[commuted] (x - y) : 0 = usub.sat(x, y)
    c@(x $P y) ?[commuted] t@(y - x) : 0 = -usub.sat(x, y)    if either c or t has one use
  (x >u C) ? (x + D) : 0 = usub.sat(x, C)    if D == -C
  (x <u C) ? 0 : (x + D) = usub.sat(x, C)    if D == -C
  c@(x <u C) ? t@(x + D) : 0 = -usub.sat(C, x)    if D == -C and either c or t has one use
  c@(x >u C) ? 0 : t@(x + D) = -usub.sat(C, x)    if D == -C and either c or t has one use

  // There is room for ~x above x. Where the sum just fits, either arm will do.
  {x == -1} ?[commuted] -1 : (x + 1) = uadd.sat(x, 1)
  {x >u S1} ?[commuted] -1 : (x + S) = uadd.sat(x, S)    if S1 == ~S
  {x >u S1} ?[commuted] -1 : (x + S) = uadd.sat(x, S)    if S1 == (~S - 1) and S != -1
  for $P in <u <=u:
    {~x $P y} ?[commuted] -1 : (x + y) = uadd.sat(x, y)
    {x $P y} ?[commuted] -1 : (t@(x ^ C) +[in order] y) = uadd.sat(t, y)    if C == -1
    {x $P y} ?[commuted] -1 : (y +[in order] t@(x ^ C)) = uadd.sat(y, t)    if C == -1
  {(x + y) <u x} ?[commuted] -1 : (x + y) = uadd.sat(x, y)

  {x == MAX} ?[commuted] MAX : (x + 1) = sadd.sat(x, 1)    if x is not a boolean
  {x >s C1} ?[commuted] MAX : (x + C) = sadd.sat(x, C)
    if C >s 0 and either C1 == (MAX - C) or C1 == (MAX - (C + 1))
  for $P in <s <=s:
    {(MAX -[nsw] x) $P y} ?[commuted] MAX : (x + y) = sadd.sat(x, y)`);

export const SATURATION_BY_OVERFLOW = rules(`
  overflow(t@(uadd.with.overflow(x, y))) ? -1 : result(t) = uadd.sat(x, y)
  overflow(t@(usub.with.overflow(x, y))) ? 0 : result(t) = usub.sat(x, y)

  // The sign of an operand tells which end was passed. At zero there is no overflow.
  for $v in x y:
    overflow(t@(sadd.with.overflow[in order](x, y))) ? (($v <s C) ?[commuted] MIN : MAX) : result(t)
      = sadd.sat(x, y)    if C is zero or one
  overflow(t@(ssub.with.overflow(x, y))) ? ((x <s C) ?[commuted] MIN : MAX) : result(t)
    = ssub.sat(x, y)    if either C == 0 or C == -1
  overflow(t@(ssub.with.overflow(x, y))) ? ((y <s C) ?[commuted] MAX : MIN) : result(t)
    = ssub.sat(x, y)    if C is zero or one`);
