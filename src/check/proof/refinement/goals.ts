/** The ways in which the target could fail to refine the source. Each must be shown impossible. */
import { isCallLike } from '../../../core/ir/instruction';
import type { Runs } from '../execution';
import type { Buffer, Event, Execution, Exit } from '../execution/execution';
import type { State } from '../execution/state';
import { readBytes } from '../memory/access';
import { plainPointer } from '../memory/addresses';
import { hasRoom } from '../memory/bounds';
import { hasPoison, poisonMask, sliceBytes, type Bytes } from '../memory/bytes';
import { read } from '../memory/history';
import type { Pointer } from '../memory/memory';
import { probe } from '../memory/permissions';
import { isLocal, NULL_ID, type Region } from '../memory/regions';
import { RanOut } from '../no-proof';
import { below, differ, equal, equals, isAligned, isSet } from '../terms/compare';
import { and, anyOf, not, or, xor } from '../terms/logic';
import { add, plus, subtract } from '../terms/sums';
import { FALSE, TRUE, truth, type Term } from '../terms/term';
import type { Lane, Lanes } from '../values/lanes';
import { extract } from '../terms/bits';
import { isNeverRead } from '../memory/globals';

export interface Goal {
  /** Holds on the inputs on which the target goes wrong. */
  readonly fault: Term;
  /** How it would go wrong: "a difference in the result". */
  readonly topic: string;
  /** For a value that can be observed, the source's and the target's. */
  readonly values?: readonly [Lane, Lane];
  /** Whether it is about something that is not modelled in full. */
  readonly isSuspicion?: boolean;
}

const MAX_WORD = 8;
const MAX_PAIRS = 50_000;

export function goalsOf(source: Runs, target: Runs): Goal[] {
  return new Comparison(source.cx, target.cx).compare(source, target);
}

function placeOf({ instruction, callee }: Event): string {
  if (callee?.startsWith('@')) return `a call of ${callee}`;
  return isCallLike(instruction) ? 'a call' : 'a volatile or atomic access';
}

class Comparison {
  private readonly goals: Goal[] = [];
  private pairs = 0;
  /** That of the goals that are being added. */
  private topic = 'undefined behaviour in the target';

  constructor(
    private readonly source: Execution,
    private readonly target: Execution,
  ) {}

  compare(ours: Runs, theirs: Runs): Goal[] {
    const { source, target } = this;
    for (const fault of target.undefinedWhen) this.add(fault);
    this.topic = 'that the target breaks an attribute, a flag or metadata';
    for (const [key, cases] of target.suspicions) {
      const fault = and(anyOf(cases), not(anyOf(source.suspicions.get(key) ?? [])));
      this.add(fault, { isSuspicion: true });
    }
    this.topic = 'a difference in the size of an object';
    this.partners();
    this.topic = 'a new data race';
    this.races();
    for (const event of target.events) {
      this.topic = `a difference at ${placeOf(event)}`;
      const alike = source.events.filter(({ identity, callee }) => {
        return identity === event.identity && (!callee || !event.callee || callee === event.callee);
      });
      this.match(alike, event, (one, when) => this.event(one, event, when));
    }
    this.ending([ours.returned], theirs.returned);
    for (const exit of theirs.frame.thrown) this.ending(ours.frame.thrown, exit);
    this.topic = 'that only the target never returns';
    for (const hang of target.hangs)
      this.match(
        source.hangs.map((state) => ({ state })),
        { state: hang },
        () => {},
      );
    return this.goals.filter(({ fault }) => fault !== FALSE);
  }

  private add(fault: Term, more: Partial<Goal> = {}): void {
    this.goals.push({ fault, topic: this.topic, ...more });
  }

  private ending(exits: readonly Exit[], exit: Exit): void {
    const topic = (this.topic = 'a difference in how the two end, or in the calls before that');
    this.match(exits, exit, (one, when) => {
      this.topic = 'a difference in the result';
      this.lanes(one.lanes, exit.lanes, when);
      this.topic = 'a difference in memory at the end';
      this.memory(one.state, exit.state, when);
      this.topic = topic;
    });
  }

  /** The source must do one of `candidates`, after as many events as the target has had. */
  private match<T extends { state: Pick<State, 'reached' | 'count'> }>(
    candidates: readonly T[],
    { state }: T,
    compare: (candidate: T, when: Term) => void,
  ): void {
    if (state.reached === FALSE) return;
    const matches = candidates.map((candidate) => {
      const isInStep = equal(candidate.state.count, state.count);
      if (isInStep === FALSE) return FALSE;
      if (++this.pairs > MAX_PAIRS)
        throw new RanOut('the calls of the two can match in too many ways');
      const isDone = and(candidate.state.reached, isInStep);
      const when = and(isDone, state.reached);
      if (when === FALSE) return FALSE;
      compare(candidate, when);
      return isDone;
    });
    this.add(and(state.reached, not(anyOf(matches))));
  }

  /** The source's object must fit in the place of its partner. */
  private partners(): void {
    const theirs = new Map(this.target.memory.locals.map((local) => [local.region.id, local]));
    for (const { region, when } of this.source.memory.locals) {
      const partner = theirs.get(region.id);
      if (!partner) continue;
      const misfits = region.kind === 'heap' ? differ : below;
      this.add(and(when, partner.when, misfits(partner.region.size, region.size)));
    }
  }

  /** Where the source has only atomic accesses, a plain one in the target could be a new data race. */
  private races(): void {
    const [ours, theirs] = [this.source.memory.accesses, this.target.memory.accesses];
    for (const width of new Set(
      ours.filter(({ isAtomic }) => isAtomic).map(({ address }) => address.width),
    )) {
      const byte = probe('offset', width);
      const touch = (accesses: typeof ours, isAtomic: boolean): Term => {
        const alike = accesses.filter(
          (one) => one.isAtomic === isAtomic && one.address.width === width,
        );
        return anyOf(
          alike.map(({ when, address, size }) => and(when, below(subtract(byte, address), size))),
        );
      };
      const isRace = and(touch(ours, true), not(touch(ours, false)), touch(theirs, false));
      this.add(isRace, { isSuspicion: true });
    }
  }

  private lanes(ours: Lanes, theirs: Lanes, when: Term): void {
    for (const [index, lane] of ours.entries()) this.value(lane, theirs[index], when, true);
  }

  /** A number, or a null pointer, may become any pointer with the same bits. */
  private value(ours: Lane, theirs: Lane, when: Term, isWhole: boolean): void {
    let strays = FALSE;
    if (ours.provenance && theirs.provenance) {
      const [a, b] = [
        this.source.memory.objectOf(ours.provenance),
        this.target.memory.objectOf(theirs.provenance),
      ];
      strays = and(
        differ(a, b),
        not(equals(a, NULL_ID)),
        isWhole ? not(equals(ours.bits, 0)) : TRUE,
      );
    }
    const differs = ours.bits.width === theirs.bits.width ? differ(ours.bits, theirs.bits) : TRUE;
    const isWrong = and(not(ours.poison), or(theirs.poison, differs, strays));
    if (isWrong !== FALSE) this.add(and(when, isWrong), { values: [ours, theirs] });
  }

  private byte(ours: Bytes, theirs: Bytes, when: Term): void {
    const [a, b] = [ours, theirs].map(({ bits, poison, provenance }) => ({
      bits,
      poison: poison[0],
      provenance: provenance[0],
    }));
    if (a.poison.width === 0)
      return this.value(a, { ...b, poison: hasPoison(theirs) }, when, false);
    for (let bit = 0; bit < 8; bit++) {
      const [x, y] = [a, b].map((lane) => ({
        ...lane,
        bits: extract(lane.bits, bit, 1),
        poison: isSet(extract(poisonMask(lane.poison), bit, 1)),
      }));
      this.value(x, y, when, false);
    }
  }

  private event(ours: Event, theirs: Event, when: Term): void {
    for (const [index, lane] of ours.operands.entries()) {
      const [buffer, other] = [ours.buffers?.get(index), theirs.buffers?.get(index)];
      const isOwn =
        buffer !== undefined && (buffer.copied !== undefined || isLocal(buffer.origin.region));
      if (!isOwn || !other) this.value(lane, theirs.operands[index], when, true);
      if (!isOwn) continue;
      const pointer =
        other?.pointer ?? plainPointer(this.target, theirs.operands[index], buffer.pointer.space);
      const isLive = and(when, not(lane.poison));
      this.buffer(buffer, ours.state, pointer, theirs.state, isLive);
      if (other && !buffer.copied)
        this.standIn(buffer, other, theirs.operands[index], theirs.state, isLive);
    }
    if (ours.sees) this.memory(ours.state, theirs.state, when, [ours, theirs]);
  }

  private buffer(
    { pointer, origin, copied, isSeen }: Buffer,
    state: State,
    other: Pointer,
    otherState: State,
    when: Term,
  ): void {
    const offset = probe('offset', pointer.address.width);
    const byteAt = (cx: Execution, at: State, start: Pointer): Bytes => {
      cx.state = at;
      return readBytes(cx, { ...start, address: add(start.address, offset) }, 1, 1);
    };
    const { base, size } = origin.region;
    const isInside = copied ? TRUE : below(subtract(add(pointer.address, offset), base), size);
    const matters = and(when, isInside, isSeen(offset));
    if (matters !== FALSE)
      this.byte(
        byteAt(this.source, state, pointer),
        byteAt(this.target, otherState, other),
        matters,
      );
  }

  /** The target may give the callee other memory than the source's local, if that is as good. */
  private standIn(ours: Buffer, theirs: Buffer, lane: Lane, state: State, when: Term): void {
    const { target } = this;
    const { base, size, align } = ours.origin.region;
    const start = subtract(theirs.pointer.address, subtract(ours.pointer.address, base));
    target.state = state;
    const lacksRoom = (isWrite: boolean): Term =>
      and(not(equals(size, 0)), not(hasRoom(target, theirs.origin, start, size, isWrite)));
    const varies =
      lane.bits.width === start.width ? differ(lane.bits, theirs.pointer.address) : FALSE;
    this.add(
      and(
        when,
        or(
          lane.poison,
          varies,
          not(isAligned(start, align)),
          lacksRoom(false),
          and(ours.isWritten, lacksRoom(true)),
        ),
      ),
    );
  }

  /** Compares one arbitrary word of each region that can be seen: by a callee, or at the end. */
  private memory(ours: State, theirs: State, when: Term, events?: readonly [Event, Event]): void {
    const byId = new Map([...theirs.memory.keys()].map((region) => [region.id, region]));
    const shared = [...theirs.memory.keys()].filter((region) => !isLocal(region));
    for (const region of new Set([...ours.memory.keys(), ...shared])) {
      const { source, target } = this.source.setting.pair;
      if (
        region.global &&
        source.module !== target.module &&
        isNeverRead(this.source, region.global)
      )
        continue;
      const other = isLocal(region) ? byId.get(region.id) : region;
      const [a, b] = [ours.contentsOf(region), other && theirs.contentsOf(other)];
      if (region.isFresh && !(a && b)) {
        // The two sides know one call by different terms, so its object cannot be compared.
        const [contents, event] = a ? [a, events?.[0]] : [b, events?.[1]];
        const isSeen = event
          ? event.sees?.(region, probe('offset', this.source.indexWidth(region.space)))
          : truth(contents?.hasEscaped === true);
        this.add(and(when, isSeen ?? FALSE));
        continue;
      }
      if (!a) continue;
      if (!other || !b) {
        // A partner may have gone with the frame of a call that has returned.
        if (a.hasEscaped && region.kind === 'stack')
          this.add(and(when, a.isAlive, this.madeWhen(region)));
        continue;
      }
      for (const space of this.spacesOf(region)) {
        const offset = probe('offset', this.source.indexWidth(space));
        const hasBounds = isLocal(region) || region.kind === 'global';
        const address = hasBounds ? add(region.base, offset) : offset;
        const isSeenAt = (byte: Term): Term => {
          if (!events)
            return truth(!(isLocal(region) || region.isFresh) || (a.hasEscaped && b.hasEscaped));
          return events[1].sees?.(other, byte) === FALSE
            ? FALSE
            : (events[0].sees?.(region, byte) ?? FALSE);
        };
        if (isSeenAt(address) === FALSE) continue;
        if (isLocal(region))
          this.add(
            and(
              when,
              region.kind === 'heap' ? xor(a.isAlive, b.isAlive) : and(a.isAlive, not(b.isAlive)),
            ),
          );
        const size = this.grainOf(region);
        const [ourWord, theirWord] = [a, b].map(({ history }) =>
          read(history, { address, size, align: size, space }),
        );
        for (let at = 0; at < size; at++) {
          const matters = and(
            when,
            isAligned(address, size),
            isSeenAt(plus(address, at)),
            a.isAlive,
            hasBounds ? below(plus(offset, at), region.size) : TRUE,
          );
          this.byte(sliceBytes(ourWord, at, 1), sliceBytes(theirWord, at, 1), matters);
        }
      }
    }
  }

  /** Words of this size are never written in part. A global may have been written from `outside`. */
  private grainOf({ id, kind }: Region): number {
    const ids = kind === 'global' ? [id, this.source.setting.outside.id] : [id];
    const grains = [this.source, this.target].flatMap(({ memory }) =>
      ids.flatMap((one) => memory.grains.get(one) ?? []),
    );
    return grains.length > 0 ? Math.min(MAX_WORD, ...grains) : 1;
  }

  private madeWhen({ id }: Region): Term {
    return this.target.memory.locals.find(({ region }) => region.id === id)?.when ?? FALSE;
  }

  private spacesOf({ kind, space }: Region): number[] {
    if (kind !== 'outside') return [space];
    const written = new Set([
      ...this.source.memory.outsideSpaces,
      ...this.target.memory.outsideSpaces,
    ]);
    return written.size > 0 ? [...written] : [0];
  }
}
