import type { CallLike } from '../../core/ir/instruction';
import type { Machine } from '../machine';
import type { Routine } from '../routine';
import type { RuntimeValue } from '../values';

/** A function that the interpreter provides: an intrinsic, or a part of the C library. */
export type Builtin = (
  machine: Machine,
  args: readonly RuntimeValue[],
  call: CallLike,
) => RuntimeValue | Routine | undefined | void;
