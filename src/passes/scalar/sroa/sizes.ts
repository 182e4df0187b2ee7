/** Sizes as plain numbers. Only slots whose size fits in one are split. */
import { allocationSize, sizeInBits, storeSize } from '../../../core/ir/type-layout';
import type { Type } from '../../../core/ir/types';
import type { DataLayout } from '../../../core/target/data-layout';

/** From `begin` up to but not including `end`, in bytes from the start of a slot. */
export interface Span {
  readonly begin: number;
  readonly end: number;
}

export function lengthOf({ begin, end }: Span): number {
  return end - begin;
}

export function isSameSpan(a: Span, b: Span): boolean {
  return a.begin === b.begin && a.end === b.end;
}

export function overlapOf(a: Span, b: Span): Span {
  return { begin: Math.max(a.begin, b.begin), end: Math.min(a.end, b.end) };
}

export function bitsIn(layout: DataLayout, type: Type): number {
  return Number(sizeInBits(layout, type));
}

export function bytesStored(layout: DataLayout, type: Type): number {
  return Number(storeSize(layout, type));
}

export function bytesAllocated(layout: DataLayout, type: Type): number {
  return Number(allocationSize(layout, type));
}

/** False for a type such as `i1`, which leaves bits of its last byte unused. */
export function fillsItsBytes(layout: DataLayout, type: Type): boolean {
  return bitsIn(layout, type) % 8 === 0;
}
