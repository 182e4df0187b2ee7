/**
 * Library code that calls back into the program, as `qsort` does. It is written as a generator that
 * yields each call and is resumed with its result. The calls run in the machine's own loop, so they
 * can be stepped through, and nest as deeply as any others.
 */
import { cachedAnalysis } from '../core/analysis/manager';
import type { Frame } from './frame';
import type { Machine } from './machine';
import { argumentBinder, argumentGuard } from './parameters';
import type { Routine } from './routine';
import type { RuntimeValue } from './values';

const entryOf = cachedAnalysis('function', (fn) => {
  return { guard: argumentGuard(fn), bind: argumentBinder(fn, undefined) };
});

/** Starts a call that no instruction makes. */
export function enter(machine: Machine, frame: Frame, args: readonly RuntimeValue[]): void {
  machine.push(frame);
  const { guard, bind } = entryOf(frame.code.fn);
  bind(machine, frame, guard(machine, args.slice()));
}

/** Runs a routine up to its next call, made from `caller`. `finish` is given its result. */
export function drive(
  machine: Machine,
  caller: Frame | undefined,
  routine: Routine,
  finish: (result: RuntimeValue | undefined) => void,
): void {
  const proceed = (result: RuntimeValue | undefined): void => {
    const next = routine.next(result);
    if (next.done) return finish(next.value ?? undefined);
    const frame = machine.newFrame(next.value.fn, caller, undefined);
    frame.resume = (_machine, _caller, value) => proceed(value);
    enter(machine, frame, next.value.args);
  };
  proceed(undefined);
}
