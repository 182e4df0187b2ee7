/** `phi` and `freeze`. */
import type { Combines } from '../combine';
import { ONLY_TESTED_FOR_ZERO, REPEATED_CONDITION } from './conditions';
import { FREEZE } from './freeze';
import { INTEGER_FOR_POINTER, ONE_POINTER } from './pointers';
import { DEPENDENT_COUNTER, EQUAL_PHIS, ORDER_ENTRIES } from './same-block';
import { SINK_EXTENSIONS, SINK_OPERATION } from './sink';
import { SLICE_WIDE_PHI } from './slices';
import { DEAD_RECURRENCE, DEAD_WEB, WEB_OF_ONE_VALUE } from './webs';

export const PHIS: Combines = [
  SINK_EXTENSIONS,
  SINK_OPERATION,
  ONE_POINTER,
  DEAD_WEB,
  INTEGER_FOR_POINTER,
  DEAD_RECURRENCE,
  ONLY_TESTED_FOR_ZERO,
  WEB_OF_ONE_VALUE,
  ORDER_ENTRIES,
  EQUAL_PHIS,
  SLICE_WIDE_PHI,
  REPEATED_CONDITION,
  DEPENDENT_COUNTER,
  FREEZE,
];
