/** How much of an earlier write a later one overwrites. */
import { wholeObject, type MemoryLocation } from '../../../core/analysis/alias/location';
import { isIdentifiedObject } from '../../../core/analysis/alias/objects';
import { sizeOfWhole } from '../../../core/analysis/object-extent';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { calledLibraryFunction } from '../../../core/facts/library';
import { integerValue } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import {
  intrinsicOf,
  isCallLike,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import { isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import { sizeInBits } from '../../../core/ir/type-layout';
import { haveSameShape } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { State } from './state';
import type { Killer, Write } from './writes';

/** From `begin` up to but not including `end`, in bytes from the start of the earlier write. */
export interface Span {
  readonly begin: bigint;
  readonly end: bigint;
}

export type Coverage =
  | { readonly kind: 'whole' | 'none' | 'unknown' }
  | { readonly kind: 'part'; readonly span: Span };

const WHOLE: Coverage = { kind: 'whole' };
const NO_BYTE: Coverage = { kind: 'none' };
const UNKNOWN: Coverage = { kind: 'unknown' };

export function exactSize({ size, isUpperBound }: MemoryLocation): bigint | undefined {
  return typeof size === 'bigint' && !isUpperBound ? size : undefined;
}

/** A checked call either writes all its bytes or ends the program. */
function killedSize({ inst, location }: Write): bigint | undefined {
  const name = isCallLike(inst) ? calledLibraryFunction(inst) : undefined;
  const isChecked = name === '__memset_chk' || name === '__memcpy_chk';
  return isChecked ? integerValue(inst.operand(2)) : exactSize(location);
}

export function coverageOf(later: Write, earlier: Write, state: State): Coverage {
  if (!state.isComparable(earlier, later.inst)) return UNKNOWN;
  const [laterSize, size] = [killedSize(later), exactSize(earlier.location)];
  const isOneObject = later.object === earlier.object;
  if (isOneObject && laterSize !== undefined && laterSize === sizeOfObject(later.object, state.fn))
    return WHOLE;
  if (laterSize === undefined || size === undefined) {
    const isSame =
      haveSameExtent(later.inst, earlier.inst) &&
      state.aliases.overlap(later.location, earlier.location) === 'must';
    return isSame ? WHOLE : UNKNOWN;
  }
  const { kind, offset } = state.aliases.alias(later.location, earlier.location);
  const within = kind === 'must' ? 0n : offset;
  if (within !== undefined && within >= 0n && within + size <= laterSize) return WHOLE;
  if (!isOneObject) return kind === 'no' ? NO_BYTE : UNKNOWN;

  const [from, to] = [earlier, later].map(({ location }) =>
    baseAndOffset(state.fn.module.layout, location.pointer),
  );
  if (from.base !== to.base) return UNKNOWN;
  const begin = to.offset - from.offset;
  const end = begin + laterSize;
  if (begin <= 0n && end >= size) return WHOLE;
  return begin < size && end > 0n ? { kind: 'part', span: { begin, end } } : NO_BYTE;
}

function sizeOfObject(object: Value, fn: IRFunction): bigint | undefined {
  return isIdentifiedObject(object)
    ? sizeOfWhole(object, { fn, choice: 'exact', nullIsUnknown: true })
    : undefined;
}

/** Whether the two write equally many bytes, or the same lanes, though nobody knows which. */
function haveSameExtent(a: Instruction, b: Instruction): boolean {
  if (isMemoryIntrinsic(a) && isMemoryIntrinsic(b)) return a.operand(2) === b.operand(2);
  const isMasked = (inst: Instruction): inst is CallLike =>
    ['llvm.masked.store', 'llvm.vp.store'].includes(intrinsicOf(inst) ?? '');
  if (!isMasked(a) || !isMasked(b)) return false;
  const [x, y] = [a, b].map((inst) => inst.operand(0).type);

  const { layout } = a.fn.module;
  const areLanesAlike = haveSameShape(x, y) && sizeInBits(layout, x) === sizeInBits(layout, y);
  return (
    areLanesAlike &&
    a.intrinsic === b.intrinsic &&
    a.args.every((arg, at) => at < 2 || arg === b.operand(at))
  );
}

/** Whether the bytes that `earlier` wrote are gone after a `free`, or the end of a lifetime. */
export function isEndedBy(ending: Killer, earlier: Write, state: State): boolean {
  if (ending.object !== earlier.object) return false;
  if (ending.role === 'ends') return coverageOf(ending, earlier, state) === WHOLE;
  return state.aliases.overlap(ending.location, wholeObject(earlier.object)) === 'must';
}
