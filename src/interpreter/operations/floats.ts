/** Floating-point operations, with their fast-math flags. */
import { FAST_MATH, Flag } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import { scalarType, type Type } from '../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  type FloatFormat,
  type FloatValue,
} from '../../core/numeric/float';
import { classOfFloat } from '../../core/numeric/float-class';
import { signedMin } from '../../core/numeric/integer';
import { invariant } from '../../core/support/invariant';
import type { Machine } from '../machine';
import { unsupported } from '../stop';
import { Poison, type Scalar } from '../values';
import { laneWise, type Compute, type Operation, type Signature } from './lanes';

/** The flags that allow another formula, and so nearly any result. */
export const REWRITE_FLAGS = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;

export function formatOf(type: Type): FloatFormat {
  const scalar = scalarType(type);
  invariant(scalar.kind === 'float', 'a floating-point operation has a float type');
  return scalar.format.name === 'ppc_fp128' ? unsupported('ppc_fp128') : scalar.format;
}

export function isNan(format: FloatFormat, bits: bigint): boolean {
  return decodeFloat(format, bits).category === 'nan';
}

/** The float's bit among those of `nofpclass` and `llvm.is.fpclass`. */
export function classOf(format: FloatFormat, bits: bigint): number {
  return classOfFloat(format, decodeFloat(format, bits));
}

/** Rounds a result. The sign and payload of a NaN that arithmetic makes are not fixed. */
function rounded(machine: Machine, format: FloatFormat, value: FloatValue): bigint {
  if (value.category === 'nan') machine.hasMadeNan = true;
  return encodeFloat(format, value);
}

/** What `nnan`, `ninf` and `nsz` make of one operand or result. */
function underFlags(machine: Machine, flags: number, type: Type, bits: Scalar): Scalar {
  if (type.kind !== 'float' || typeof bits !== 'bigint') return bits;
  const value = decodeFloat(type.format, bits);
  if (flags & Flag.nnan && value.category === 'nan') return machine.poison('nnan meets a NaN');
  if (flags & Flag.ninf && value.category === 'infinity') {
    return machine.poison('ninf meets an infinity');
  }
  const isZero = value.category === 'finite' && value.significand === 0n;
  if (flags & Flag.nsz && isZero && machine.choose(2) === 1) {
    return bits ^ signedMin(type.format.width);
  }
  return bits;
}

/** An operation on the bits of floats, held to its fast-math flags. */
export function floatOperation(signature: Signature, compute: Compute): Operation {
  const flags = signature.flags & FAST_MATH;
  const types = signature.operands.map(scalarType);
  const result = scalarType(signature.result);
  return laneWise(signature, (machine, operands) => {
    if (machine.flushesSubnormals) machine.approximate('the attribute "denormal-fp-math"');
    if (flags === 0) return compute(machine, operands);
    if (flags & REWRITE_FLAGS) machine.approximate('what fast-math flags allow');
    const taken = operands.map((bits, index) => underFlags(machine, flags, types[index], bits));
    const poison = taken.find((operand) => operand instanceof Poison);
    return poison ?? underFlags(machine, flags, result, compute(machine, taken as bigint[]));
  });
}

/** An operation on exact values, whose result is rounded once. */
export function floatArithmetic(
  signature: Signature,
  compute: (operands: FloatValue[], machine: Machine) => FloatValue,
): Operation {
  const [from, to] = [formatOf(signature.operands[0]), formatOf(signature.result)];
  return floatOperation(signature, (machine, operands) => {
    const values = operands.map((bits) => decodeFloat(from, bits));
    return rounded(machine, to, compute(values, machine));
  });
}

/** The fast-math flags of a phi, a select or a call, which apply to its result alone. */
export function resultFlags(type: Type, flags: number): Operation | undefined {
  if (!(flags & FAST_MATH)) return undefined;
  if (scalarType(type).kind !== 'float') return unsupported('fast-math flags on an aggregate');
  return laneWise({ result: type, operands: [type], flags }, (machine, [bits]) => {
    return underFlags(machine, flags, scalarType(type), bits);
  });
}

/** Whether the function allows subnormal numbers to be taken for zero. */
export function flushesSubnormals({ attributes }: IRFunction): boolean {
  return attributes.fn.all.some(({ name, text = '' }) => {
    return name.startsWith('"denormal-fp-math') && !/^ieee(,ieee)?$/.test(text);
  });
}
