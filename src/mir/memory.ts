/** Memory operands: what follows `::`, such as `(load (s16) from %ir.p + 2, align 1, addrspace 3)`. */
import { alignmentAt } from '../core/numeric/integer';
import type { LowLevelType } from './types';

export interface MemoryAccess {
  /** The words before the type, such as `volatile load` or `load store seq_cst`. */
  readonly kind: string;
  /** Of the bits in memory, which a register may extend. Absent for `unknown-size`. */
  readonly type: LowLevelType | undefined;
  /** What the address is known to point into, such as `%ir.p` or `%stack.0`. */
  readonly base: string | undefined;
  readonly offset: number;
  /** Of the address without its offset, in bytes. */
  readonly baseAlign: number;
  /** Such as `!tbaa !3`. */
  readonly metadata: readonly string[];
  readonly addressSpace: number;
}

export function bytesOf({ bits }: LowLevelType): number {
  return Math.ceil(bits / 8);
}

export function alignmentOf({ baseAlign, offset }: MemoryAccess): number {
  return alignmentAt(baseAlign, offset);
}

export function isAtomic({ kind }: MemoryAccess): boolean {
  return /\b(unordered|monotonic|acquire|release|acq_rel|seq_cst)\b/.test(kind);
}

export function isVolatile({ kind }: MemoryAccess): boolean {
  return /\bvolatile\b/.test(kind);
}

/** Whether it must happen even if nothing reads its result. */
export function isObservable({ kind }: MemoryAccess): boolean {
  return /\b(volatile|store|monotonic|acquire|seq_cst)\b/.test(kind);
}

/** An access of `type`, `offset` bytes further on. The range of the whole says nothing of it. */
export function partOf(access: MemoryAccess, offset: number, type: LowLevelType): MemoryAccess {
  return {
    ...access,
    type,
    offset: access.offset + offset,
    baseAlign: access.base ? access.baseAlign : alignmentAt(access.baseAlign, offset),
    metadata: access.metadata.filter((text) => !text.startsWith('!range')),
  };
}

/** What goes without saying is left out, as in `llc`. */
export function accessText(access: MemoryAccess): string {
  const { kind, type, base, offset, baseAlign, metadata, addressSpace } = access;
  const align = alignmentOf(access);
  const preposition = !/\bstore\b/.test(kind) ? 'from' : /\bload\b/.test(kind) ? 'on' : 'into';
  const distance = offset === 0 ? '' : ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`;
  const place = base || distance ? ` ${preposition} ${base ?? 'unknown-address'}${distance}` : '';
  const parts = [
    `${kind} ${type ? `(${type.text})` : 'unknown-size'}${place}`,
    ...(type && bytesOf(type) === align ? [] : [`align ${align}`]),
    ...(baseAlign === align ? [] : [`basealign ${baseAlign}`]),
    ...metadata,
    ...(addressSpace === 0 ? [] : [`addrspace ${addressSpace}`]),
  ];
  return `(${parts.join(', ')})`;
}
