/** Bitcasts of what moves lanes about. */
import { integerOfType } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import {
  haveSameShape,
  I1,
  I8,
  scalarType,
  scalarWidth,
  withScalarType,
} from '../../../core/ir/types';
import { allOnes } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { callIntrinsic, laneIndex } from '../vectors/build';
import { isGoodWidth } from '../vectors/extract-bits';
import { follows, isUnary, laneCount, laneNamedBy } from '../vectors/masks';

const OF_ONE_LANE = combine(['bitcast'], (cast, cx) => {
  const { value, type } = cast;
  if (
    laneCount(value) !== 1 ||
    type.kind === 'x86_amx' ||
    (type.kind === 'vector' && !is(value, 'insertelement'))
  )
    return false;
  return cx.replace(cast, why`${value} is no more than its one lane`, (b) => {
    const isInserted = type.kind === 'vector' && is(value, 'insertelement');
    return b.cast(
      'bitcast',
      isInserted ? value.operand(1) : b.extractElement(value, laneIndex(0)),
      type,
    );
  });
});

/** An integer is cast to a vector only to have its low bits replaced. */
const OF_LOW_LANE = combine(['bitcast'], (cast, cx) => {
  const { value, type } = cast;
  if (
    type.kind !== 'integer' ||
    !isGoodWidth(type.width, cx) ||
    !is(value, 'insertelement') ||
    !value.hasOneUse
  )
    return false;
  const [vector, low] = value.operands;
  if (
    !is(vector, 'bitcast') ||
    !vector.hasOneUse ||
    vector.value.type !== type ||
    low.type.kind !== 'integer'
  )
    return false;
  if (laneNamedBy(value) !== (cx.layout.bigEndian ? laneCount(value) - 1 : 0)) return false;
  return cx.replace(cast, why`${cast} is ${vector.value} with ${low} in its low bits`, (b) => {
    const high = b.binary(
      'and',
      vector.value,
      integerOfType(type, ~allOnes(scalarWidth(low.type))),
    );
    return b.binary('or', high, b.cast('zext', low, type));
  });
});

const OF_SHUFFLE = combine(['bitcast'], (cast, cx) => {
  const { value: shuffle, type } = cast;
  if (
    !is(shuffle, 'shufflevector') ||
    !shuffle.hasOneUse ||
    !haveSameShape(type, shuffle.type) ||
    shuffle.operand(0).type !== shuffle.type
  )
    return false;
  const undone = shuffle.operands.find(
    (source) => is(source, 'bitcast') && source.value.type === type,
  );
  if (!undone) return false;
  return cx.replace(cast, why`Moved ${cast} above ${shuffle}, where it undoes ${undone}`, (b) => {
    const [left, right] = shuffle.operands.map((source) => b.cast('bitcast', source, type));
    return b.shuffle(left, right, shuffle.details.positions);
  });
});

const OF_REVERSED_LANES = combine(['bitcast'], (cast, cx) => {
  const [{ value: shuffle, type }, length] = [cast, laneCount(cast.value)];
  if (
    type.kind !== 'integer' ||
    !isUnary(shuffle) ||
    !shuffle.hasOneUse ||
    length % 2 !== 0 ||
    laneCount(shuffle.operand(0)) !== length
  )
    return false;
  const element = scalarType(shuffle.type);
  const isBytes = element === I8 && cx.layout.nativeWidths.includes(type.width);
  if (
    length === 0 ||
    !(isBytes || element === I1) ||
    !follows(shuffle.details.positions, (lane) => length - 1 - lane)
  )
    return false;
  return cx.replace(
    cast,
    why`${shuffle} reverses the ${isBytes ? 'bytes' : 'bits'} of ${cast}`,
    (b) =>
      callIntrinsic(b, isBytes ? 'llvm.bswap' : 'llvm.bitreverse', type, [
        b.cast('bitcast', shuffle.operand(0), type),
      ]),
  );
});

const OF_EXTRACTED = combine(['bitcast'], (cast, cx) => {
  const { value, type } = cast;
  if (!is(value, 'extractelement') || !value.hasOneUse || type.kind === 'x86_amx') return false;
  const [vector, index] = value.operands;
  if (type.kind === 'vector' && laneCount(vector) !== 1) return false;
  return cx.replace(cast, why`Moved ${cast} above ${value}`, (b) =>
    type.kind === 'vector'
      ? b.cast('bitcast', vector, type)
      : b.extractElement(b.cast('bitcast', vector, withScalarType(vector.type, type), 'bc'), index),
  );
});

export const OF_LANES: Combines = [
  OF_ONE_LANE,
  OF_LOW_LANE,
  OF_SHUFFLE,
  OF_REVERSED_LANES,
  OF_EXTRACTED,
];
