import type { LowLevelType } from '../../../src/mir/types';

/** The bits of `open` may be anything. In `value` they are junk, so that relying on them shows. */
export interface Bits {
  readonly value: bigint;
  readonly open: bigint;
}

export const ones = (width: number) => (1n << BigInt(width)) - 1n;
const junk = (width: number) =>
  BigInt(`0x${'9e3779b9'.repeat(Math.ceil(width / 32))}`) & ones(width);
export const anything = (width: number): Bits => ({ value: junk(width), open: ones(width) });
export const exactly = (value: bigint): Bits => ({ value, open: 0n });

export function slice({ value, open }: Bits, offset: number, width: number): Bits {
  const cut = (bits: bigint) => (bits >> BigInt(offset)) & ones(width);
  return { value: cut(value), open: cut(open) };
}

export function joined(parts: readonly Bits[], width: number): Bits {
  const join = (key: keyof Bits) =>
    parts.reduceRight((high, part) => (high << BigInt(width)) | part[key], 0n);
  return { value: join('value'), open: join('open') };
}

export function lanesOf(vector: Bits, { lanes, element: { bits } }: LowLevelType) {
  return Array.from({ length: lanes }, (_, lane) => slice(vector, lane * bits, bits));
}
