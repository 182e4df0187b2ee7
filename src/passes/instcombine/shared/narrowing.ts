/** An operation on extended operands can be done before extending, if it does not overflow there. */
import { rules, type Combines } from '../combine';

/** A constant goes on the right of a sum or a product, and stays only on the left of a difference. */
export function narrowExtendedOperands(operator: '+' | '-' | '*'): Combines {
  return rules(`
    for $op in ${operator}:
      for ($ext $flag) in (zext nuw) (sext nsw):
        a@$ext(x) $op b@$ext(y) = $ext(x $op[$flag] y)
          if either a or b has one use and x $op y is $flag
        ${operator === '-' ? CONSTANT_FIRST : CONSTANT_LAST}
  `);
}

const CONSTANT_FIRST = `
        K $op {$ext(x)} = $ext(trunc(K to x) $op[$flag] x)
          if trunc(K to x) is $flag and trunc(K to x) $op x is $flag`;

const CONSTANT_LAST = `
        {$ext(x)} $op K = $ext(x $op[$flag] trunc(K to x))
          if trunc(K to x) is $flag and x $op trunc(K to x) is $flag`;
