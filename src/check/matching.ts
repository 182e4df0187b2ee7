/** Whether the values and the memory of the target's run are ones that the source's run allows. */
import type { GlobalValue } from '../core/ir/globals';
import { storeSize } from '../core/ir/type-layout';
import { I8, PTR, scalarType, type Type } from '../core/ir/types';
import { toSigned } from '../core/numeric/integer';
import { codecOf } from '../interpreter/bytes';
import { Extent, type Doubt } from '../interpreter/doubts';
import { lastingAccess } from '../interpreter/loans';
import type { Contents, MemoryObject } from '../interpreter/memory';
import { isNan } from '../interpreter/operations/floats';
import { showValue } from '../interpreter/show';
import { optionsOf } from '../interpreter/undef';
import {
  bitsOf,
  isList,
  memberTypes,
  Pointer,
  Poison,
  Undef,
  type Concrete,
  type RuntimeValue,
  type Scalar,
} from '../interpreter/values';
import { isSameType } from './comparable';
import type { Run } from './run';

/** Something in the target that the source's does not allow. */
export interface Clash {
  /** What may excuse it. */
  readonly doubt?: string;
  /** The target's poison, if that is what is wrong. */
  readonly poison?: Poison;
  /** Whether the source has undef in its place. */
  readonly wasUndef?: boolean;
}

export interface MemoryClash extends Clash {
  /** "%p holds 2 in the target and 1 in the source". */
  readonly text: string;
  readonly site: Site;
}

/** An object and its partner, what each holds, and the byte where they differ. */
export interface Site {
  readonly object: MemoryObject;
  readonly partner: Partner;
  readonly a: Contents;
  readonly b: Contents;
  readonly at: number;
}

/** What the target has in place of an object of the source: `shift` bytes into this one. */
export interface Partner {
  readonly object: MemoryObject;
  readonly shift: number;
}

const CLASH: Clash = {};
const LOCAL_ADDRESS = 'the address of a local object';

const globalOf = ({ origin }: MemoryObject): GlobalValue | undefined =>
  typeof origin !== 'string' && 'properties' in origin ? origin : undefined;

export class Matching {
  /** Where a run puts its own objects is its choice, so they are paired up as they come to light. */
  readonly partners = new Map<MemoryObject, Partner>();
  /** For each of the target's objects, the last of the source's that it was paired with. */
  private readonly owners = new Map<MemoryObject, MemoryObject>();

  constructor(
    private readonly source: Run,
    private readonly target: Run,
  ) {}

  private isInput(object: MemoryObject): boolean {
    return object.id < (this.source.machine.scenario.objects?.length ?? 0);
  }

  partnerOf(object: MemoryObject): Partner | undefined {
    if (!this.isInput(object)) return this.partners.get(object);
    const other = this.target.machine.globals.input(this.source.machine.nameOf(object));
    // A pass that sees all uses of a global may drop it, or give it another type.
    const [ours, theirs] = [object, other].map((one) => globalOf(one)?.valueType);
    const isRetyped =
      globalOf(other)?.hasLocalLinkage && ours && theirs && !isSameType(ours, theirs);
    return other.kind === object.kind && other.size === object.size && !isRetyped
      ? { object: other, shift: 0 }
      : undefined;
  }

  /** `mayBeCopy` says that a local object may be replaced by any memory that holds the same. */
  ofValues(
    a: RuntimeValue,
    b: RuntimeValue,
    type: Type,
    doubt?: Doubt,
    mayBeCopy = false,
  ): Clash | undefined {
    if (!isList(a) && !isList(b)) {
      const clash = this.ofScalars(a, b, type, mayBeCopy);
      return clash && doubt ? this.underDoubt(clash, a, b, doubt) : clash;
    }
    if (!isList(a) || !isList(b) || a.length !== b.length) return CLASH;
    const clashes = memberTypes(type).map((member, at) =>
      this.ofValues(a[at], b[at], member, doubt),
    );
    return gravest(clashes);
  }

  /** What becomes of a clash if the source's value is only a guess. */
  private underDoubt(
    clash: Clash,
    a: Scalar,
    b: Scalar,
    { what, extent, type }: Doubt,
  ): Clash | undefined {
    if (extent < Extent.value && extent !== Extent.nanBits && type?.kind === 'integer') {
      if (typeof a !== 'bigint' || typeof b !== 'bigint' || b === 0n) return clash;
      const isSameSign = toSigned(a, type.width) < 0n === toSigned(b, type.width) < 0n;
      return extent === Extent.nonZero || isSameSign ? undefined : clash;
    }
    let needed: number = Extent.nanBits;
    if (b instanceof Poison) needed = Extent.poison;
    else if (b instanceof Undef && !(a instanceof Undef)) needed = Extent.undef;
    return extent >= needed ? { ...clash, doubt: clash.doubt ?? what } : clash;
  }

  private ofScalars(a: Scalar, b: Scalar, type: Type, mayBeCopy: boolean): Clash | undefined {
    if (a instanceof Poison) return undefined;
    if (b instanceof Poison) return { poison: b, wasUndef: a instanceof Undef };
    if (a instanceof Pointer && b instanceof Pointer) return this.ofPointers(a, b, mayBeCopy);
    if (a === b || (a instanceof Undef && covers(a, b, type))) return undefined;
    if (type.kind !== 'float' || !this.source.machine.hasMadeNan) return CLASH;
    // The sign and payload of a NaN are free.
    const [ours, theirs] = [optionsOf(a, type), optionsOf(b, type)];
    const isAnyNan = (value: Concrete): boolean => isNan(type.format, bitsOf(value));
    const isAllowed = (value: Concrete): boolean =>
      ours.values.includes(value) || (isAnyNan(value) && ours.values.some(isAnyNan));
    return theirs.areAll && theirs.values.every(isAllowed) ? undefined : CLASH;
  }

  private ofPointers(a: Pointer, b: Pointer, mayBeCopy: boolean): Clash | undefined {
    if (lastingAccess(a) & ~lastingAccess(b)) return CLASH;
    const { object } = a;
    if (!object) return a.address === b.address ? undefined : CLASH;
    // A pointer that was copied as an integer is based on whatever its address is in.
    const other = b.object ?? this.target.machine.memory.exposedAt(b.address);
    if (other?.isConstant && object.isConstant && globalOf(object) && globalOf(other)) {
      return this.ofConstants(a, object, b, other);
    }
    if (!this.isInput(object)) {
      const isCopyable = mayBeCopy && object.kind === 'stack';
      // A pointer to what is gone, or soon will be, is no more than its address.
      const isDangling = object.state === 'gone' || (object.kind === 'stack' && !mayBeCopy);
      if (!other) return isDangling ? { doubt: LOCAL_ADDRESS } : CLASH;
      const shift = Number(b.address - other.address - (a.address - object.address));
      return this.pairUp(object, { object: other, shift }, isCopyable);
    }
    if (a.address !== b.address) {
      const isGone = globalOf(object)?.hasLocalLinkage && !this.partnerOf(object);
      const mayHaveMoved = other && (isGone || object.isMergeable);
      return mayHaveMoved ? { doubt: 'the merging or splitting of globals' } : CLASH;
    }
    // LLVM replaces a pointer by a constant that equals it, though not by any other pointer.
    return b.object?.kind === 'input' && b.object.id !== object.id ? CLASH : undefined;
  }

  /** Gives an object that the source has made its partner, unless it has another. */
  private pairUp(object: MemoryObject, partner: Partner, mayBeCopy: boolean): Clash | undefined {
    const { object: other, shift } = partner;
    const known = this.partners.get(object);
    if (known?.object === other) return known.shift === shift ? undefined : CLASH;
    if (!known && (mayBeCopy || !this.isInput(other))) {
      if (shift !== 0 && other.size === object.size) return CLASH;
      const rival = this.owners.get(other);
      const isTaken = rival && rival !== object && this.partners.get(rival)?.shift === shift;
      this.partners.set(object, partner);
      this.owners.set(other, object);
      return isTaken && other.isLocal ? { doubt: LOCAL_ADDRESS } : undefined;
    }
    const mayHaveMoved =
      other.isLocal || globalOf(other)?.hasLocalLinkage || object.kind === 'stack';
    return mayHaveMoved ? { doubt: LOCAL_ADDRESS } : CLASH;
  }

  /** Constants are known by what they hold, since a pass may merge or rename them. */
  private ofConstants(
    a: Pointer,
    object: MemoryObject,
    b: Pointer,
    other: MemoryObject,
  ): Clash | undefined {
    const isOwn = object.isMergeable || globalOf(object)?.hasLocalLinkage === true;
    if (!isOwn && a.address !== b.address) return CLASH;
    const [from, to] = [Number(a.address - object.address), Number(b.address - other.address)];
    if (object.id === other.id && from !== to) return CLASH;
    const rest = object.cells.subarray(Math.max(from, 0));
    const start = to + Math.max(-from, 0);
    const isSame = rest.every((cell, at) => cell > 0xff || cell === other.cells[start + at]);
    if (isSame) return undefined;
    return object.marks ? { doubt: 'the merging of constants' } : CLASH;
  }

  /** The first clash beyond doubt, or else the first of all. */
  ofContents(
    object: MemoryObject,
    partner: Partner,
    a: Contents,
    b: Contents,
  ): MemoryClash | undefined {
    const { layout } = this.source.machine;
    const { shift } = partner;
    const isPlain = !a.marks && !b.marks;
    const pointers = codecOf(layout, PTR);
    let doubtful: MemoryClash | undefined;
    const end = Math.min(a.cells.length, b.cells.length - shift);
    for (let at = Math.max(0, -shift); at < end; at++) {
      if (isPlain && a.cells[at] === b.cells[at + shift]) continue;
      const mark = a.marks?.[at];
      const last = at + pointers.size - 1;
      const isPointer =
        mark instanceof Pointer && last < end && pointers.read(this.source.machine, a, at) === mark;
      const place = at;
      let clash: Clash | undefined;
      if (isPointer) {
        const found = pointers.read(this.target.machine, b, at + shift);
        clash = this.ofValues(mark, found, PTR, a.doubts?.[at]);
        at = last;
      } else clash = this.ofBytes(a, b, at, shift);
      if (!clash || (clash.doubt && doubtful)) continue;
      const found = this.described(clash, { object, partner, a, b, at: place }, isPointer);
      if (found && !found.doubt) return found;
      doubtful ??= found;
    }
    return doubtful;
  }

  private ofBytes(a: Contents, b: Contents, at: number, shift: number): Clash | undefined {
    const [expected, actual] = [a.marks?.[at], b.marks?.[at + shift]];
    const [cell, other] = [a.cells[at], b.cells[at + shift]];
    if (expected instanceof Poison) return undefined;
    const free = cell >> 8;
    const differs = ((cell ^ other) | (other >> 8)) & ~free & 0xff;
    if (!differs && !(actual instanceof Poison)) return undefined;
    if (expected?.object?.isLocal) return { doubt: LOCAL_ADDRESS };
    const doubt = a.doubts?.[at];
    const poison = actual instanceof Poison ? actual : undefined;
    const needed = poison ? Extent.poison : (other >> 8) & ~free ? Extent.undef : Extent.nanBits;
    const what = doubt && doubt.extent >= needed ? doubt.what : undefined;
    return { poison, wasUndef: free !== 0, doubt: what };
  }

  /** Puts a clash into words, by the value that was stored there. That may turn out to be allowed. */
  private described(clash: Clash, site: Site, isPointer: boolean): MemoryClash | undefined {
    const { object, partner, a, b, at } = site;
    const { source, target } = this;
    const { layout } = source.machine;
    const { shift } = partner;
    const theirs = [...(target.stores.get(partner.object) ?? [])];
    const stores = [
      ...(source.stores.get(object) ?? []),
      ...theirs.map(([start, type]): [number, Type] => [start - shift, type]),
    ];
    const holds = ([start, type]: [number, Type]): boolean => {
      const end = start + Number(storeSize(layout, type));
      const isInside =
        start >= 0 && start + shift >= 0 && end <= object.size && end + shift <= b.cells.length;
      return isInside && start <= at && at < end && isWholeBytes(type);
    };
    const [offset, type] = isPointer ? [at, PTR] : (stores.find(holds) ?? [at, I8]);
    const codec = codecOf(layout, type);
    const expected = codec.read(source.machine, a, offset);
    const actual = codec.read(target.machine, b, offset + shift);
    const doubt = a.doubts?.[at];
    // Only as a whole can it be another NaN, or another number of the same sign.
    if (doubt && doubt.extent < Extent.value && doubt.type === type) {
      const whole = this.ofValues(
        expected,
        actual,
        type,
        doubt.extent === Extent.nanBits ? undefined : doubt,
      );
      if (!whole) return undefined;
      clash = whole;
    }
    const place = `${source.machine.nameOf(object)}${offset === 0 ? '' : ` at offset ${offset}`}`;
    const [was, is] = [
      showValue(source.machine, expected, type),
      showValue(target.machine, actual, type),
    ];
    return { ...clash, site, text: `${place} holds ${is} in the target and ${was} in the source` };
  }
}

function isWholeBytes(type: Type): boolean {
  const lane = scalarType(type);
  return type.kind !== 'vector' || lane.kind !== 'integer' || lane.width % 8 === 0;
}

function covers(a: Undef, b: Exclude<Scalar, Poison>, type: Type): boolean {
  const { values, areAll } = optionsOf(b, type);
  const listed = a.listed?.map(bitsOf);
  if (listed) return areAll && values.every((value) => listed.includes(bitsOf(value)));
  return values.every((value) => (bitsOf(value) & ~a.mask) === a.bits);
}

/** The first that is beyond doubt, or else the first of all. */
export function gravest<T extends Clash>(clashes: Iterable<T | undefined>): T | undefined {
  let first: T | undefined;
  for (const clash of clashes) {
    if (clash && clash.doubt === undefined) return clash;
    first ??= clash;
  }
  return first;
}
