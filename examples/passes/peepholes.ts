// Rules: a pass of five lines
//
// Each rule is proved as you type it. Take away a condition or a
// flag, and the list below shows a counterexample.
import { rules } from 'irlab/pass';

export default rules(
  'my-rules',
  `
  x * C = x << log2(C)      if C is a power of two
  x %u C = x & (C - 1)      if C is a power of two
  (x + C) + D = x + (C + D)
  (x <<[nuw] y) >>u y = x
  {~x} & {~y} = ~(x | y)
  `,
);
