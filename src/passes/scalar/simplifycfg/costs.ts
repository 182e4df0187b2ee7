/** What the target offers. */
import type { IRFunction } from '../../../core/ir/function';
import type { Module } from '../../../core/ir/module';
import { why } from '../../reason';
import type { Context } from './options';

export function reportConditionalFaulting(fn: IRFunction, cx: Context): void {
  const features = fn.attributes.fn.string('target-features')?.split(',') ?? [];
  if (!cx.options.conditionalFaulting || !features.includes('+cf')) return;
  cx.note(
    why`irlab does not model hoist-loads-stores-with-cond-faulting:
      opt may turn conditional loads and stores of ${fn} into masked ones`,
  );
}

/** Whether an integer of this many bits fits in one of the machine's registers. */
export function fitsRegister({ layout }: Module, bits: number | bigint): boolean {
  return layout.nativeWidths.some((width) => bits <= width);
}
