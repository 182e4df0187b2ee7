/** Casts of integers and pointers, and pairs of casts of any kind. */
import { type Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';
import { inferFlags } from '../shared/infer-flags';
import { EXTEND_COMPARISON } from './comparisons';
import {
  LEAVE_TO_TRUNCATION,
  EXTEND_BY_SIGN,
  ZERO_EXTEND,
  SIGN_EXTEND,
  MARK_NOT_NEGATIVE,
} from './extend';
import { CAST_INTO_CHOICE } from './into-choices';
import { CAST_BEFORE_SHUFFLE, TRUNCATE_LANES } from './lanes';
import { JOIN_CASTS } from './pairs';
import { POINTER_SIZED, OFFSET_FROM_POINTER, ADDRESS_AS_INTEGER } from './pointers';
import { NARROW_FUNNEL_SHIFT } from './rotate';
import { TRUNCATE_TO_BOOLEAN, TRUNCATE_EARLIER, TRUNCATE_LATE } from './truncate';
import { RESIZE_VSCALE } from './vscale';
import { NARROW_TREE, WIDEN_TREE } from './whole-trees';

export const CASTS: Combines = [
  LEAVE_TO_TRUNCATION,
  POINTER_SIZED,
  OFFSET_FROM_POINTER,
  ADDRESS_AS_INTEGER,
  JOIN_CASTS,
  CAST_INTO_CHOICE,
  CAST_BEFORE_SHUFFLE,
  EXTEND_BY_SIGN,
  NARROW_TREE,
  WIDEN_TREE,
  demandedBits(['trunc']),
  TRUNCATE_TO_BOOLEAN,
  TRUNCATE_EARLIER,
  NARROW_FUNNEL_SHIFT,
  TRUNCATE_LANES,
  TRUNCATE_LATE,
  ZERO_EXTEND,
  SIGN_EXTEND,
  EXTEND_COMPARISON,
  RESIZE_VSCALE,
  inferFlags(['trunc']),
  MARK_NOT_NEGATIVE,
];
