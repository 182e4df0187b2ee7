/** Logic whose operands are sums and products, or the bits of a float. */
import { rules } from '../combine';

/** Adding or subtracting a lone bit flips it. */
export const MASK_OF_SUM = rules(`
  {x + y} & y = ~x & y        if y is a power of two or zero
  {x - y} & y = ~x & y        if y is a power of two or zero
`);

export const DISJOINT_SUM = rules(`
  {x * y} |[disjoint] x = x * (y + 1)
`);

export const OVERFLOW_TESTS = rules(`
  // A product is nonzero or overflows exactly if neither factor is zero.
  o@overflow(t) | n@(r@result(t@umul.with.overflow(x, y)) != 0) = (x != 0) & (y != 0)
    if either o or n has one use
`);
