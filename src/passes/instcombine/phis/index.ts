/** `phi` and `freeze`. */
import type { Combines } from '../combine';

export const PHIS: Combines = [];
