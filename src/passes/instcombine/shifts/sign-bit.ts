/** The longest shift to the right leaves only the sign, which often answers a plainer question. */
import { rules } from '../combine';

export const SIGN_OF_RESULT = rules(`
  for ($shr $ext) in (>>u zext) (>>s sext):
    (x /s C) $shr S = $ext(x <=s -C)    if S is the longest shift and C >s 0
    (x /s C) $shr S = $ext(x >=s -C)    if S is the longest shift and C <s 0 and C != MIN
    for $s in u s:
      {$scmp(x, y)} $shr S = $ext(x <$s y)    if S is the longest shift
`);

export const SIGN_TESTS = rules(`
  {~x} >>u S = zext(x >s -1)    if S is the longest shift
  for ($shr $ext) in (>>u zext) (>>s sext):
    {x | -x} $shr C = $ext(x != 0)          if C is the longest shift
    {x -[nsw] y} $shr C = $ext(x <s y)      if C is the longest shift
    {(x + -1) & ~x} $shr C = $ext(x == 0)   if C is the longest shift
  {x %s 2} >>u C = (x >>u C) & x    if C is the longest shift
`);
