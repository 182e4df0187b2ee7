/** `icmp`. */
import type { Combines } from '../combine';

export const COMPARISONS: Combines = [];
