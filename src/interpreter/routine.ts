import type { IRFunction } from '../core/ir/function';
import type { RuntimeValue } from './values';

/** A call of one of the program's definitions. */
interface Callback {
  readonly fn: IRFunction;
  readonly args: readonly RuntimeValue[];
}

/** Code of the interpreter's own that calls the program. See `callbacks.ts`. */
export type Routine<Result = RuntimeValue | undefined | void> = Generator<
  Callback,
  Result,
  RuntimeValue | undefined
>;

export function isRoutine(value: unknown): value is Routine {
  return typeof value === 'object' && value !== null && 'next' in value;
}
