/** Floating-point operations, with their fast-math flags. */
import { FAST_MATH, Flag } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import type { CallLike, Instruction } from '../../core/ir/instruction';
import { floatFormatOf, scalarType, type Type } from '../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  floatOfInteger,
  type FloatFormat,
  type FloatValue,
} from '../../core/numeric/float';
import { compareFloats, computeFloat, isFloatZero } from '../../core/numeric/float-arithmetic';
import { classOfFloat } from '../../core/numeric/float-class';
import { signedMin } from '../../core/numeric/integer';
import { Extent } from '../doubts';
import type { Machine } from '../machine';
import { unsupported } from '../stop';
import { isAnyValue, optionsOf, UNDEF_ARITHMETIC } from '../undef';
import { bitsOf, mapScalars, Poison, Undef, type RuntimeValue, type Scalar } from '../values';
import { laneWise, type Compute, type Operation, type Signature } from './lanes';
import { flushed, flushesSubnormals } from './subnormals';

/** The flags that allow another formula, and so nearly any result. */
export const REWRITE_FLAGS = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;

export function formatOf(type: Type): FloatFormat {
  const format = floatFormatOf(type);
  return format.name === 'ppc_fp128' ? unsupported('ppc_fp128') : format;
}

export function isNan(format: FloatFormat, bits: bigint): boolean {
  return decodeFloat(format, bits).category === 'nan';
}

/** The float's bit among those of `nofpclass` and `llvm.is.fpclass`. */
export function classOf(format: FloatFormat, bits: bigint): number {
  return classOfFloat(format, decodeFloat(format, bits));
}

/** The poison that `nnan` or `ninf` makes of an operand or a result. */
function refusedBy(machine: Machine, flags: number, type: Type, bits: Scalar): Poison | undefined {
  if (type.kind !== 'float' || !(flags & (Flag.nnan | Flag.ninf))) return undefined;
  if (bits instanceof Poison) return undefined;
  const { values } = optionsOf(bits, type);
  for (const option of values) {
    const { category } = decodeFloat(type.format, bitsOf(option));
    if (flags & Flag.nnan && category === 'nan') return machine.poison('nnan meets a NaN');
    if (flags & Flag.ninf && category === 'infinity') {
      return machine.poison('ninf meets an infinity');
    }
  }
  return undefined;
}

/** How `nsz` applies: to any zero, only where that explains a target, or not at all. */
type Zeros = 'free' | 'leeway' | 'fixed';

/** What `nnan`, `ninf` and `nsz` make of one operand or result. */
function underFlags(
  machine: Machine,
  flags: number,
  type: Type,
  bits: Scalar,
  zeros: Zeros,
): Scalar {
  if (type.kind !== 'float') return bits;
  const poison = refusedBy(machine, flags, type, bits);
  if (bits instanceof Undef && flags & Flag.nsz && !isAnyValue(machine, bits, type)) {
    machine.approximate(UNDEF_ARITHMETIC, Extent.undef);
  }
  if (poison || typeof bits !== 'bigint') return poison ?? bits;
  if (!(flags & Flag.nsz) || zeros === 'fixed' || !isFloatZero(decodeFloat(type.format, bits))) {
    return bits;
  }
  const flips = zeros === 'free' ? machine.choose(2) === 1 : machine.leeway();
  return flips ? bits ^ signedMin(type.format.width) : bits;
}

export function ignoresSignOfZero({ attributes }: IRFunction): boolean {
  return attributes.fn.string('no-signed-zeros-fp-math') === 'true';
}

/** For a function that ignores the sign of zero. */
export function noteZeros(machine: Machine, value: RuntimeValue, type: Type): void {
  mapScalars(type, value, (bits, member) => {
    if (member.kind === 'float' && typeof bits === 'bigint') {
      const what = 'the sign of a zero, which the function says does not matter';
      if (isFloatZero(decodeFloat(member.format, bits))) machine.approximate(what);
    }
    return bits;
  });
}

/** An operation on the bits of floats, held to its fast-math flags. */
export function floatOperation(
  signature: Signature,
  compute: Compute,
  zeros: Zeros = 'free',
): Operation {
  const flags = signature.flags & FAST_MATH;
  const types = signature.operands.map(scalarType);
  const result = scalarType(signature.result);
  const isRounded = result.kind === 'float';
  const flagged: Compute = (machine, operands) => {
    if (flags & REWRITE_FLAGS && isRounded) {
      const mayBePoison = flags & (Flag.nnan | Flag.ninf);
      machine.approximate('what fast-math flags allow', mayBePoison ? Extent.poison : Extent.value);
    }
    const taken = operands.map((bits, at) => underFlags(machine, flags, types[at], bits, zeros));
    const poison = taken.find((operand) => operand instanceof Poison);
    return poison ?? underFlags(machine, flags, result, compute(machine, taken as bigint[]), zeros);
  };
  return laneWise(signature, (machine, operands) => {
    const value = flags === 0 ? compute(machine, operands) : flagged(machine, operands);
    if (!machine.isChecking) return value;
    const { instruction, code } = machine.frame;
    if (instruction.metadata('fpmath')) machine.approximate('the precision that !fpmath allows');
    if (isRounded && ignoresSignOfZero(code.fn)) {
      operands.forEach((bits, at) => noteZeros(machine, bits, types[at]));
      noteZeros(machine, value, result);
    }
    return value;
  });
}

/** Another result that `arcp` allows a division, or `afn` a function that has to round. */
function approximation(
  inst: Instruction,
  format: FloatFormat,
  [a, b]: readonly FloatValue[],
  exact: FloatValue,
): bigint | undefined {
  if (inst.opcode === 'fdiv' && inst.has(Flag.arcp)) {
    const reciprocal = encodeFloat(format, computeFloat('fdiv', floatOfInteger(1n), b));
    return encodeFloat(format, computeFloat('fmul', a, decodeFloat(format, reciprocal)));
  }
  const bits = encodeFloat(format, exact);
  const isInexact =
    exact.category === 'finite' && compareFloats('one', exact, decodeFloat(format, bits));
  return inst.opcode === 'call' && inst.has(Flag.afn) && isInexact ? bits ^ 1n : undefined;
}

/** An operation on exact values, whose result is rounded once. */
export function floatArithmetic(
  signature: Signature,
  compute: (operands: FloatValue[], machine: Machine) => FloatValue,
  zeros?: Zeros,
): Operation {
  const [from, to] = [formatOf(signature.operands[0]), formatOf(signature.result)];
  const rounded = (machine: Machine, operands: readonly bigint[]): bigint => {
    const values = operands.map((bits) => decodeFloat(from, bits));
    const value = compute(values, machine);
    const isOpen = signature.flags & (Flag.arcp | Flag.afn) && machine.scenario.world?.approximates;
    const other = isOpen ? approximation(machine.frame.instruction, to, values, value) : undefined;
    if (other !== undefined && machine.choose(2) === 1) return other;
    // The sign and payload of a NaN that arithmetic makes are not fixed.
    if (value.category === 'nan') machine.hasMadeNan = true;
    return encodeFloat(to, value);
  };
  const flushing: Compute = (machine, operands) => {
    if (!flushesSubnormals(machine.frame.code.fn)) return rounded(machine, operands);
    const taken = operands.map((bits) => flushed(machine, 'input', from, bits));
    if (taken.some((bits, at) => bits !== operands[at])) {
      // LLVM drops an operation that only passes an operand on, as `x * 1.0` does.
      const unflushed = rounded(machine, operands);
      if ((from !== to || operands.includes(unflushed)) && machine.leeway()) return unflushed;
    }
    const exact = rounded(machine, taken);
    const zero = flushed(machine, 'output', to, exact);
    // A result need not be flushed, but hardware in such a mode does flush it.
    return zero === exact || machine.leeway() ? exact : zero;
  };
  return floatOperation(signature, flushing, zeros);
}

/** The fast-math flags of a phi, a select or a call, as they apply to its result. */
export function resultFlags(type: Type, flags: number): Operation | undefined {
  if (!(flags & FAST_MATH)) return undefined;
  return (machine, [value]) => {
    return mapScalars(type, value, (bits, member) =>
      underFlags(machine, flags, member, bits, 'free'),
    );
  };
}

/** The poison that the flags of a call make of it, by its arguments. */
export function poisonUnderFlags(
  machine: Machine,
  call: CallLike,
  args: readonly RuntimeValue[],
): Poison | undefined {
  let poison: Poison | undefined;
  for (const [index, value] of args.entries()) {
    mapScalars(call.operand(index).type, value, (bits, type) => {
      // A poison argument may become a NaN, but one that is not used may also become poison.
      const isFloatPoison = bits instanceof Poison && type.kind === 'float';
      if (isFloatPoison && call.flags & (Flag.nnan | Flag.ninf) && machine.leeway())
        poison ??= bits;
      poison ??= refusedBy(machine, call.flags, type, bits);
      return bits;
    });
  }
  return poison;
}
