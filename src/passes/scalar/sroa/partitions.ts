/**
 * Where a slot is cut. Slices that cannot be split stay whole, together with any that they overlap.
 * The others are cut to fit, and only bytes that some slice touches are kept.
 *
 *   load float   [----]                    load float        [----]
 *   memcpy       [------------------]      gives the pieces  [----][------------]
 */
import { lengthOf, type Span } from './sizes';
import { byStart, type Slice } from './slices';

export interface Partition extends Span {
  /** The slices that start in it. */
  readonly slices: readonly Slice[];
  /** The slices that started in an earlier one, and go on into it. */
  readonly tails: readonly Slice[];
  /** How many slices start before it. LLVM names the piece by this. */
  readonly number: number;
}

export function partitionsOf(slices: readonly Slice[]): Partition[] {
  const partitions: Partition[] = [];
  let tails: Slice[] = [];
  let next = 0;
  let end = 0;
  while (next < slices.length || tails.length > 0) {
    const number = next;
    const first = slices.at(next);
    const begin = first && tails.length === 0 ? first.begin : end;
    if (!first) {
      end = tails.reduce((furthest, tail) => Math.max(furthest, tail.end), end);
    } else if (first.begin > begin && !first.isSplittable) {
      end = first.begin;
    } else {
      end = first.end;
      for (next++; next < slices.length && slices[next].begin < end; next++) {
        const slice = slices[next];
        if (first.isSplittable && !slice.isSplittable) {
          end = slice.begin;
          break;
        }
        if (slice.isSplittable === first.isSplittable) end = Math.max(end, slice.end);
      }
    }
    const own = slices.slice(number, next);
    partitions.push({ begin, end, slices: own, tails, number });
    tails = tails.concat(own).filter((slice) => slice.end > end);
  }
  return partitions;
}

/** In a slot of more bytes than this, only a load or store of the whole is ever split. */
const MAX_EXAMINED_SIZE = 1024;

/** An integer load or store is split only if no other slice reaches over one of its ends. */
export function keepOverlappingAccessesWhole(slices: Slice[], size: number): void {
  if (slices.every((slice) => lengthOf(slice) === size)) return;
  const isStraddled = new Uint8Array(size <= MAX_EXAMINED_SIZE ? size + 1 : 0);
  for (const { begin, end } of slices) isStraddled.fill(1, begin + 1, end);
  for (const slice of slices) {
    if (slice.user.opcode !== 'load' && slice.user.opcode !== 'store') continue;
    const isClear = isStraddled[slice.begin] === 0 && isStraddled[slice.end] === 0;
    if (!isClear && lengthOf(slice) !== size) slice.isSplittable = false;
  }
  slices.sort(byStart);
}
