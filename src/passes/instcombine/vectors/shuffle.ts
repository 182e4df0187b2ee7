/** `shufflevector`: its canonical form, and shuffles of shuffles and of insertions. */
import { poison } from '../../../core/ir/constants';
import { setDetails, setOperand, swapOperands } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoPhi } from '../shared/into-phi';
import { foldIntoSelect } from '../shared/into-select';
import { BLENDS } from './blends';
import { laneIndex, splat } from './build';
import { demandedLanes } from './demanded-lanes';
import {
  areSameMask,
  exchanged,
  follows,
  isBlank,
  isBlend,
  isPadding,
  isPrefix,
  isUnary,
  laneCount,
  laneNamedBy,
  POISON_LANE,
  splatPosition,
  type Shuffle,
} from './masks';
import { REORDER_OPERANDS } from './reorder';
import { OF_BITCASTS, PART_AS_SCALAR, TRUNCATING_SHUFFLE } from './shuffle-bits';
import { NARROW_SELECT, OF_LIKE_OPERATIONS, SPLAT_OF_OPERATION } from './shuffle-operations';

/** For the combines that look at lanes, of which a scalable vector has no list. */
function ofFixedLength(
  apply: (shuffle: Shuffle, length: number, cx: Combiner) => boolean | undefined,
): Combines {
  return combine(['shufflevector'], (shuffle, cx) => {
    const length = laneCount(shuffle.operand(0));
    return length > 0 && apply(shuffle, length, cx);
  });
}

const UNUSED_SECOND = combine(['shufflevector'], (shuffle, cx) => {
  const second = shuffle.operand(1);
  if (second.kind === 'poison' || !follows(shuffle.details.positions, () => 0)) return false;
  return cx.change(shuffle, why`${shuffle} needs no lane of ${second}`, () =>
    setOperand(shuffle, 1, poison(second.type)),
  );
});

const ONE_SOURCE = ofFixedLength((shuffle, length, cx) => {
  const [left, right] = shuffle.operands;
  if (left !== right) return false;
  return cx.change(
    shuffle,
    why`Both operands of ${shuffle} are ${left}, so the first will do`,
    () => {
      setOperand(shuffle, 1, poison(left.type));
      setDetails(shuffle, {
        positions: shuffle.details.positions.map((position) => position % length),
      });
    },
  );
});

const OPERAND_ORDER = ofFixedLength((shuffle, length, cx) => {
  const [[left, right], mask] = [shuffle.operands, shuffle.details.positions];
  if (isBlank(right) || !(isBlank(left) || (isBlend(shuffle) && mask[0] >= length))) return false;
  return cx.change(
    shuffle,
    why`Swapped the operands of ${shuffle}: the one that it starts with goes on the left`,
    () => {
      swapOperands(shuffle);
      setDetails(shuffle, { positions: exchanged(mask, length) });
    },
  );
});

const SPLAT_FROM_FIRST_LANE = ofFixedLength((shuffle, _, cx) => {
  const [source, mask] = [shuffle.operand(0), shuffle.details.positions];
  if (
    !isUnary(shuffle) ||
    !is(source, 'insertelement') ||
    !source.hasOneUse ||
    source.operand(0).kind !== 'poison'
  )
    return false;
  if (!laneNamedBy(source) || follows(mask, () => 0)) return false;
  return cx.replace(shuffle, why`A splat such as ${shuffle} is made from lane 0`, (b) =>
    splat(
      b,
      source.operand(1),
      shuffle.type,
      mask.map((position) => Math.min(position, 0)),
    ),
  );
});

const PREFIX_OF_SHUFFLE = ofFixedLength((shuffle, _, cx) => {
  const inner = shuffle.operand(0);
  if (!isUnary(shuffle) || !isPrefix(shuffle) || !is(inner, 'shufflevector') || !inner.hasOneUse)
    return false;
  return cx.replace(
    shuffle,
    why`${shuffle} keeps the first lanes of ${inner}, which need make no more`,
    (b) =>
      b.shuffle(
        inner.operand(0),
        inner.operand(1),
        shuffle.details.positions.map(
          (position) => inner.details.positions[position] ?? POISON_LANE,
        ),
      ),
  );
});

const PAST_INSERTION = ofFixedLength((shuffle, length, cx) =>
  shuffle.operands.some((source, side) => {
    const lane = is(source, 'insertelement') ? laneNamedBy(source) : undefined;
    if (
      !is(source, 'insertelement') ||
      lane === undefined ||
      shuffle.details.positions.includes(lane + side * length)
    )
      return false;
    return cx.change(shuffle, why`${shuffle} does not take the lane that ${source} writes`, () =>
      setOperand(shuffle, side, source.operand(0)),
    );
  }),
);

/** It takes the one lane that was inserted into one operand, and leaves the other operand in place. */
const TO_INSERTION = ofFixedLength((shuffle, length, cx) =>
  shuffle.operands.some((source, side) => {
    const mask =
      side === 0 ? shuffle.details.positions : exchanged(shuffle.details.positions, length);
    if (!is(source, 'insertelement') || mask.length !== length) return false;
    const lane = mask.indexOf(laneNamedBy(source) ?? Infinity);
    if (lane < 0 || !follows(mask.with(lane, POISON_LANE), (at) => length + at)) return false;
    const [element, other] = [source.operand(1), shuffle.operand(1 - side)];
    return cx.replace(
      shuffle,
      why`${shuffle} only puts ${element} in lane ${lane} of ${other}`,
      (b) => b.insertElement(other, element, laneIndex(lane)),
    );
  }),
);

/** Only between lengths that are powers of two, as targets have no good shuffles for others. */
const OF_PADDED = ofFixedLength((shuffle, length, cx) => {
  const [[a, b], mask] = [shuffle.operands, shuffle.details.positions];
  if (!is(a, 'shufflevector') || !is(b, 'shufflevector') || !isPadding(a) || !isPadding(b))
    return false;
  const [x, y] = [a.operand(0), b.operand(0)];
  const short = laneCount(x);
  if (
    x.type !== y.type ||
    ![short, length, mask.length].every((count) => (count & (count - 1)) === 0)
  )
    return false;
  const joined = [...a.details.positions, ...exchanged(b.details.positions, short)];
  return cx.replace(
    shuffle,
    why`${shuffle} can take from ${x} and ${y} without their padding`,
    (builder) =>
      builder.shuffle(
        x,
        y,
        mask.map((position) => joined[position] ?? POISON_LANE),
      ),
  );
});

const INTO_CHOICE = ofFixedLength((shuffle, _, cx) => {
  const [left, right] = shuffle.operands;
  return (
    isConstant(right) &&
    ((right.kind === 'poison' && foldIntoSelect(shuffle, left, cx)) ||
      foldIntoPhi(shuffle, left, cx, true))
  );
});

/** A target may have no good way to do an arbitrary shuffle, so the joint mask must be a splat or an old one. */
const OF_SHUFFLES = ofFixedLength((shuffle, length, cx) => {
  const [[left, right], mask] = [shuffle.operands, shuffle.details.positions];
  const inner = [left, right].map((source) =>
    isUnary(source) || (source === left && isUnary(shuffle) && is(source, 'shufflevector'))
      ? source
      : undefined,
  );
  if (!inner[0] && !inner[1]) return false;
  const isSameSource = inner[0]?.operand(0) === inner[1]?.operand(0);
  const sources: Value[] = [left, right].map((source, side) => {
    const deeper = inner[side]?.operand(0);
    return deeper && (isUnary(shuffle) || isSameSource || deeper.type === source.type)
      ? deeper
      : source;
  });
  if (sources[0] === left && sources[1] === right) return false;
  if (isUnary(shuffle)) sources[1] = inner[0]?.operand(1) ?? right;
  const offset = sources[0] === sources[1] && !isUnary(shuffle) ? 0 : laneCount(sources[0]);
  if (offset === 0) sources[1] = poison(sources[0].type);
  const joint = mask.map((position) => {
    const side = position < length ? 0 : 1;
    if (position < 0 || shuffle.operand(side).kind === 'poison') return POISON_LANE;
    const skipped = sources[side] === shuffle.operand(side) ? undefined : inner[side];
    const own = skipped ? skipped.details.positions[position % length] : position % length;
    const isPoison =
      own < 0 || (skipped && isUnary(skipped) && own >= laneCount(skipped.operand(0)));
    return isPoison ? POISON_LANE : own + side * offset;
  });
  const known = [shuffle, ...inner.filter((one, side) => one && sources[side] !== one)];
  const isFamiliar = known.some((one) => one && areSameMask(one.details.positions, joint));
  if (
    laneCount(sources[0]) === 0 ||
    (!isFamiliar && splatPosition(joint) === undefined && joint.some((position) => position >= 0))
  )
    return false;
  return cx.replace(
    shuffle,
    why`One shuffle does the work of ${shuffle} and those that feed it`,
    (b) => b.shuffle(sources[0], sources[1], joint),
  );
});

export const SHUFFLES: Combines = [
  SPLAT_OF_OPERATION,
  UNUSED_SECOND,
  OF_BITCASTS,
  ONE_SOURCE,
  OPERAND_ORDER,
  SPLAT_FROM_FIRST_LANE,
  BLENDS,
  TRUNCATING_SHUFFLE,
  NARROW_SELECT,
  OF_LIKE_OPERATIONS,
  demandedLanes(['shufflevector']),
  PREFIX_OF_SHUFFLE,
  PAST_INSERTION,
  TO_INSERTION,
  OF_PADDED,
  INTO_CHOICE,
  REORDER_OPERANDS,
  PART_AS_SCALAR,
  OF_SHUFFLES,
];
