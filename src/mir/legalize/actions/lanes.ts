/** Reading and writing one lane of a vector, and shuffles. */
import { allOnes } from '../../../core/numeric/integer';
import type { Register } from '../../instruction';
import { shuffleMask } from '../../shuffle-mask';
import { scalar, type LowLevelType } from '../../types';
import type { Builder } from '../builder';
import { constantBehindCasts } from '../constants';
import { isPowerOfTwo } from '../sizes';
import { noWay, type Expansion, type Resizer } from './action';

/** A narrow lane within the wider lanes that hold it: which of those, and how far up in it. */
interface Field {
  readonly whole: Register;
  readonly index: Register;
  readonly lane: Register;
  readonly shift: Register;
}

function findField(b: Builder, vector: Register, index: Register, type: LowLevelType): Field {
  const { bits } = vector.type.element;
  const perLane = type.element.bits / bits;
  if (!Number.isInteger(perLane) || !isPowerOfTwo(perLane)) noWay();
  const whole = b.cast(type, vector);
  const outer = b.binary('G_LSHR', index, Math.log2(perLane));
  const lane = type.isVector ? b.op('G_EXTRACT_VECTOR_ELT', type.element, whole, outer) : whole;
  const shift = b.binary('G_SHL', b.binary('G_AND', index, perLane - 1), Math.log2(bits));
  return { whole, index: outer, lane, shift };
}

export const extractFromOtherLanes: Resizer = ({ inst: { result, sources }, b }, type) => {
  const [vector, index] = sources;
  if (type.lanes < vector.type.lanes) {
    const { lane, shift } = findField(b, vector, index, type);
    b.op('G_TRUNC', result, b.binary('G_LSHR', lane, shift));
    return;
  }
  const count = type.lanes / vector.type.lanes;
  if (!Number.isInteger(count)) noWay();
  const whole = b.cast(type, vector);
  const first = b.binary('G_MUL', index, count);
  const parts = Array.from({ length: count }, (_, part) => {
    return b.op('G_EXTRACT_VECTOR_ELT', type.element, whole, b.binary('G_ADD', first, part));
  });
  b.cast(result, b.merge(type.withLanes(count), parts));
};

export const insertIntoWiderLanes: Resizer = ({ inst: { result, sources }, b }, type) => {
  const [vector, value, narrowIndex] = sources;
  const { whole, index, lane, shift } = findField(b, vector, narrowIndex, type);
  const placed = b.binary('G_SHL', b.op('G_ZEXT', lane.type, value), shift);
  const mask = b.binary('G_SHL', b.constant(lane.type, allOnes(value.type.bits)), shift);
  const updated = b.binary('G_OR', b.binary('G_AND', lane, b.binary('G_XOR', mask, -1)), placed);
  b.cast(
    result,
    type.isVector ? b.op('G_INSERT_VECTOR_ELT', type, whole, updated, index) : updated,
  );
};

/** For an extract or insert whose index is a constant. */
export const accessKnownLane: Expansion = ({ inst: { opcode, result, sources }, b }) => {
  const [vector, value] = sources;
  const index = Number(constantBehindCasts(sources[sources.length - 1]));
  const { element, lanes } = vector.type;
  if (index >= lanes) {
    b.undefined(result);
    return `an undefined value, since there is no lane ${index}`;
  }
  if (opcode === 'G_EXTRACT_VECTOR_ELT') {
    b.op('COPY', result, b.unmerge(element, vector)[index]);
    return `a split, and a copy of lane ${index}`;
  }
  b.merge(result, b.split(element, vector).with(index, value));
  return `a split, and a vector with lane ${index} replaced`;
};

export const lowerShuffle: Expansion = ({ inst, b }) => {
  const { result, sources } = inst;
  const { element, lanes, isVector } = sources[0].type;
  const chosen = shuffleMask(inst).map((lane) => {
    if (lane === undefined) return b.undefined(element);
    const source = sources[Math.floor(lane / lanes)];
    if (!isVector) return source;
    return b.op('G_EXTRACT_VECTOR_ELT', element, source, b.constant(scalar(32), lane % lanes));
  });
  b.merge(result, chosen);
  return 'a vector built from the chosen lanes';
};
