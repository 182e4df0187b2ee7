/** What a call that is not followed does to memory, and what of memory it can depend on. */
import { Access, accessAnywhere, accessTo, effectsOn } from '../../../core/ir/memory-effects';
import type { Execution } from '../execution/execution';
import { readerOf, regionsWritten, targetsOf } from '../memory/access';
import { chooseBytes, type Bytes } from '../memory/bytes';
import { afterChange, inPieces, read, type Change, type Span } from '../memory/history';
import type { Pointer } from '../memory/memory';
import { probe } from '../memory/permissions';
import { isLocal, isShared, type Region } from '../memory/regions';
import { settle } from '../terms/choices';
import { below, differ } from '../terms/compare';
import { and, implies, ite, not, or } from '../terms/logic';
import { add, plus, subtract } from '../terms/sums';
import { constant, FALSE, TRUE, unknown, type Term } from '../terms/term';
import type { Deeds, Use } from './deeds';
import { isInitialized, type Lent } from './lending';

/** Writes of one kind: to any memory that is open, or through one argument. */
interface Writer {
  readonly when: Term;
  /** Whether the old bytes were compared. If so, all of them can be replaced by unknown ones. */
  readonly hasSeen: boolean;
  readonly through?: Lent;
}

interface Effects {
  readonly lent: readonly Lent[];
  readonly other: Use;
  readonly errno: Use;
  readonly frees: Term;
  readonly unwinds: Term;
}

export function applyWrites(
  cx: Execution,
  deeds: Deeds,
  { lent, other, errno, frees, unwinds }: Effects,
): void {
  const { state } = cx;
  const apply = (regions: readonly Region[], writer: Writer): void => {
    if (writer.when === FALSE) return;
    const change = changeOf(cx, deeds, writer, unwinds);
    for (const region of regions) {
      const contents = state.contentsOf(region);
      if (contents) state.update(region, { history: afterChange(contents.history, change) });
    }
  };
  const shared = [...state.memory.keys()].filter(isShared);
  apply([...shared, ...cx.memory.escaped], { when: other.writes, hasSeen: other.reads !== FALSE });
  if (other.writes === FALSE) apply(shared, { when: errno.writes, hasSeen: false });
  for (const one of lent) {
    for (const { when, origin } of one.targets) {
      apply(regionsWritten(cx, origin), {
        when: and(when, one.use.writes),
        hasSeen: one.use.reads !== FALSE,
        through: one,
      });
      const touch = { when: and(state.reached, when, not(unwinds)), origin, isWrite: true };
      for (const [low, high] of one.initialized) {
        const range = {
          address: plus(one.pointer.address, low),
          size: constant(high - low, one.pointer.address.width),
        };
        for (const loan of origin.loans)
          if (loan.frame.promises.on(loan.index, 'initializes'))
            loan.writes.push({ ...touch, ...range });
      }
    }
  }
  const end = (regions: readonly Region[], when: Term): void => {
    for (const region of when === FALSE ? [] : regions) {
      const contents = state.contentsOf(region);
      if (!contents || region.kind === 'stack') continue;
      const isFreed = and(when, deeds.does(`frees object ${region.id}`));
      if (region.kind === 'heap')
        state.update(region, { isAlive: and(contents.isAlive, not(isFreed)) });
      else
        state.update(region, {
          epoch: isShared(region) ? state.count : ite(when, state.count, contents.epoch),
        });
    }
  };
  // Whatever else it may not write, a callee that is not `nofree` may free what it knows of.
  end([...shared, ...cx.memory.escaped], frees);
  for (const { index, lane, targets, use } of lent) {
    const freesIt = deeds.freesArgument(index, lane, targets, and(frees, use.writes));
    end(
      targets.flatMap(({ origin }) => regionsWritten(cx, origin)),
      freesIt,
    );
  }
}

/**
 * The writes to a private buffer are told by their offsets from the pointer, so that they are the
 * same wherever the buffer is. They stay within the object that the source gives the callee.
 */
function changeOf(
  cx: Execution,
  deeds: Deeds,
  { when, hasSeen, through }: Writer,
  unwinds: Term,
): Change {
  const buffer = through?.isPrivate ? through : undefined;
  const version = buffer ? `buffer ${buffer.lane}` : 'written';
  let isWithin: (byte: Term) => Term = () => TRUE;
  if (buffer) {
    const { address } = buffer.pointer;
    const [low, size] = ['start', 'size'].map((what) =>
      unknown(`${version} ${what}`, address.width, deeds.key),
    );
    const { region } = buffer.targets[0].origin;
    if (cx.side === 'target' || !isLocal(region))
      isWithin = (offset) => below(subtract(offset, low), size);
    else {
      const fits = not(or(differ(low, subtract(region.base, address)), differ(size, region.size)));
      cx.memory.facts.push(implies(cx.state.reached, fits));
    }
  }
  const isOne = through?.targets.length === 1;
  return (span, before) => {
    const offsetOf = ({ address }: Span): Term | undefined =>
      through?.pointer.address.width === address.width
        ? subtract(address, through.pointer.address)
        : undefined;
    const placeOf = (part: Span): Term => (buffer && offsetOf(part)) ?? part.address;
    const after = (part: Span): Bytes =>
      cx.memory.outsideBytes(version, deeds.key, { ...part, address: placeOf(part) });
    if (hasSeen && !buffer && !through?.initialized.length)
      return chooseBytes(when, after(span), before(span));
    return inPieces(span, 1, (byte) => {
      const offset = offsetOf(byte);
      const isSure =
        through && offset && isOne ? and(isInitialized(through, offset), not(unwinds)) : FALSE;
      const isPicked = hasSeen ? TRUE : deeds.does(`${version} byte`, placeOf(byte));
      const isWritten = or(isSure, and(when, isPicked, offset ? isWithin(offset) : TRUE));
      return isWritten === TRUE ? after(byte) : chooseBytes(isWritten, after(byte), before(byte));
    });
  };
}

/**
 * Tells the states of the memory that a callee can read apart: a text, and terms for what else can
 * change. It reads one arbitrary byte of each region, and equal terms mean equal contents.
 */
export function fingerprint(
  cx: Execution,
  pointers: readonly Pointer[],
  effects: number,
): [string, Term[]] {
  const { state, memory } = cx;
  const describe = ({ bits, poison, provenance }: Bytes): string => {
    const terms = [bits, poison[0], memory.objectOf(provenance[0])];
    return settle(terms)
      .map(({ id }, at) => `${id}:${terms[at].shape}`)
      .join();
  };
  const anyByte = (space: number): Span => ({
    address: probe('any address', cx.indexWidth(space)),
    size: 1,
    align: 1,
    space,
  });
  const parts = pointers.map((pointer) => {
    const span = anyByte(pointer.space);
    return describe(
      readerOf(cx, pointer)((address) => ({ ...span, address: add(address, span.address) })),
    );
  });
  const regions = pointers.flatMap((pointer) =>
    targetsOf(cx, pointer).flatMap(({ origin }) => regionsWritten(cx, origin)),
  );
  if ((accessTo(effects, 'other') | accessTo(effects, 'errnomem')) & Access.read) {
    const heldBy = (region: Region): Region[] =>
      [...(memory.held.get(region) ?? [])].map((origin) => origin.region);
    const reached = new Set([
      ...[...state.memory.keys()].filter(isShared),
      ...memory.escaped,
      ...regions.flatMap(heldBy),
    ]);
    // The set grows while it is walked.
    for (const region of reached) for (const held of heldBy(region)) reached.add(held);
    for (const region of [...reached].sort((a, b) => a.id - b.id)) {
      const history = state.memory.get(region)?.history;
      const spaces =
        region.kind === 'outside' ? [...new Set([0, ...memory.outsideSpaces])] : [region.space];
      if (history)
        parts.push(
          `${region.id} ${spaces.map((space) => describe(read(history, anyByte(space)))).join()}`,
        );
      regions.push(region);
    }
  }
  const lives = regions.flatMap((region) => {
    const contents = region.kind === 'global' ? undefined : state.contentsOf(region);
    return contents ? [isLocal(region) ? contents.isAlive : contents.epoch] : [];
  });
  const unreachable =
    effects & ~effectsOn('argmem', Access.readwrite) & ~effectsOn('other', Access.readwrite);
  return [
    parts.join(';'),
    accessAnywhere(unreachable) & Access.read ? [...lives, state.count] : lives,
  ];
}
