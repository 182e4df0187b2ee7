/** Values to bytes, and bytes to values. */
import { storeSize } from '../../../core/ir/type-layout';
import { memberCount, scalarWidth, type Type } from '../../../core/ir/types';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';
import { concat, extract, zeroExtend } from '../terms/bits';
import { isUndef } from '../terms/choices';
import { bitOf, equal, equals } from '../terms/compare';
import { allOf, and, ite, not } from '../terms/logic';
import { plus } from '../terms/sums';
import { constant, FALSE, isConstant, unknown, type Term } from '../terms/term';
import { defined, scalarsOf, type Lane, type Lanes } from '../values/lanes';
import { provenanceOfNumber } from './addresses';
import { bytesOf, hasPoison, inMemoryOrder, isPacked, laneOffsets, type Bytes } from './bytes';
import { escape } from './escapes';
import { mapLeaves, nullProvenance } from './provenance';
import { rewrite } from '../terms/rewrite';

const MAX_BYTES = 4096;

export function sizeOf(cx: Execution, type: Type): number {
  scalarsOf(type);
  const size = storeSize(cx.layout, type);
  return size > MAX_BYTES ? notCovered(`values of more than ${MAX_BYTES} bytes`) : Number(size);
}

export function undefBytes(cx: Execution, size: number): Bytes {
  return bytesOf(cx.choice('undef', 8 * size), FALSE, nullProvenance());
}

/** The bits that a type such as `i1` leaves over in its last byte are undef. */
export function bytesOfLane(cx: Execution, { bits, poison, provenance }: Lane): Bytes {
  const spare = -bits.width & 7;
  const whole = spare === 0 ? bits : concat([cx.choice('undef', spare), bits]);
  return bytesOf(inMemoryOrder(cx.layout, whole), poison, provenance);
}

/** The value as pieces from the lowest address, with undef for its padding. */
export function piecesOfValue(cx: Execution, lanes: Lanes, type: Type): Bytes[] {
  if (isPacked(type)) return [pack(cx, lanes)];
  const pieces: Bytes[] = [];
  let end = 0;
  const padTo = (offset: number): void => {
    if (offset > end) pieces.push(undefBytes(cx, offset - end));
    end = offset;
  };
  for (const [index, offset] of laneOffsets(cx.layout, type).entries()) {
    padTo(offset);
    const bytes = bytesOfLane(cx, lanes[index]);
    pieces.push(bytes);
    end += bytes.poison.length;
  }
  padTo(sizeOf(cx, type));
  return pieces;
}

/** `read` gives the bytes at an offset into the value. `place` is equal for reads of one address. */
export function valueOfBytes(
  cx: Execution,
  type: Type,
  place: string,
  read: (offset: number, size: number) => Bytes,
): Lanes {
  if (isPacked(type)) return unpack(cx, read(0, sizeOf(cx, type)), type, place);
  const offsets = laneOffsets(cx.layout, type);
  return scalarsOf(type).map((scalar, index) => {
    const width = cx.widthOf(scalar);
    const bytes = read(offsets[index], Math.ceil(width / 8));
    const whole = inMemoryOrder(cx.layout, bytes.bits);
    const [bits, poison] = [extract(whole, 0, width), hasPoison(bytes)];
    requirePadded(cx, whole, width, place);
    if (scalar.kind === 'pointer') {
      return { bits, poison, provenance: provenanceOfBytes(cx, bytes, bits, scalar.addressSpace) };
    }
    for (const provenance of new Set(bytes.provenance)) escape(cx, provenance, 'as a number');
    return { bits, poison };
  });
}

/** A load that leaves bits over in its last byte is defined only after a store of its own type. */
function requirePadded(cx: Execution, whole: Term, width: number, place: string): void {
  const spare = width < whole.width ? extract(whole, width, whole.width - width) : undefined;
  if (spare && !(isUndef(spare) && spare.args.length === 0))
    cx.suspect(`loads ${width} bits from ${place}`);
}

function pack(cx: Execution, lanes: Lanes): Bytes {
  const joined = (part: (lane: Lane) => Term): Term =>
    concat((cx.layout.bigEndian ? lanes : lanes.toReversed()).map(part));
  const bytes = bytesOfLane(cx, defined(joined(({ bits }) => bits)));
  const mask = joined(({ bits, poison }) =>
    ite(poison, constant(-1, bits.width), constant(0, bits.width)),
  );
  const masks = inMemoryOrder(cx.layout, zeroExtend(mask, bytes.bits.width));
  return { ...bytes, poison: bytes.poison.map((_, at) => extract(masks, 8 * at, 8)) };
}

function unpack(cx: Execution, bytes: Bytes, type: Type, place: string): Lanes {
  const [count, width] = [memberCount(type), scalarWidth(type)];
  const bits = inMemoryOrder(cx.layout, bytes.bits);
  requirePadded(cx, bits, count * width, place);
  for (const provenance of new Set(bytes.provenance)) escape(cx, provenance, 'as a number');
  // A byte from the outside that has poison may have it in only some of its bits.
  const masks = bytes.poison.map((poison) => {
    if (poison.width > 0) return poison;
    const bitsOfByte = Array.from(
      { length: 8 },
      (_, bit) =>
        rewrite([poison], (term, args) => {
          const isOfByte =
            term.op === 'unknown' && /^(initial|written|buffer).* poison$/.test(term.name);
          return isOfByte ? and(term, unknown(`${term.name} bit ${bit}`, 0, args)) : undefined;
        })[0],
    );
    return concat(bitsOfByte.map(bitOf));
  });
  const mask = inMemoryOrder(cx.layout, concat(masks.toReversed()));
  const lanes = Array.from({ length: count }, (_, at) => {
    return {
      bits: extract(bits, at * width, width),
      poison: not(equals(extract(mask, at * width, width), 0)),
    };
  });
  return cx.layout.bigEndian ? lanes.toReversed() : lanes;
}

/** Bytes that are not all from one pointer make a pointer as `inttoptr` would. */
function provenanceOfBytes(cx: Execution, { provenance }: Bytes, bits: Term, space: number): Term {
  const [first, ...others] = provenance.map((tree, at) =>
    mapLeaves(tree, (leaf) => {
      if (isConstant(leaf)) return leaf;
      return unknown(
        leaf.name,
        leaf.width,
        leaf.args.with(-1, plus(leaf.args[leaf.args.length - 1], -at)),
      );
    }),
  );
  const fromNumber = (): Term => provenanceOfNumber(cx, bits, space);
  const whole = cx.memory.pointerFromBytes(first, space, fromNumber);
  if (others.every((other) => other === first)) return whole;
  for (const tree of provenance) escape(cx, tree, 'as a number');
  return ite(allOf(others.map((other) => equal(first, other))), whole, fromNumber());
}
