/** The intrinsics on integers. */
import type { Combines } from '../combine';

export const INTRINSICS: Combines = [];
