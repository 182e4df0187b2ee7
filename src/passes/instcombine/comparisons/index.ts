/** `icmp`. */
import type { Combines } from '../combine';
import { intoPhiBesideConstant, ofSwappedPair } from '../shared/over-selects';

export const COMPARISONS: Combines = [ofSwappedPair(['icmp']), intoPhiBesideConstant(['icmp'])];
