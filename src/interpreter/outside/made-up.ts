/**
 * The behaviour that a seed gives an unknown function. It must be the same function on both sides of
 * a check, however the calls have been moved, and a better input must never give a worse result. So
 * it never asks whether a pointer is valid: it uses it, and has undefined behaviour if it is not.
 */
import { Access, accessTo } from '../../core/ir/memory-effects';
import { PTR, type Type } from '../../core/ir/types';
import type { Random } from '../../core/support/random';
import { allocate, UNSTATED_SIZE } from '../builtins/heap';
import { codecOf, fillBytes } from '../bytes';
import { Extent } from '../doubts';
import { Captures } from '../loans';
import { UNDEF_CELL, type MemoryObject, type Place } from '../memory';
import { reinterpret } from '../operations/casts';
import { isNan } from '../operations/floats';
import { sampleNumber } from '../samples';
import { unsupported } from '../stop';
import { anyValueOf, wellDefined } from '../undef';
import {
  filled,
  isConcrete,
  mapScalars,
  NULL,
  Pointer,
  Poison,
  scalarsOf,
  type RuntimeValue,
  type Scalar,
} from '../values';
import { Vow } from '../vows';
import type { OutsideCall } from './call';
import { accessThrough, accessToState, termsAt } from './contract';

const WORD = 4;
/** How much of each shared object a call reads or overwrites. */
const SHARED_BYTES = 64;

/** What the outside knows of, beyond the arguments of a call. */
export interface Knowledge {
  /** The objects of the scenario that it shares, freed ones included. */
  readonly shared: readonly MemoryObject[];
  /** The pointers that earlier calls have kept. */
  readonly kept: readonly RuntimeValue[];
}

const reachOf = (call: OutsideCall): number =>
  call.has(Vow.speculatable) ? 0 : (call.world.reach ?? 0);

/** The arguments that it reads or writes through. It does look whether one is null. */
function pointersFor(call: OutsideCall, access: number): number[] {
  return call.pointers.filter((index) => {
    const value = call.args[index];
    const isNull = value instanceof Pointer && value.address === 0n;
    return accessThrough(call.contract, index) & access && !isNull;
  });
}

/** Reads what it may. Gives all that it has seen as text, or nothing if any of it is not defined. */
export function observe(
  call: OutsideCall,
  { shared }: Knowledge,
  random: Random,
): string | undefined {
  const { machine, contract } = call;
  const seen: (string | undefined)[] = call.args.map((value, index) => {
    const { captures, capturesByReturning } = termsAt(contract, index);
    const seesAddress = ((captures | capturesByReturning) & Captures.address) === Captures.address;
    const parts = scalarsOf(value).map((one) =>
      textOf(one, seesAddress || !call.pointers.includes(index)),
    );
    return parts.includes(undefined) ? undefined : parts.join();
  });
  const reach = reachOf(call);
  for (const index of reach > 0 ? pointersFor(call, Access.read) : []) {
    if (termsAt(contract, index).initializes.length > 0) continue;
    const place = call.locate({ argument: index, offset: 0n }, reach, Access.read);
    const isHidden = termsAt(call.promised, index).initializes.length > 0;
    seen.push(isHidden ? undefined : bytesAt(call, place, reach));
  }
  if (reach > 0 && call.may(Access.read) && shared.length > 0) {
    const object = random.pick(shared);
    const size = Math.min(object.size, SHARED_BYTES);
    if (object.state === 'live')
      seen.push(bytesAt(call, call.access(object.start, size, Access.read), size));
  }
  for (const [index, value] of call.isEvent ? [] : call.args.entries()) {
    mapScalars(call.types[index], value, (bits, type) => {
      const isFloat = type.kind === 'float' && typeof bits === 'bigint';
      if (isFloat && isNan(type.format, bits)) machine.observeNan();
      return bits;
    });
  }
  return seen.includes(undefined) ? undefined : seen.join(';');
}

function textOf(value: Scalar, seesAddress: boolean): string | undefined {
  if (!isConcrete(value)) return undefined;
  if (typeof value === 'bigint') return `${value}`;
  // A local, or a constant, may be replaced by a copy of it.
  const isCopyable = value.object?.isLocal === true || value.object?.isConstant === true;
  return seesAddress && !isCopyable ? `${value.address}` : '';
}

function bytesAt(
  { machine, isEvent }: OutsideCall,
  { object, offset }: Place,
  size: number,
): string | undefined {
  for (let at = offset; at < offset + size; at++) {
    const mark = object.marks?.[at];
    if (mark instanceof Poison || object.cells[at] & UNDEF_CELL) return undefined;
    if (!isEvent && (mark?.object?.isLocal || mark?.object?.isConstant)) {
      machine.approximate('the address of a local object');
    }
  }
  return object.cells.subarray(offset, offset + size).join();
}

/** Writes a word or a few bytes. `random` is missing if what it writes is poison. */
function scribble(
  call: OutsideCall,
  { object, offset }: Place,
  size: number,
  random?: Random,
): void {
  const poison = random ? undefined : call.machine.poison(`${call.name} has read undef or poison`);
  fillBytes(object, offset, size, 0, poison);
  for (let at = 0; random && at < size; at += WORD) object.cells[offset + at] = random.below(8);
}

export function initialize(call: OutsideCall, random: Random | undefined): void {
  for (const argument of call.pointers) {
    const bounds = termsAt(call.promised, argument).initializes;
    const isKept = termsAt(call.contract, argument).initializes.length > 0;
    for (let at = 0; at < bounds.length; at += 2) {
      const size = bounds[at + 1] - bounds[at];
      const place = call.locate({ argument, offset: BigInt(bounds[at]) }, size, Access.write);
      call.machine.spend(size);
      if (isKept) scribble(call, place, size, random);
      else fillBytes(place.object, place.offset, size, UNDEF_CELL);
    }
  }
}

export function writeArguments(call: OutsideCall, random: Random | undefined): void {
  const size = reachOf(call);
  for (const argument of size > 0 ? pointersFor(call, Access.write) : []) {
    scribble(call, call.locate({ argument, offset: 0n }, size, Access.write), size, random);
  }
}

/** Overwrites most of the shared objects, and what it has kept or can find pointers to. */
export function writeElsewhere(
  call: OutsideCall,
  { shared, kept }: Knowledge,
  random: Random,
): void {
  const { machine, world } = call;
  const size = reachOf(call);
  const remembers = world.keeps && size > 0 && accessToState(call.contract) & Access.read;
  const found = remembers ? [...kept, ...shared.map((one) => localIn(call, one))] : [];
  machine.spend(SHARED_BYTES * found.length);
  for (const value of found) {
    const pointer = wellDefined(value, `a pointer that ${call.name} uses`) as Pointer;
    const [object, own] = [machine.memory.objectOf(pointer), random.fork()];
    if (object?.state !== 'live' || object.isConstant || own.chance(0.25)) continue;
    scribble(call, call.access(pointer, size, Access.write), size, own);
  }
  for (const object of shared) {
    const own = random.fork();
    if (object.state !== 'live' || object.isConstant || own.chance(0.25)) continue;
    const { pointers = [] } = machine.scenario.objects?.[object.id] ?? {};
    const end = Math.min(object.size, SHARED_BYTES);
    const width = codecOf(machine.layout, PTR).size;
    let start = 0;
    // Pointers are mostly left as they are, or little could be done with them afterwards.
    for (const { at } of [...pointers.filter((one) => one.at < end), { at: end }]) {
      const length = at - start;
      if (length > 0)
        scribble(call, call.access(object.start.plus(start), length, Access.write), length, own);
      start = at + width;
      if (at < end && own.chance(0.25)) {
        const place = call.access(object.start.plus(at), width, Access.write);
        codecOf(machine.layout, PTR).write(machine, object, place.offset, own.pick(shared).start);
      }
    }
  }
}

/** The pointer to a local object that a shared one starts with, or else null. */
function localIn(call: OutsideCall, object: MemoryObject): RuntimeValue {
  const { machine } = call;
  const codec = codecOf(machine.layout, PTR);
  if (object.state !== 'live' || object.size < codec.size || !call.may(Access.read)) return NULL;
  const place = call.access(object.start, codec.size, Access.read);
  const value = codec.read(machine, place.object, place.offset);
  return value instanceof Pointer && !machine.memory.objectOf(value)?.isLocal ? NULL : value;
}

export function freeSomething(call: OutsideCall, { shared }: Knowledge, random: Random): void {
  if (call.has(Vow.nofree)) return;
  const given = pointersFor(call, Access.write).filter(
    (at) => !termsAt(call.contract, at).isNoFree,
  );
  const argument = random.pick(call.pointers);
  if (given.includes(argument) && random.chance(0.75)) return call.free({ argument, offset: 0n });
  const object = shared.length > 0 && call.may(Access.write) ? random.pick(shared) : undefined;
  if (object?.kind === 'input' && object.state === 'live' && !object.isConstant) {
    call.free({ object: call.machine.nameOf(object), offset: 0n });
  }
}

/** The result that the contract leaves no choice about, if there is one. */
export function fixedResult(call: OutsideCall): RuntimeValue | undefined {
  const { machine, instruction, contract, callee, args, types } = call;
  const returned = contract.parameters.findIndex(({ isReturned }) => isReturned);
  const isOwnType = !callee || callee.functionType === instruction.details.functionType;
  if (returned >= 0 && returned < args.length && isOwnType) {
    return reinterpret(machine, args[returned], types[returned], instruction.type);
  }
  const factors = callee?.attributes.fn.get('allocsize')?.numbers;
  // A check looks for trouble. A program is given values that it can go on with.
  const isFresh = contract.allocates || factors !== undefined || machine.process !== undefined;
  if (!isFresh || instruction.type.kind !== 'pointer') return undefined;
  const size = factors?.reduce((product, index) => {
    return product * (wellDefined(args[Number(index)] ?? 1n, `a size for ${call.name}`) as bigint);
  }, 1n);
  const aligned = callee?.args.find(({ attributes }) => attributes.has('allocalign'));
  const align = aligned && args[aligned.index];
  const promised = callee?.attributes.result.number('align') ?? 1n;
  const least = typeof align === 'bigint' && align > promised && align <= 4096n ? align : promised;
  if (least & (least - 1n)) return NULL;
  return allocate(machine, instruction, size ?? UNSTATED_SIZE, 'zeroed', Number(least));
}

/** `isSpoilt` says that the function has seen undef or poison. */
export function madeUpResult(
  call: OutsideCall,
  known: Knowledge,
  random: Random,
  isSpoilt: boolean,
): RuntimeValue {
  const { machine, instruction, callee, name } = call;
  const isAlwaysDefined =
    call.has(Vow.nocreateundeforpoison | Vow.speculatable) ||
    callee?.attributes.result.has('noundef') === true ||
    machine.process !== undefined;
  if (isSpoilt && isAlwaysDefined) {
    machine.approximate('undef or poison given to a function', Extent.poison);
  }
  return filled(instruction.type, (type) => {
    const [isOdd, isPoison] = [random.chance(0.06), random.chance(0.7)];
    if (!isAlwaysDefined) {
      if (isSpoilt) return machine.poison(`${name} has read undef or poison`);
      machine.outside.hasGivenUndef ||= isOdd && !isPoison;
      if (isOdd)
        return isPoison ? machine.poison(`${name} may return poison`) : anyValueOf(machine, type);
    }
    return scalarResult(call, known, random, type);
  });
}

function scalarResult(
  call: OutsideCall,
  { shared, kept }: Knowledge,
  random: Random,
  type: Type,
): Scalar {
  if (type.kind === 'integer' || type.kind === 'float') return sampleNumber(random, type);
  if (type.kind !== 'pointer') return unsupported(`a function that returns a ${type.kind}`);
  const kind = random.below(10);
  const returnable = call.pointers.filter((index) => {
    return termsAt(call.contract, index).capturesByReturning === Captures.all;
  });
  if (kind < 2 && returnable.length > 0) {
    return call.capture(random.pick(returnable), 'capturesByReturning') as Scalar;
  }
  const remembers = accessTo(call.contract.effects, 'inaccessiblemem') === Access.readwrite;
  if (kind < 5 && remembers && call.may(Access.read) && kept.length > 0)
    return random.pick(kept) as Scalar;
  if (kind === 5 || shared.length === 0) return NULL;
  return random.pick(shared).start.plus(random.chance(0.1) ? 1 : 0);
}
