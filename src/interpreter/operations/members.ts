/** Picking values: `select`, and the members of vectors and aggregates. */
import { scalarType, type Type } from '../../core/ir/types';
import { Extent } from '../doubts';
import type { Machine } from '../machine';
import { anyOf, freeze, isAnyValue, optionsOf, UNDEF_ARITHMETIC } from '../undef';
import {
  filled,
  isList,
  memberTypes,
  Poison,
  Undef,
  type RuntimeValue,
  type Scalar,
} from '../values';
import { acrossLanes, type Operation, type Signature } from './lanes';

type List = readonly RuntimeValue[];

export function selection({ result, operands }: Signature): Operation {
  const isLaneWise = operands[0].kind === 'vector';
  const type = isLaneWise ? scalarType(result) : result;
  const select: Operation = (machine, [condition, ifTrue, ifFalse]) => {
    if (condition instanceof Poison) return filled(type, () => condition);
    if (condition instanceof Undef) return either(machine, type, ifTrue, ifFalse);
    return condition === 1n ? ifTrue : ifFalse;
  };
  return isLaneWise ? acrossLanes(result, select) : select;
}

/** What a select on undef gives. */
function either(machine: Machine, type: Type, a: RuntimeValue, b: RuntimeValue): RuntimeValue {
  if (isList(a) || isList(b)) {
    // Members that vary together cannot be told one by one.
    machine.approximate(UNDEF_ARITHMETIC, Extent.poison);
    return machine.choose(2) === 0 ? a : b;
  }
  if (a instanceof Poison) return a;
  if (b instanceof Poison) return b;
  // A choice between any value at all and some other is still any value.
  const whole = [a, b].find((one) => isAnyValue(machine, one, type));
  if (whole) return whole;
  const options = [optionsOf(a, type), optionsOf(b, type)];
  if (options.some(({ areAll }) => !areAll)) machine.approximate(UNDEF_ARITHMETIC, Extent.undef);
  return anyOf(options.flatMap(({ values }) => values));
}

/** The lane that an index names, or the poison that comes of it. */
function laneAt(machine: Machine, index: Scalar, type: Type, length: number): number | Poison {
  if (index instanceof Poison) return index;
  const candidates = index instanceof Undef ? optionsOf(index, type).values : [index];
  if (candidates.some((lane) => (lane as bigint) >= length)) {
    return machine.poison(`the index is past the ${length} lanes of the vector`);
  }
  if (index instanceof Undef) machine.approximate(UNDEF_ARITHMETIC, Extent.poison);
  return Number(freeze(machine, index, type));
}

export function extractElement({ operands }: Signature): Operation {
  return (machine, [vector, index]) => {
    const lane = laneAt(machine, index as Scalar, operands[1], (vector as List).length);
    return lane instanceof Poison ? lane : (vector as List)[lane];
  };
}

export function insertElement({ result, operands }: Signature): Operation {
  return (machine, [vector, element, index]) => {
    const lane = laneAt(machine, index as Scalar, operands[2], (vector as List).length);
    return lane instanceof Poison
      ? filled(result, () => lane)
      : (vector as List).with(lane, element);
  };
}

export function shuffle({ result }: Signature, mask: readonly number[]): Operation {
  const lanes = memberTypes(result);
  return (machine, operands) => {
    const both = operands.flat();
    return lanes.map((_, lane) => both[mask[lane]] ?? machine.poison('the shuffle mask is poison'));
  };
}

export function extractValue(path: readonly number[]): Operation {
  return (_, [aggregate]) => path.reduce((outer, index) => (outer as List)[index], aggregate);
}

export function insertValue(path: readonly number[]): Operation {
  const replaced = (outer: RuntimeValue, member: RuntimeValue, depth: number): RuntimeValue => {
    if (depth === path.length) return member;
    const list = outer as List;
    return list.with(path[depth], replaced(list[path[depth]], member, depth + 1));
  };
  return (_, [aggregate, member]) => replaced(aggregate, member, 0);
}
