/** Follows the lanes of vectors back to where they came from. */
import { integerValue, memberOf, poison, splatElement } from '../../ir/constants';
import { is } from '../../ir/instruction';
import { memberCount, scalarType } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';

/** The scalar in one lane of a vector, if it can be named. */
export function laneOf(vector: Value, index: number): Value | undefined {
  let source = vector;
  let lane = index;
  // In unreachable code the chain may be a circle.
  for (const seen = new Set<Value>(); !seen.has(source);) {
    seen.add(source);
    if (isConstant(source)) return splatElement(source) ?? memberOf(source, lane);
    if (is(source, 'insertelement')) {
      const position = integerValue(source.operand(2));
      if (position === undefined) return undefined;
      if (position === BigInt(lane)) return source.operand(1);
      source = source.operand(0);
    } else if (is(source, 'shufflevector')) {
      const { positions } = source.details;
      const position = positions[lane] ?? positions[0];
      if (position < 0) return poison(scalarType(source.type));
      const length = memberCount(source.operand(0).type);
      source = source.operand(position < length ? 0 : 1);
      lane = position % length;
    } else {
      return undefined;
    }
  }
  return undefined;
}

/** The scalar that is in every lane of a vector. */
export function splatSource(vector: Value): Value | undefined {
  if (!is(vector, 'shufflevector')) return splatElement(vector);
  return vector.details.positions.every((position) => position <= 0)
    ? laneOf(vector.operand(0), 0)
    : undefined;
}

/**
 * For a constant vector, or an instruction that moves lanes about: scalars and vectors among whose
 * lanes all of its own are found, apart from those that are poison.
 */
export function laneSources(value: Value): Value[] {
  let sources: readonly Value[] = [];
  if (value.kind === 'aggregate') sources = value.operands;
  else if (is(value, 'insertelement')) sources = value.operands.slice(0, 2);
  else if (is(value, 'extractelement')) {
    const index = integerValue(value.operand(1));
    const lane = index === undefined ? undefined : laneOf(value.operand(0), Number(index));
    sources = [lane ?? value.operand(0)];
  } else if (is(value, 'shufflevector')) {
    const length = memberCount(value.operand(0).type);
    sources = value.details.positions.flatMap((position, lane) => {
      if (position < 0) return [];
      return laneOf(value, lane) ?? value.operand(position < length ? 0 : 1);
    });
  }
  return [...new Set(sources)].filter(({ kind }) => kind !== 'poison');
}
