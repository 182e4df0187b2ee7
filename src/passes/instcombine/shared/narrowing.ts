/** An operation on extended operands can be done before extending, if it does not overflow there. */
import { rules } from '../combine';

export const NARROW_EXTENDED_OPERANDS = rules(`
  for ($ext $flag) in (zext nuw) (sext nsw):
    for $op in + - *:
      a@$ext(x) $op b@$ext(y) = $ext(x $op[$flag] y)
        if either a or b has one use and x $op y is $flag
    for $op in + *:
      {$ext(x)} $op K = $ext(x $op[$flag] trunc(K to x))
        if trunc(K to x) is $flag and x $op trunc(K to x) is $flag
    K - {$ext(x)} = $ext(trunc(K to x) -[$flag] x)
      if trunc(K to x) is $flag and trunc(K to x) - x is $flag
`);
