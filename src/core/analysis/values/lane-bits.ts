/** Known bits through the operations that move lanes, where a user may need only some of them. */
import { integerValue } from '../../ir/constants';
import { is } from '../../ir/instruction';
import type { Operation } from '../../ir/operation';
import { scalarWidth, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { KnownBits } from '../../numeric/known-bits';
import type { DataLayout } from '../../target/data-layout';
import { laneOf, laneSources } from './lanes';

/** The lanes that are asked about, or nothing for all. */
export type Lanes = readonly number[] | undefined;
type BitsOf = (value: Value, lanes: Lanes) => KnownBits;

/** A scalar has one lane, and a scalable vector cannot list its own. */
function allLanes(type: Type): Lanes {
  if (type.kind !== 'vector') return [0];
  return type.scalable ? undefined : Array.from({ length: type.length }, (_, lane) => lane);
}

function originsOf(value: Value, lanes: Lanes): [Value, Lanes][] {
  const wanted = lanes ?? allLanes(value.type);
  const anyLane = (): [Value, Lanes][] => laneSources(value).map((source) => [source, undefined]);
  if (!wanted) return anyLane();
  if (value.kind === 'aggregate') return wanted.map((lane) => [value.operands[lane], undefined]);
  if (value.kind !== 'instruction') return [];
  const [first, second] = value.operands;
  const length = allLanes(first.type)?.length ?? 0;
  if (is(value, 'shufflevector')) {
    const taken = wanted.map((lane) => value.details.positions[lane]);
    return [
      [first, taken.filter((position) => position >= 0 && position < length)],
      [second, taken.filter((position) => position >= length).map((position) => position - length)],
    ];
  }
  const index = Number(integerValue(value.operand(value.operandCount - 1)) ?? Infinity);
  if (index >= length) return anyLane();
  if (is(value, 'extractelement')) {
    const scalar = laneOf(first, index);
    return [scalar ? [scalar, undefined] : [first, [index]]];
  }
  return [
    [second, wanted.includes(index) ? undefined : []],
    [first, wanted.filter((lane) => lane !== index)],
  ];
}

/** For a constant vector, `insertelement`, `extractelement` and `shufflevector`. */
export function movedBits(value: Value, lanes: Lanes, width: number, bitsOf: BitsOf): KnownBits {
  let bits: KnownBits | undefined;
  for (const [source, own] of originsOf(value, lanes)) {
    if (source.kind === 'poison' || own?.length === 0) continue;
    const next = bitsOf(source, own);
    bits = bits?.either(next) ?? next;
    if (bits.isUnknown) break;
  }
  return bits ?? KnownBits.unknown(width);
}

/** For a `bitcast` of integers that joins lanes into wider ones, or splits them. */
export function regroupedBits(
  { type, operands: [source] }: Operation,
  lanes: Lanes,
  { bigEndian }: DataLayout,
  bitsOf: BitsOf,
): KnownBits {
  const [width, from] = [scalarWidth(type), scalarWidth(source.type)];
  const wanted = lanes ?? allLanes(type);
  const count = Math.max(width / from, from / width);
  let bits = KnownBits.unknown(width);
  if (!Number.isInteger(count) || !wanted) return bits;
  const placeOf = (part: number): bigint =>
    BigInt((bigEndian ? count - 1 - part : part) * Math.min(width, from));
  if (from < width) {
    for (let part = 0; part < count; part++) {
      const own = bitsOf(
        source,
        wanted.map((lane) => lane * count + part),
      );
      bits = bits.both(own.rearranged((x) => x << placeOf(part), width));
    }
    return bits;
  }
  const whole = bitsOf(source, [...new Set(wanted.map((lane) => Math.floor(lane / count)))]);
  return wanted
    .map((lane) => whole.rearranged((x) => x >> placeOf(lane % count), width))
    .reduce((a, b) => a.either(b));
}
