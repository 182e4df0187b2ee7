/** What `allockind` says about a call of an allocator. */
import { ALLOCATION_KINDS } from '../ir/attribute-table';
import type { CallLike } from '../ir/instruction';

const bitOf = (word: string): bigint => 1n << BigInt(ALLOCATION_KINDS.indexOf(word));

export const AllocationKind = {
  alloc: bitOf('alloc'),
  realloc: bitOf('realloc'),
  free: bitOf('free'),
  uninitialized: bitOf('uninitialized'),
  zeroed: bitOf('zeroed'),
};

/** A mask of {@link AllocationKind}, which is empty for a call of anything else. */
export function allocationKindOf(call: CallLike): bigint {
  const own = call.details.attributes.fn.number('allockind');
  return own ?? call.calledFunction?.attributes.fn.number('allockind') ?? 0n;
}
