/** The intrinsics that take a float apart, or put one together. */
import { memberType, scalarType, scalarWidth, type Type } from '../../core/ir/types';
import { decodeFloat, encodeFloat, finite, type FloatValue } from '../../core/numeric/float';
import { computeFloat, isFloatZero, truncateToInteger } from '../../core/numeric/float-arithmetic';
import { EXACT_FLOAT_FUNCTIONS } from '../../core/numeric/float-intrinsics';
import { bitLength, fitsSigned, signedMin, toSigned, wrap } from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import { Extent } from '../doubts';
import { floatArithmetic, floatOperation, formatOf, isNan } from '../operations/floats';
import { laneWise, type Operation, type Signature } from '../operations/lanes';
import { flushesSubnormals } from '../operations/subnormals';

/** No format has exponents so far apart. */
const MAX_SCALE = 40_000;

export function scaled(value: FloatValue, twos: bigint): FloatValue {
  const by = Math.max(-MAX_SCALE, Math.min(MAX_SCALE, Number(twos)));
  return value.category === 'finite' ? { ...value, exponent: value.exponent + by } : value;
}

/** The power of two of the highest bit. */
export function exponentOf(value: FloatValue): number | undefined {
  if (value.category !== 'finite' || isFloatZero(value)) return undefined;
  return value.exponent + bitLength(value.significand) - 1;
}

const toWhole = (name: string, value: FloatValue): FloatValue =>
  present(EXACT_FLOAT_FUNCTIONS.get(name), name)(value);

/** A float in two parts. The second is the bits of a value of the given type. */
export type Split = (value: FloatValue, type: Type) => [FloatValue, bigint];

export const fractionAndExponent: Split = (value, type) => {
  const twos = BigInt((exponentOf(value) ?? -1) + 1);
  return [scaled(value, -twos), wrap(twos, scalarWidth(type))];
};

export const fractionAndWholePart: Split = (value, type) => {
  const whole = toWhole('trunc', value);
  const isInfinite = value.category === 'infinity';
  const fraction = isInfinite ? finite(false, 0n, 0) : computeFloat('fsub', value, whole);
  return [{ ...fraction, negative: value.negative }, encodeFloat(formatOf(type), whole)];
};

function inTwoParts(split: Split, signature: Signature): Operation {
  const [type] = signature.operands;
  const other = present(memberType(signature.result, 1), 'the second result');
  const isExponent = scalarType(other).kind === 'integer';
  const first = floatArithmetic({ ...signature, result: type }, ([x]) => split(x, other)[0]);
  const second = floatOperation({ ...signature, result: other }, (machine, [bits]) => {
    const value = decodeFloat(formatOf(type), bits);
    if (isExponent && value.category !== 'finite') {
      machine.approximate('the exponent of an infinity or a NaN', Extent.undef);
    }
    return split(value, other)[1];
  });
  return (machine, operands) => [first(machine, operands), second(machine, operands)];
}

export function floatPartsIntrinsic(name: string, signature: Signature): Operation | undefined {
  const [type, second] = signature.operands;
  switch (name) {
    case 'frexp':
      return inTwoParts(fractionAndExponent, signature);
    case 'modf':
      return inTwoParts(fractionAndWholePart, signature);
    case 'ldexp':
      return floatOperation(signature, (machine, [bits, twos]) => {
        const format = formatOf(type);
        machine.hasMadeNan ||= isNan(format, bits);
        if (flushesSubnormals(machine.frame.code.fn)) machine.approximate('subnormals in ldexp');
        return encodeFloat(
          format,
          scaled(decodeFloat(format, bits), toSigned(twos, scalarWidth(second))),
        );
      });
    case 'lround':
    case 'llround':
    case 'lrint':
    case 'llrint':
      return laneWise(signature, (machine, [bits]) => {
        const width = scalarWidth(signature.result);
        const whole = truncateToInteger(
          toWhole(name.replace(/^l+/, ''), decodeFloat(formatOf(type), bits)),
        );
        if (whole !== undefined && fitsSigned(whole, width)) return wrap(whole, width);
        machine.approximate(`what ${name} gives for a number that does not fit`);
        return signedMin(width);
      });
    default:
      return undefined;
  }
}
