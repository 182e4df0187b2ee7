/** The pointers that an unknown callee is given, and which bytes it can see. */
import { addressSpaceOf, scalarType, type Type } from '../../../core/ir/types';
import type { Buffer, Execution } from '../execution/execution';
import { Capture, type Promises } from '../execution/promises';
import { regionsWritten, targetsOf } from '../memory/access';
import { plainPointer } from '../memory/addresses';
import { escape, escapeOrigins, inspect } from '../memory/escapes';
import type { Pointer } from '../memory/memory';
import type { Alternative } from '../memory/provenance';
import { isLocal, isShared, type Region } from '../memory/regions';
import { below, equals } from '../terms/compare';
import { and, anyOf, not, or } from '../terms/logic';
import { plus, subtract } from '../terms/sums';
import { constant, FALSE, TRUE, type Term } from '../terms/term';
import type { Lanes } from '../values/lanes';
import type { Deeds, Use } from './deeds';
import type { Loan } from '../execution/frames';

export interface Arguments {
  readonly values: readonly Lanes[];
  readonly types: readonly Type[];
  /** The sizes of the `byval` ones, by position. */
  readonly copied: ReadonlyMap<number, Term>;
  /** What a `tail` call must not touch. */
  readonly hidden: readonly Region[];
}

export interface Lent {
  readonly index: number;
  /** Its position among all the lanes of the arguments. */
  readonly lane: number;
  readonly pointer: Pointer;
  readonly targets: readonly Alternative[];
  readonly use: Use;
  readonly captured: number;
  readonly copied: Term | undefined;
  /** The offsets that the callee writes before it reads them. */
  readonly initialized: readonly [bigint, bigint][];
  /** Whether nothing else that the callee does can meet what it does through this pointer. */
  isPrivate: boolean;
}

export function lend(cx: Execution, deeds: Deeds, promises: Promises, args: Arguments): Lent[] {
  const lanes = args.values.flatMap((value, index) => value.map((given) => ({ given, index })));
  return lanes.flatMap(({ given, index }, lane) => {
    if (!given.provenance) return [];
    if (scalarType(args.types[index]).kind !== 'pointer') {
      escape(cx, given.provenance, 'as a pointer');
      return [];
    }
    const pointer = plainPointer(cx, given, addressSpaceOf(args.types[index]));
    const isNull = cx.isNullValid(pointer.space) ? FALSE : equals(pointer.address, 0);
    const targets = targetsOf(cx, pointer).map(({ when, origin }) => ({
      origin,
      when: origin.foreign ? and(when, not(isNull)) : when,
    }));
    const copied = args.copied.get(index);
    const use = copied
      ? { reads: TRUE, writes: FALSE }
      : deeds.useOfArgument(index, lane, targets, args.hidden);
    const captured = copied ? 0 : deeds.captures(index, lane, targets);
    const origins = targets.map(({ origin }) => origin);
    if (captured & Capture.provenance) escapeOrigins(cx, origins, false);
    if (!copied) inspect(cx, pointer.provenance, 0, true);
    // The callee may keep the pointers that it finds in the object.
    if (use.reads !== FALSE)
      escapeOrigins(
        cx,
        origins.flatMap(({ region }) => [...(cx.memory.held.get(region) ?? [])]),
        true,
      );
    const initialized = copied ? [] : promises.initialized(index);
    return { index, lane, pointer, targets, use, captured, copied, initialized, isPrivate: false };
  });
}

export function isPrivate(
  cx: Execution,
  one: Lent,
  all: readonly Lent[],
  other: Use,
  errno: Use,
): boolean {
  if (one.copied) return true;
  if (one.captured !== 0 || one.targets.length !== 1) return false;
  const meets = ({ reads, writes }: Use): boolean =>
    writes !== FALSE || (reads !== FALSE && one.use.writes !== FALSE);
  const regions = regionsWritten(cx, one.targets[0].origin);
  if ((meets(other) || meets(errno)) && regions.some(isShared)) return false;
  if (meets(other) && regions.some((region) => cx.state.contentsOf(region)?.hasEscaped))
    return false;
  const mayOverlap = (region: Region): boolean =>
    regions.some(
      (own) => own === region || (isShared(own) && isShared(region) && own.kind !== region.kind),
    );
  return all.every((peer) => {
    if (peer === one || peer.copied || !meets(peer.use)) return true;
    return !peer.targets.some(({ origin }) => regionsWritten(cx, origin).some(mayOverlap));
  });
}

export function diesOnUnwind({ targets }: Lent): boolean {
  const isDead = ({ frame, index }: Loan): boolean =>
    ['dead_on_unwind', 'dead_on_return'].some((name) => frame.promises.on(index, name));
  return targets.every(({ origin }) => origin.region.kind === 'stack' || origin.loans.some(isDead));
}

export function isInitialized({ initialized }: Lent, offset: Term): Term {
  return anyOf(
    initialized.map(([low, high]) => below(plus(offset, -low), constant(high - low, offset.width))),
  );
}

/** Where it may both read and write, all the bytes become unknown, so a write counts as seeing them. */
function seenBy({ reads, writes }: Use): Term {
  return reads === FALSE ? FALSE : or(reads, writes);
}

/** If the call unwinds, the bytes that it was to initialize may still be the old ones. */
function isSeenThrough(one: Lent, offset: Term, mayUnwind: boolean): Term {
  if (one.copied) return below(offset, one.copied);
  return and(seenBy(one.use), mayUnwind ? TRUE : not(isInitialized(one, offset)));
}

export function bufferOf(one: Lent, mayUnwind: boolean): Buffer {
  const { pointer, targets, copied, use } = one;
  const isSeen = (offset: Term): Term => isSeenThrough(one, offset, mayUnwind);
  return { pointer, origin: targets[0].origin, copied, isSeen, isWritten: use.writes };
}

/** When the callee may read a byte of a region. A private local, and a copy, are left to their buffers. */
export function visibility(
  cx: Execution,
  lent: readonly Lent[],
  other: Use,
  errno: Use,
  mayUnwind: (one: Lent) => boolean,
): (region: Region, address: Term) => Term {
  const { escaped } = cx.memory;
  const open = lent.filter(
    (one) => !one.copied && !(one.isPrivate && isLocal(one.targets[0].origin.region)),
  );
  return (region, address) => {
    const through = open.flatMap((one) =>
      one.targets.flatMap(({ when, origin }) => {
        const isAny =
          origin.region.kind === 'outside' &&
          (isShared(region) || origin.foreign?.reaches.includes(region));
        if (origin.region !== region && !isAny) return [];
        const start = one.pointer.address;
        return and(
          when,
          start.width === address.width
            ? isSeenThrough(one, subtract(address, start), mayUnwind(one))
            : seenBy(one.use),
        );
      }),
    );
    const isOpen = isShared(region) || escaped.includes(region);
    return or(
      anyOf(through),
      isOpen ? seenBy(other) : FALSE,
      isShared(region) ? seenBy(errno) : FALSE,
    );
  };
}
