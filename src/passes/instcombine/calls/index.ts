/** Calls, and the functions of the C library. */
import type { Combines } from '../combine';
import { ASSUMPTIONS, GUARD } from './assumptions';
import {
  ALLOCATION_RESULT,
  NO_UNWIND,
  NON_NULL_ARGUMENTS,
  NOT_CONVERGENT,
  RETURNED_ARGUMENT,
  UNUSED_ALLOCATION,
} from './attributes';
import { IDLE_BUNDLES, IMPOSSIBLE_CALL, MISMATCHED_CALLEE } from './callees';
import { LIBRARY_CALLS } from './library';
import { SIGNED_POINTERS } from './signed-pointers';
import { STATEPOINT } from './statepoints';
import { TRAMPOLINE } from './trampolines';

export const CALLS: Combines = [
  NO_UNWIND,
  ASSUMPTIONS,
  GUARD,
  ALLOCATION_RESULT,
  NON_NULL_ARGUMENTS,
  MISMATCHED_CALLEE,
  IMPOSSIBLE_CALL,
  NOT_CONVERGENT,
  TRAMPOLINE,
  SIGNED_POINTERS,
  LIBRARY_CALLS,
  RETURNED_ARGUMENT,
  IDLE_BUNDLES,
  UNUSED_ALLOCATION,
  STATEPOINT,
];
