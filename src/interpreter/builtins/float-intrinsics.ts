/** The float intrinsics. The arithmetic is the constant folder's, as far as that goes. */
import { Flag } from '../../core/ir/flags';
import { scalarWidth } from '../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  finite,
  floatOfNumber,
  numberOfFloat,
  type FloatValue,
} from '../../core/numeric/float';
import {
  computeFloat,
  isFloatZero,
  negateFloat,
  QUIET_NAN,
  quieted,
  truncateToInteger,
} from '../../core/numeric/float-arithmetic';
import {
  EXACT_FLOAT_FUNCTIONS,
  HOST_FLOAT_FUNCTIONS,
  isSignalling,
} from '../../core/numeric/float-intrinsics';
import {
  bitLength,
  saturated,
  signedMax,
  signedMin,
  toSigned,
  wrap,
} from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import type { Machine } from '../machine';
import { classOf, floatArithmetic, floatOperation, formatOf, isNan } from '../operations/floats';
import { laneWise, type Operation, type Signature } from '../operations/lanes';

export function floatIntrinsic(name: string, signature: Signature): Operation | undefined {
  const operation = bitIntrinsic(name, signature) ?? specialIntrinsic(name, signature);
  if (operation) return operation;
  const exact = EXACT_FLOAT_FUNCTIONS.get(name);
  if (exact) return floatArithmetic(signature, (values) => exact(...values));
  const onHost = HOST_FLOAT_FUNCTIONS.get(name);
  if (!onHost) return undefined;
  return floatArithmetic(signature, (values, machine) => {
    machine.approximate(`the precision of ${name}`);
    return floatOfNumber(onHost(...values.map(numberOfFloat)));
  });
}

/** Those that leave a choice, or that must be right on operands that the folder leaves alone. */
function specialIntrinsic(name: string, signature: Signature): Operation | undefined {
  switch (name) {
    case 'sqrt':
      return floatArithmetic(signature, ([value]) => squareRoot(value));
    case 'sincos': {
      const each = { ...signature, result: signature.operands[0] };
      const parts = ['sin', 'cos'].map((part) => present(floatIntrinsic(part, each), part));
      return (machine, operands) => parts.map((part) => part(machine, operands));
    }
    case 'canonicalize':
      return floatArithmetic(signature, ([value]) => quieted(value));
    case 'pow':
      return floatArithmetic(signature, ([base, exponent], machine) => {
        machine.approximate('the precision of pow');
        return floatOfNumber(power(numberOfFloat(base), numberOfFloat(exponent)));
      });
    case 'minnum':
    case 'maxnum':
    case 'minimum':
    case 'maximum':
    case 'minimumnum':
    case 'maximumnum':
      return extreme(name, signature, (signature.flags & Flag.nsz) !== 0);
    case 'fmin':
    case 'fmax':
      return extreme(`${name.slice(1)}num`, signature, true);
    case 'fmuladd':
      return floatArithmetic(signature, ([a, b, c], machine) => {
        const format = formatOf(signature.result);
        const product = computeFloat('fmul', a, b);
        const fused = computeFloat('fadd', product, c);
        const apart = computeFloat('fadd', decodeFloat(format, encodeFloat(format, product)), c);
        const isSame = encodeFloat(format, apart) === encodeFloat(format, fused);
        return isSame || machine.choose(2) === 0 ? apart : fused;
      });
    default:
      return undefined;
  }
}

/** With `nsz`, and in C's `fmin` and `fmax`, zeros of opposite signs are a tie. */
function extreme(name: string, signature: Signature, mayTie: boolean): Operation {
  const exact = present(EXACT_FLOAT_FUNCTIONS.get(name), name);
  const compute = ([a, b]: FloatValue[], machine: Machine): FloatValue => {
    if (mayTie && isFloatZero(a) && isFloatZero(b) && a.negative !== b.negative) {
      return machine.choose(2) === 0 ? exact(a, b) : negateFloat(exact(a, b));
    }
    // A signalling NaN may be taken for a quiet one. LLVM makes such calls as if it always were.
    const matters = /^m..num$/.test(name) && [a, b].some(isSignalling) && a.category !== b.category;
    return matters && !machine.leeway() ? exact(quieted(a), quieted(b)) : exact(a, b);
  };
  return floatArithmetic(signature, compute, 'leeway');
}

/** C gives 1 in two cases where JavaScript gives a NaN. */
function power(base: number, exponent: number): number {
  const isOne = base === 1 || (base === -1 && Math.abs(exponent) === Infinity);
  return isOne ? 1 : base ** exponent;
}

/** Those that look at the bits of a float, or that mix floats with integers. */
function bitIntrinsic(name: string, signature: Signature): Operation | undefined {
  const [type] = signature.operands;
  const width = scalarWidth(signature.result);
  switch (name) {
    case 'fabs':
      return floatOperation(signature, (_, [bits]) => bits & signedMax(formatOf(type).width));
    case 'copysign':
      return floatOperation(signature, (machine, [size, sign]) => {
        if (isNan(formatOf(type), sign)) machine.observeNan();
        return (size & signedMax(width)) | (sign & signedMin(width));
      });
    case 'is.fpclass':
      return laneWise(signature, (machine, [bits, classes]) => {
        if (isNan(formatOf(type), bits)) machine.observeNan();
        return BigInt((classOf(formatOf(type), bits) & Number(classes)) !== 0);
      });
    case 'fptosi.sat':
    case 'fptoui.sat':
      return laneWise(signature, (_, [bits]) => {
        const value = decodeFloat(formatOf(type), bits);
        if (value.category === 'nan') return 0n;
        const whole = truncateToInteger(value) ?? (value.negative ? -1n : 1n) << BigInt(width);
        return wrap(saturated(whole, width, name === 'fptosi.sat'), width);
      });
    case 'powi':
      return floatOperation(signature, (machine, [bits, count]) => {
        machine.approximate('the precision of powi');
        const base = numberOfFloat(decodeFloat(formatOf(type), bits));
        const exponent = Number(toSigned(count, scalarWidth(signature.operands[1])));
        return encodeFloat(formatOf(type), floatOfNumber(base ** exponent));
      });
    default:
      return undefined;
  }
}

/** Half of this is more bits than any format keeps. */
const RADICAND_BITS = 256;

export function squareRoot(value: FloatValue): FloatValue {
  if (value.category === 'nan' || isFloatZero(value)) return quieted(value);
  if (value.negative) return QUIET_NAN;
  if (value.category === 'infinity') return value;
  const shift = RADICAND_BITS + (value.exponent & 1);
  const radicand = value.significand << BigInt(shift);
  // Newton's method, from above.
  let root = 1n << BigInt(Math.ceil(bitLength(radicand) / 2));
  while (root * root > radicand) root = (root + radicand / root) >> 1n;
  const sticky = root * root === radicand ? 0n : 1n;
  return finite(false, (root << 1n) | sticky, (value.exponent - shift) / 2 - 1);
}
