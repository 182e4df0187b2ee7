/** What the target offers, and what does not count as code. */
import type { IRFunction } from '../../core/ir/function';
import { intrinsicOf, type Instruction } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { why } from '../reason';
import type { Context } from './options';

export function reportConditionalFaulting(fn: IRFunction, cx: Context): void {
  const features = fn.attributes.fn.string('target-features')?.split(',') ?? [];
  if (!cx.options.conditionalFaulting || !features.includes('+cf')) return;
  cx.note(
    why`irlab does not model hoist-loads-stores-with-cond-faulting: opt may turn conditional loads and stores of ${fn} into masked ones`,
  );
}

/** Whether an integer of this many bits fits in one of the machine's registers. */
export function fitsRegister({ layout }: Module, bits: number | bigint): boolean {
  return layout.nativeWidths.some((width) => bits <= width);
}

/** A marker for sample profiling, which must not change what is optimized. */
export function isProbe(inst: Instruction): boolean {
  return intrinsicOf(inst) === 'llvm.pseudoprobe';
}
