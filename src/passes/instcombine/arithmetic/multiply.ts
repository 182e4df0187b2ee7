/** Multiplication. */
import { rules } from '../combine';

export const MULTIPLY_BY_CONSTANT = rules(`
  x * -1 = 0 -[nsw?] x
  (x << K1) * K2 = x *[nuw?, nsw? if (K2 << K1) != MIN] (K2 << K1)
  x * K = x <<[nuw?, nsw? if K != MIN] log2(K)    if K is a power of two
  {x + K1} * K2 = (x *[nuw?] K2) +[nuw?] (K1 * K2)
`);
