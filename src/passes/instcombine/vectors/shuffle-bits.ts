/** Shuffles of vectors that are other values, cut into lanes of another size. */
import { simplifyOperation } from '../../../core/analysis/simplify';
import { poison } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { shuffleType } from '../../../core/ir/fold-members';
import { is } from '../../../core/ir/instruction';
import { plainOperation } from '../../../core/ir/operation';
import { scalarType, scalarWidth, vectorType } from '../../../core/ir/types';
import { type Value } from '../../../core/ir/values';
import { groupedBy } from '../../../core/support/lists';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { laneIndex, permute } from './build';
import { follows, isPrefix, laneCount, maskOf, POISON_LANE, type Mask } from './masks';

const OF_TWO_BITCASTS = combine(['shufflevector'], (shuffle, cx) => {
  const [left, right] = shuffle.operands;
  if (!is(left, 'bitcast') || !is(right, 'bitcast') || !(left.hasOneUse || right.hasOneUse))
    return false;
  const [x, y] = [left.value, right.value];
  if (x.type !== y.type || laneCount(x) === 0 || laneCount(x) !== laneCount(left)) return false;
  return cx.replace(shuffle, why`Moved ${shuffle} above the bitcasts of ${x} and ${y}`, (b) =>
    b.cast('bitcast', b.shuffle(x, y, shuffle.details.positions), shuffle.type),
  );
});

/** The same movement of bits, for a vector that is cut into `length` lanes. */
function rescaled(mask: Mask, length: number): Mask | undefined {
  const parts = Math.max(length / mask.length, mask.length / length);
  if (!Number.isInteger(parts)) return undefined;
  const split = (coarse: Mask): Mask =>
    coarse.flatMap((position) =>
      maskOf(parts, (part) => (position < 0 ? POISON_LANE : position * parts + part)),
    );
  if (length >= mask.length) return split(mask);
  const joined = maskOf(length, (lane) => Math.floor(mask[lane * parts] / parts));
  return split(joined).every((position, lane) => position === mask[lane]) ? joined : undefined;
}

const NEEDLESS_UNDER_BITCAST = combine(['shufflevector'], (shuffle, cx) => {
  const cast = shuffle.operand(0);
  if (
    !is(cast, 'bitcast') ||
    shuffle.details.positions.some((position) => position >= laneCount(cast)) ||
    cast.type !== shuffle.type
  )
    return false;
  const { value: source } = cast;
  const positions =
    laneCount(source) > 0 &&
    laneCount(cast) > 0 &&
    rescaled(shuffle.details.positions, laneCount(source));
  if (!positions) return false;
  const operation = plainOperation('shufflevector', shuffleType(source.type, positions.length), [
    source,
    poison(source.type),
  ]);
  const simpler = simplifyOperation({ ...operation, details: { positions } }, cx.query);
  return (
    simpler &&
    cx.replace(shuffle, why`In the lanes of ${source}, ${shuffle} comes to ${simpler.value}`, (b) =>
      b.cast('bitcast', simpler.value, shuffle.type),
    )
  );
});

const PREFIX_OF_INSERTED = combine(['shufflevector'], (shuffle, cx) => {
  const cast = shuffle.operand(0);
  if (!isPrefix(shuffle) || !is(cast, 'bitcast') || !is(cast.value, 'insertelement')) return false;
  const [, scalar, index] = cast.value.operands;
  const width = scalarWidth(shuffle.type) * laneCount(shuffle);
  if (
    index.kind !== 'int' ||
    index.value !== 0n ||
    scalar.type.kind === 'pointer' ||
    scalarWidth(scalar.type) !== width
  )
    return false;
  return cx.replace(shuffle, why`${shuffle} is just the bits of ${scalar}`, (b) =>
    b.cast('bitcast', scalar, shuffle.type),
  );
});

export const OF_BITCASTS: Combines = [OF_TWO_BITCASTS, NEEDLESS_UNDER_BITCAST, PREFIX_OF_INSERTED];

/** It picks the low part of each wider lane. */
export const TRUNCATING_SHUFFLE = combine(['shufflevector'], (shuffle, cx) => {
  const [cast, mask] = [shuffle.operand(0), shuffle.details.positions];
  if (!is(cast, 'bitcast') || laneCount(cast.value) !== mask.length) return false;
  const { value: source } = cast;
  const parts = laneCount(cast) / mask.length;
  if (
    parts < 2 ||
    !Number.isInteger(parts) ||
    [source, shuffle].some(({ type }) => scalarType(type).kind !== 'integer')
  )
    return false;
  if (!follows(mask, (lane) => lane * parts + (cx.layout.bigEndian ? parts - 1 : 0))) return false;
  return cx.replace(shuffle, why`${shuffle} takes the low bits of each lane of ${source}`, (b) =>
    b.cast('trunc', source, shuffle.type),
  );
});

/** Neighbouring lanes that are then read as one scalar are one lane of a coarser vector. */
export const PART_AS_SCALAR = combine(['shufflevector'], (shuffle, cx) => {
  const [source, mask] = [shuffle.operand(0), shuffle.details.positions];
  const [length, count, start] = [laneCount(source), mask.length, mask[0]];
  const isRun =
    start >= 0 && mask[count - 1] === start + count - 1 && follows(mask, (lane) => start + lane);
  if (!isRun || count === length || start + count > length || length % count !== 0) return false;
  const casts = shuffle.users.filter((user) => is(user, 'bitcast')).filter(isFinalScalar);
  if (casts.length === 0) return false;
  return cx.change(
    shuffle,
    why`${shuffle} is read as a scalar, which is one lane of ${source} if that is cut more coarsely`,
    (b) => {
      const isAligned = start % count === 0;
      const aligned = isAligned
        ? source
        : permute(
            b,
            source,
            maskOf(length, (lane) => (lane < count ? start + lane : POISON_LANE)),
          );
      for (const [type, alike] of groupedBy(casts, (cast) => cast.type)) {
        const coarse = b.cast('bitcast', aligned, vectorType(type, length / count));
        for (const cast of alike) {
          cx.replaceUses(cast, b.extractElement(coarse, laneIndex(isAligned ? start / count : 0)));
          erase(cast);
        }
      }
    },
  );
});

/** One that is only cast again had better be joined with that cast. */
function isFinalScalar(cast: Value): boolean {
  const isCastAgain = cast.hasOneUse && is(cast.users[0], 'bitcast');
  return cast.hasUses && !isCastAgain && ['integer', 'float'].includes(cast.type.kind);
}
