/** Which widths of integers a computation may be moved to. */
import type { DataLayout } from '../../../core/target/data-layout';

/** Every target does well on these, even if its layout does not list them. */
export function isCommonWidth(width: number): boolean {
  return width === 8 || width === 16 || width === 32;
}

/** Never from a width that the target has to one that it lacks, and never wider among those. */
export function mayChangeWidth({ nativeWidths }: DataLayout, from: number, to: number): boolean {
  const isNative = (width: number): boolean => width === 1 || nativeWidths.includes(width);
  if (isNative(to) || (to < from && isCommonWidth(to))) return true;
  return !isNative(from) && !isCommonWidth(from) && to <= from;
}
