/** Turns an operation on plain scalars into one on vectors, poison and undef. */
import { I1, scalarType, type Type } from '../../core/ir/types';
import type { Machine } from '../machine';
import { explore } from '../undef';
import {
  isConcrete,
  isList,
  memberTypes,
  Poison,
  type Concrete,
  type RuntimeValue,
  type Scalar,
  type Undef,
} from '../values';

/** What an instruction does to the values of its operands. */
export type Operation = (machine: Machine, operands: readonly RuntimeValue[]) => RuntimeValue;

/** The types of an instruction, a constant expression or a call, and its flags. */
export interface Signature {
  readonly result: Type;
  readonly operands: readonly Type[];
  readonly flags: number;
}

export type Compute<T extends Concrete = bigint> = (
  machine: Machine,
  operands: readonly T[],
) => Scalar;

/** Has the first word when an operand is poison or undef, and gives nothing to pass. */
export type Special = (machine: Machine, operands: readonly Scalar[]) => Scalar | undefined;

/** Applies `each` lane by lane. An operand that is no vector goes to every lane. */
export function acrossLanes(
  result: Type,
  each: (machine: Machine, operands: readonly Scalar[]) => RuntimeValue,
): Operation {
  if (result.kind !== 'vector') return each as Operation;
  const lanes = memberTypes(result);
  return (machine, operands) =>
    lanes.map((_, lane) => {
      const scalars = operands.map((operand) => (isList(operand) ? operand[lane] : operand));
      return each(machine, scalars as Scalar[]);
    });
}

export function laneWise<T extends Concrete = bigint>(
  signature: Signature,
  compute: Compute<T>,
  special?: Special,
  isWhole?: (operands: readonly Scalar[], result: Concrete | Undef) => boolean,
): Operation {
  const types = signature.operands.map(scalarType);
  const isEitherTruth = (result: Concrete | Undef): boolean =>
    scalarType(signature.result) === I1 && !isConcrete(result);
  return acrossLanes(signature.result, (machine, operands) => {
    if (operands.every(isConcrete)) return compute(machine, operands as T[]);
    return (
      special?.(machine, operands) ??
      operands.find((operand) => operand instanceof Poison) ??
      explore(
        machine,
        operands as (Concrete | Undef)[],
        types,
        (chosen) => compute(machine, chosen as T[]),
        (result) => isWhole?.(operands, result) ?? isEitherTruth(result),
      )
    );
  });
}
