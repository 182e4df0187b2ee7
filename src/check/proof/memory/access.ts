/** Reads and writes through a pointer, with all that can make them undefined. */
import { Access } from '../../../core/ir/memory-effects';
import type { Execution } from '../execution/execution';
import { isAligned } from '../terms/compare';
import { and, not } from '../terms/logic';
import { assuming } from '../terms/rewrite';
import { constant, FALSE, TRUE, type Term } from '../terms/term';
import { requireRoom } from './bounds';
import { bytesOf, chooseBytes, type Bytes } from './bytes';
import { storePointers } from './escapes';
import { afterWrite, read, type History, type Span, type Write } from './history';
import type { Pointer } from './memory';
import { requireInitialized, requirePermission } from './permissions';
import type { Alternative, Origin } from './provenance';
import type { Region } from './regions';
import type { Tags } from './tags';
import { lowZeros } from '../terms/sums';

/** The origins that the pointer can have where control is, and its address with each. */
export function targetsOf(
  cx: Execution,
  { provenance, address }: Pointer,
): (Alternative & { address: Term })[] {
  const all = cx.memory.origins.alternatives(provenance);
  if (all.length === 1) return [{ ...all[0], address }];
  const possible = all.filter(({ when }) => and(cx.state.reached, when) !== FALSE);
  return possible.map(({ when, origin }) => {
    const isKnown = origin.foreign === undefined;
    return {
      when: possible.length === 1 ? TRUE : when,
      origin,
      address: isKnown ? assuming(when, [address])[0] : address,
    };
  });
}

export function checkAccess(
  cx: Execution,
  pointer: Pointer,
  size: Term,
  align: number,
  isWrite: boolean,
  tags: Tags,
): void {
  cx.undefinedIf(not(isAligned(pointer.address, align)));
  requireRoom(cx, pointer, size, isWrite);
  for (const { when, origin, address } of targetsOf(cx, pointer)) {
    requirePermission(cx, origin, isWrite ? Access.write : Access.read, when);
    const touch = { when: and(cx.state.reached, when), origin, address, size, isWrite };
    for (const loan of origin.loans) {
      if (!isWrite) requireInitialized(cx, loan, when, touch);
      else if (loan.tracksWrites) loan.writes.push(touch);
    }
    cx.memory.conflicts.note(touch, tags);
  }
}

export function poisonBytes(size: number): Bytes {
  return bytesOf(constant(0, 8 * size), TRUE);
}

/** Reads through the pointer in memory as it is now, whenever it is called. */
export function readerOf(
  cx: Execution,
  pointer: Pointer,
): (span: (address: Term) => Span) => Bytes {
  const historyOf = (region: Region): History | undefined =>
    cx.memory.fixed.get(region) ?? cx.state.contentsOf(region)?.history;
  const sources = targetsOf(cx, pointer).flatMap(({ when, origin, address }) => [
    ...cx.memory.othersReached(origin).map((other) => {
      return { when: and(when, other.when), history: historyOf(other.region), address };
    }),
    { when, history: historyOf(origin.region), address },
  ]);
  return (spanAt) => {
    const all = sources.map(({ history, address }) => {
      const span = spanAt(address);
      return history ? read(history, span) : poisonBytes(span.size);
    });
    if (all.length === 0) return poisonBytes(spanAt(pointer.address).size);
    return all.reduceRight((rest, bytes, at) => chooseBytes(sources[at].when, bytes, rest));
  };
}

export function readBytes(cx: Execution, pointer: Pointer, size: number, align: number): Bytes {
  return readerOf(cx, pointer)((address) => ({ address, size, align, space: pointer.space }));
}

/** The regions whose bytes a write through a pointer of this origin may change. */
export function regionsWritten(cx: Execution, origin: Origin): Region[] {
  const regions = [origin.region, ...cx.memory.othersReached(origin).map(({ region }) => region)];
  return regions.filter(({ kind }) => kind !== 'fixed');
}

export function addWrite(cx: Execution, origin: Origin, write: Write): void {
  if (origin.region.kind === 'outside') cx.memory.outsideSpaces.add(write.space);
  const { grains } = cx.memory;
  for (const region of regionsWritten(cx, origin)) {
    grains.set(
      region.id,
      Math.min(grains.get(region.id) ?? Infinity, write.align, 2 ** lowZeros(write.size)),
    );
    const contents = cx.state.contentsOf(region);
    if (contents) cx.state.update(region, { history: afterWrite(contents.history, write) });
  }
}

/** `pointers` are the origins of the pointers that may be among the bytes. */
export function writeBytes(
  cx: Execution,
  pointer: Pointer,
  { size, align, contentAt }: Pick<Write, 'size' | 'align' | 'contentAt'>,
  pointers: readonly Origin[],
): void {
  for (const { when, origin, address } of targetsOf(cx, pointer)) {
    addWrite(cx, origin, { when, address, size, align, space: pointer.space, contentAt });
    storePointers(cx, pointers, origin.region);
  }
}
