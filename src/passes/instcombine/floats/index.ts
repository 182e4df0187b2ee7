/**
 * Floats. Few identities of the real numbers survive rounding, NaNs, infinities and -0.0, so many
 * rules here ask for fast-math flags, which promise those cases away.
 */
import type { Combines } from '../combine';
import { FLOAT_ARITHMETIC } from './arithmetic';
import { SIGN_BIT_COPIED } from './bits';
import { FLOAT_CASTS } from './casts';
import { FLOAT_COMPARISONS } from './comparisons';
import { DEMANDED_CLASSES } from './demanded-classes';
import { FLOAT_INTRINSICS } from './intrinsics';
import { MATH_LIBRARY } from './library';

/** The lists for logic and for selects name what those operators do with floats. */
export const FLOATS: Combines = [
  FLOAT_ARITHMETIC,
  FLOAT_COMPARISONS,
  FLOAT_CASTS,
  SIGN_BIT_COPIED,
  FLOAT_INTRINSICS,
  MATH_LIBRARY,
  DEMANDED_CLASSES,
];
