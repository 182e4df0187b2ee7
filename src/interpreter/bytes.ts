/** Values as bytes in memory. Poison is kept byte by byte, and undef bit by bit. */
import { allocationSize, sizeInBits, storeSize, structLayout } from '../core/ir/type-layout';
import { integerType, scalarWidth, type Type } from '../core/ir/types';
import { wrap } from '../core/numeric/integer';
import type { DataLayout } from '../core/target/data-layout';
import { Extent } from './doubts';
import type { Machine } from './machine';
import { UNDEF_CELL, type Contents, type MemoryObject } from './memory';
import { reinterpret } from './operations/casts';
import { isNan } from './operations/floats';
import type { InputByte } from './scenario';
import { unsupported } from './stop';
import { withFreeBits, withoutList } from './undef';
import {
  filled,
  hasMembers,
  memberTypes,
  Pointer,
  Poison,
  scalarsOf,
  Undef,
  type RuntimeValue,
  type Scalar,
} from './values';

/** How the values of one type are read and written. The access must have been checked. */
interface Codec {
  readonly size: number;
  read(machine: Machine, object: Contents, offset: number): RuntimeValue;
  write(machine: Machine, object: MemoryObject, offset: number, value: RuntimeValue): void;
}

const codecs = new WeakMap<DataLayout, WeakMap<Type, Codec>>();

export function codecOf(layout: DataLayout, type: Type): Codec {
  let known = codecs.get(layout);
  if (!known) codecs.set(layout, (known = new WeakMap()));
  let codec = known.get(type);
  if (!codec) known.set(type, (codec = newCodec(layout, type)));
  return codec;
}

function newCodec(layout: DataLayout, type: Type): Codec {
  if (type.kind === 'vector' && scalarWidth(type) % 8 !== 0) return packedCodec(layout, type);
  if (hasMembers(type)) return memberCodec(layout, type);
  if (type.kind === 'target' || type.kind === 'x86_amx') unsupported('values of a target type');
  return scalarCodec(layout, type);
}

export function memberOffset(layout: DataLayout, type: Type, index: number): number {
  if (type.kind === 'struct') return Number(structLayout(layout, type).offsets[index]);
  if (type.kind === 'vector') return index * Number(storeSize(layout, type.element));
  return type.kind === 'array' ? index * Number(allocationSize(layout, type.element)) : 0;
}

function memberCodec(layout: DataLayout, type: Type): Codec {
  const members = memberTypes(type).map((member, index) => {
    return { codec: codecOf(layout, member), at: memberOffset(layout, type, index) };
  });
  const size = Number(storeSize(layout, type));
  const isPadded = members.reduce((sum, { codec }) => sum + codec.size, 0) < size;
  return {
    size,
    read: (machine, object, offset) =>
      members.map(({ codec, at }) => codec.read(machine, object, offset + at)),
    write(machine, object, offset, value) {
      if (isPadded) {
        // The Language Reference says undef, but passes drop these bytes as if they were poison.
        const isPoison = machine.leewayForAll('padding');
        const mark = isPoison ? machine.poison('it is the padding of an aggregate') : undefined;
        fillBytes(object, offset, size, UNDEF_CELL, mark);
      }
      const values = value as readonly RuntimeValue[];
      members.forEach(({ codec, at }, n) => codec.write(machine, object, offset + at, values[n]));
    },
  };
}

/** A vector such as `<8 x i1>` is stored as the integer with the same bits. */
function packedCodec(layout: DataLayout, type: Type): Codec {
  const whole = integerType(Number(sizeInBits(layout, type)));
  const codec = codecOf(layout, whole);
  const refuse = (): never => unsupported('poison in some lanes of a vector of partial bytes');
  return {
    size: codec.size,
    read(machine, object, offset) {
      const bits = codec.read(machine, object, offset);
      if (!(bits instanceof Poison)) return reinterpret(machine, bits, whole, type);
      return bits.isSpread ? refuse() : filled(type, () => bits);
    },
    write(machine, object, offset, value) {
      const lanes = scalarsOf(value);
      const poisoned = lanes.filter((lane) => lane instanceof Poison).length;
      if (poisoned > 0 && poisoned < lanes.length) refuse();
      codec.write(machine, object, offset, reinterpret(machine, value, type, whole));
    },
  };
}

function scalarCodec(layout: DataLayout, type: Type): Codec {
  const size = Number(storeSize(layout, type));
  const width = Number(sizeInBits(layout, type));
  const { bigEndian } = layout;
  const isPointer = type.kind === 'pointer';
  const hasSpareBits = width % 8 !== 0;
  /** The bits of the last byte that a store leaves unspecified. */
  const spareBits = (0xff << (width % 8)) & 0xff;

  function read(machine: Machine, object: Contents, offset: number): Scalar {
    const { cells, marks } = object;
    let stored = isPointer ? marks?.[offset] : undefined;
    let anyCell = 0;
    for (let at = offset; at < offset + size; at++) {
      anyCell |= cells[at];
      const mark = marks?.[at];
      if (mark instanceof Poison) return size === 1 ? mark : spreadOver(mark, object, offset, size);
      if (mark !== stored) stored = undefined;
      if (mark && !stored) machine.memory.expose(mark);
    }
    let bits = gather(cells, offset, size, bigEndian, 0);
    // Only a store of the same type, which leaves the spare bits undef, gives such a load a value.
    const isForeign =
      hasSpareBits && !(anyCell & UNDEF_CELL) && 'isLocal' in object && object.isLocal;
    if (isForeign || (hasSpareBits && bits !== wrap(bits, width))) {
      machine.approximate('the spare bits of a loaded integer', Extent.poison);
      bits = wrap(bits, width);
    }
    if (anyCell & UNDEF_CELL) {
      const mask = wrap(gather(cells, offset, size, bigEndian, 8), width);
      if (mask !== 0n) return withFreeBits(bits, mask);
    }
    if (!isPointer) return bits;
    return stored instanceof Pointer && stored.address === bits ? stored : new Pointer(bits);
  }

  function write(machine: Machine, object: MemoryObject, offset: number, given: Scalar): void {
    const value = given instanceof Undef ? withoutList(machine, given) : given;
    // The Language Reference does not say at which end they are, in big-endian memory.
    if (hasSpareBits && bigEndian && width > 8) {
      machine.approximate('the spare bits of a stored integer', Extent.undef);
    }
    if (value instanceof Poison) return fillBytes(object, offset, size, 0, value);
    const mark = value instanceof Pointer && value.object ? value : undefined;
    fillBytes(object, offset, size, 0, mark);
    if (typeof value === 'bigint') {
      scatter(object.cells, offset, size, bigEndian, value, 0);
      if (type.kind === 'float' && isNan(type.format, value)) machine.observeNan(Extent.nanBits);
    } else if (value instanceof Pointer) {
      scatter(object.cells, offset, size, bigEndian, value.address, 0);
      if (value.loan) object.noteStored(value);
    } else {
      scatter(object.cells, offset, size, bigEndian, value.bits, 0);
      scatter(object.cells, offset, size, bigEndian, value.mask, 8);
    }
    if (hasSpareBits) object.cells[bigEndian ? offset : offset + size - 1] |= spareBits << 8;
  }

  return { size, read, write };
}

function spreadOver(
  poison: Poison,
  { marks = [] }: Contents,
  offset: number,
  size: number,
): Poison {
  for (let at = offset; at < offset + size; at++) {
    if (!(marks[at] instanceof Poison)) return new Poison(poison.cause, poison.origin, true);
  }
  return poison;
}

/** The number in one half of each cell. It goes four bytes at a time, because bigints are slow. */
function gather(
  cells: Uint16Array,
  offset: number,
  size: number,
  bigEndian: boolean,
  half: number,
): bigint {
  let result = 0n;
  let word = 0;
  for (let byte = size - 1; byte >= 0; byte--) {
    word = word * 256 + ((cells[offset + (bigEndian ? size - 1 - byte : byte)] >> half) & 0xff);
    if (byte % 4 !== 0) continue;
    result = result === 0n ? BigInt(word) : (result << 32n) | BigInt(word);
    word = 0;
  }
  return result;
}

function scatter(
  cells: Uint16Array,
  offset: number,
  size: number,
  bigEndian: boolean,
  bits: bigint,
  half: number,
): void {
  let word = 0;
  for (let byte = 0; byte < size; byte++) {
    if (byte % 4 === 0) word = Number(size <= 4 ? bits : wrap(bits >> BigInt(8 * byte), 32));
    cells[offset + (bigEndian ? size - 1 - byte : byte)] |= (word & 0xff) << half;
    word >>>= 8;
  }
}

/** The bytes of a number, in the order that memory holds them. */
export function bytesOfNumber({ bigEndian }: DataLayout, bits: bigint, size: number): number[] {
  const bytes = Array.from({ length: size }, (_, at) => Number((bits >> BigInt(8 * at)) & 0xffn));
  return bigEndian ? bytes.toReversed() : bytes;
}

/** With its closing zero. `bytes` has a character for each byte. */
export function bytesOfCString(bytes: string): number[] {
  return Array.from(`${bytes}\0`, (byte) => byte.charCodeAt(0));
}

export function fillBytes(
  object: MemoryObject,
  offset: number,
  size: number,
  cell: number,
  mark?: Poison | Pointer,
): void {
  const { cells } = object;
  if (mark) object.marks ??= [];
  const { marks } = object;
  for (let at = offset; at < offset + size; at++) {
    cells[at] = cell;
    if (marks && (mark || at < marks.length)) marks[at] = mark;
  }
}

/** Writes the bytes of a scenario. `name` is what to blame for poison among them. */
export function writeInputBytes(
  object: MemoryObject,
  offset: number,
  bytes: readonly InputByte[],
  name: string,
): void {
  const size = Math.min(bytes.length, object.size - offset);
  if (object.marks) fillBytes(object, offset, size, 0);
  for (let at = 0; at < size; at++) {
    const byte = bytes[at];
    if (byte !== 'poison') object.cells[offset + at] = byte === 'undef' ? UNDEF_CELL : byte;
    else fillBytes(object, offset + at, 1, 0, new Poison(`${name} holds poison`, undefined));
  }
}

/** The two ranges may overlap. */
export function copyBytes(
  to: MemoryObject,
  toOffset: number,
  from: MemoryObject,
  fromOffset: number,
  size: number,
): void {
  to.cells.set(from.cells.subarray(fromOffset, fromOffset + size), toOffset);
  if (from.doubts ?? to.doubts) {
    const copied = from.doubts?.slice(fromOffset, fromOffset + size);
    const doubts = (to.doubts ??= []);
    for (let at = 0; at < size; at++) doubts[toOffset + at] = copied?.[at];
  }
  if (!from.marks && !to.marks) return;
  const copied = from.marks?.slice(fromOffset, fromOffset + size);
  const marks = (to.marks ??= []);
  for (let at = 0; at < size; at++) {
    const mark = (marks[toOffset + at] = copied?.[at]);
    if (mark instanceof Pointer && mark.loan) to.noteStored(mark);
  }
}
