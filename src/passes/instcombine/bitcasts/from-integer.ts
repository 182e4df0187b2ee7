/**
 * A vector that is made of an integer, which was itself put together from lanes.
 *
 *   %l = zext i8 %a to i16
 *   %w = zext i8 %b to i16
 *   %h = shl i16 %w, 8
 *   %i = or i16 %l, %h                        %v = insertelement <2 x i8> poison, i8 %a, i64 0
 *   %r = bitcast i16 %i to <2 x i8>     =>    %r = insertelement <2 x i8> %v, i8 %b, i64 1
 */
import {
  integerOfType,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
} from '../../../core/ir/constants';
import { is, isCast } from '../../../core/ir/instruction';
import {
  integerType,
  scalarType,
  scalarWidth,
  vectorType,
  type Type,
} from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { laneIndex } from '../vectors/build';
import { laneCount, maskOf } from '../vectors/masks';

/** Truncating or extending all the bits of a vector drops lanes, or adds lanes of zero. */
const RESIZED_VECTOR = combine(['bitcast'], (cast, cx) => {
  const [resized, length] = [cast.value, laneCount(cast)];
  if (
    length === 0 ||
    resized.type.kind !== 'integer' ||
    !(is(resized, 'trunc') || is(resized, 'zext'))
  )
    return false;
  const source = is(resized.value, 'bitcast') ? resized.value.value : undefined;
  const count = source ? laneCount(source) : 0;
  if (!source || count === 0 || scalarWidth(source.type) !== scalarWidth(cast.type)) return false;
  const skipped = cx.layout.bigEndian ? count - length : 0;
  const mask = maskOf(length, (lane) =>
    lane + skipped >= 0 && lane + skipped < count ? lane + skipped : count,
  );
  return cx.replace(cast, why`${resized} only changes how many lanes ${source} has`, (b) => {
    const alike = b.cast('bitcast', source, vectorType(scalarType(cast.type), count));
    return b.shuffle(alike, (length > count ? nullValue : poison)(alike.type), mask);
  });
});

const MAX_PIECES = 256;

/** The values of type `element` that make up an integer, by their places from its low end. */
function piecesOf(whole: Value, element: Type): Map<number, Value> | undefined {
  const width = scalarWidth(element);
  const pieces = new Map<number, Value>();
  /** `end` is the place from which its bits are lost. */
  const pending = [{ value: whole, place: 0, end: scalarWidth(whole.type) / width }];
  for (const { value, place, end } of pending) {
    const count = scalarWidth(value.type) / width;
    if (pending.length > MAX_PIECES || value.type.kind === 'vector' || !Number.isInteger(count))
      return undefined;
    if (isUndefOrPoison(value) || isNullValue(value) || place >= end) continue;
    const add = (part: Value, offset = 0): number =>
      pending.push({ value: part, place: place + offset, end: Math.min(end, place + count) });
    if (value.type === element || (value.kind === 'int' && count === 1)) {
      if (pieces.has(place)) return undefined;
      pieces.set(place, value);
    } else if (value.kind === 'int') {
      for (let at = 0; at < count; at++)
        add(integerOfType(integerType(width), value.value >> BigInt(at * width)), at);
    } else if (!value.hasOneUse) return undefined;
    else if (isCast(value) && (value.opcode === 'bitcast' || value.opcode === 'zext'))
      add(value.value);
    else if (is(value, 'or')) for (const operand of value.operands) add(operand);
    else {
      const offset = is(value, 'shl') ? Number(integerValue(value.right)) / width : NaN;
      if (!is(value, 'shl') || !Number.isInteger(offset)) return undefined;
      add(value.left, offset);
    }
  }
  return pieces;
}

const FROM_PIECES = combine(['bitcast'], (cast, cx) => {
  const [{ value, type }, length] = [cast, laneCount(cast)];
  const pieces = length > 0 && value.type.kind === 'integer' && piecesOf(value, scalarType(type));
  if (!pieces) return false;
  return cx.replace(cast, why`${value} is put together from the lanes of ${cast}`, (b) => {
    let vector: Value = nullValue(type);
    for (let lane = 0; lane < length; lane++) {
      const piece = pieces.get(cx.layout.bigEndian ? length - 1 - lane : lane);
      if (piece)
        vector = b.insertElement(
          vector,
          b.cast('bitcast', piece, scalarType(type)),
          laneIndex(lane),
        );
    }
    return vector;
  });
});

export const FROM_INTEGER: Combines = [RESIZED_VECTOR, FROM_PIECES];
