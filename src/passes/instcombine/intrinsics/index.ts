/** Intrinsics on integers. */
import { rules, type Combines } from '../combine';
import { reversals } from '../logic/reversals';
import { ofSwappedPair } from '../shared/over-selects';
import { ABSOLUTE_VALUE } from './absolute';
import { COUNTING } from './counting';
import { DISTRIBUTE_EXTREMA, EXTREMA } from './extrema';
import { CONSTANT_LAST, COMMUTING } from './operands';
import { ONE_FIELD, SATURATING, WITH_OVERFLOW } from './overflow';
import { FUNNEL_SHIFTS, REVERSALS } from './permutations';

export const INTRINSICS: Combines = [
  ofSwappedPair(COMMUTING),
  CONSTANT_LAST,
  DISTRIBUTE_EXTREMA,
  EXTREMA,
  ABSOLUTE_VALUE,
  COUNTING,
  REVERSALS,
  FUNNEL_SHIFTS,
  reversals(['bswap', 'fshl', 'fshr']),
  WITH_OVERFLOW,
  ONE_FIELD,
  SATURATING,
  rules('scmp(x -[nsw] y, 0) = scmp(x, y)'),
];
