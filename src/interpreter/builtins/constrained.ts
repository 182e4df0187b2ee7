/** The constrained float intrinsics, with their rounding modes. Exception flags are not kept. */
import type { CallLike } from '../../core/ir/instruction';
import { OPCODES, type CastOpcode } from '../../core/ir/opcodes';
import { METADATA, scalarWidth } from '../../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  floatOfInteger,
  type FloatFormat,
  type FloatValue,
} from '../../core/numeric/float';
import {
  compareFloats,
  computeFloat,
  isFloatZero,
  negateFloat,
  quieted,
  type FloatPredicate,
} from '../../core/numeric/float-arithmetic';
import { toSigned } from '../../core/numeric/integer';
import type { Machine } from '../machine';
import { floatComparison } from '../operations';
import { castOperation } from '../operations/casts';
import { floatArithmetic, formatOf } from '../operations/floats';
import { laneWise, type Operation, type Signature } from '../operations/lanes';
import { unsupported } from '../stop';
import type { Builtin } from './builtin';
import { floatIntrinsic, squareRoot } from './float-intrinsics';

export const CONSTRAINED = 'llvm.experimental.constrained.';

const MODES = ['round.tonearest', 'round.downward', 'round.upward', 'round.towardzero'];
/** The intrinsic that rounds to a whole number, as each of those does. */
const TO_WHOLE = ['roundeven', 'floor', 'ceil', 'trunc'];

/** The value of the format that the mode rounds to. */
function rounded(format: FloatFormat, exact: FloatValue, mode: string): FloatValue {
  const nearest = decodeFloat(format, encodeFloat(format, exact));
  if (exact.category !== 'finite' || compareFloats('oeq', nearest, exact)) return nearest;
  const wantsLarger = mode === (exact.negative ? 'round.downward' : 'round.upward');
  const isLarger = compareFloats('ogt', nearest, exact) !== exact.negative;
  if (mode === 'round.tonearest' || wantsLarger === isLarger) return nearest;
  if (format.name === 'x86_fp80') unsupported(`${mode} on x86_fp80`);
  // Neighbouring floats of one sign have neighbouring bit patterns.
  return decodeFloat(format, encodeFloat(format, nearest) + (wantsLarger ? 1n : -1n));
}

/** Rounding downward, terms that cancel give -0. */
function sum(a: FloatValue, b: FloatValue, mode: string): FloatValue {
  const value = computeFloat('fadd', a, b);
  const cancels = mode === 'round.downward' && isFloatZero(value);
  return cancels ? { ...value, negative: a.negative || b.negative } : value;
}

type Exact = (operands: FloatValue[], mode: string) => FloatValue;

const EXACT: Readonly<Record<string, Exact | undefined>> = {
  fadd: ([a, b], mode) => sum(a, b, mode),
  fsub: ([a, b], mode) => sum(a, negateFloat(b), mode),
  fmul: ([a, b]) => computeFloat('fmul', a, b),
  fdiv: ([a, b]) => computeFloat('fdiv', a, b),
  frem: ([a, b]) => computeFloat('frem', a, b),
  fma: ([a, b, c], mode) => sum(computeFloat('fmul', a, b), c, mode),
  sqrt: ([a]) => squareRoot(a),
  fptrunc: ([a]) => quieted(a),
};

function operationIn(mode: string, name: string, signature: Signature): Operation | undefined {
  const exact = EXACT[name];
  if (exact) {
    const format = formatOf(signature.result);
    return floatArithmetic(signature, (values) => rounded(format, exact(values, mode), mode));
  }
  if (name === 'sitofp' || name === 'uitofp') {
    const [format, width] = [formatOf(signature.result), scalarWidth(signature.operands[0])];
    return laneWise(signature, (_, [bits]) => {
      const value = floatOfInteger(name === 'sitofp' ? toSigned(bits, width) : bits);
      return encodeFloat(format, rounded(format, value, mode));
    });
  }
  const isWhole = name === 'rint' || name === 'nearbyint';
  if (isWhole) return floatIntrinsic(TO_WHOLE[MODES.indexOf(mode)], signature);
  return mode === MODES[0] ? floatIntrinsic(name, signature) : undefined;
}

export function constrainedIntrinsic(fullName: string, call: CallLike): Builtin {
  const name = fullName.slice(CONSTRAINED.length);
  const operands = call.args.map(({ type }) => type).filter((type) => type !== METADATA);
  const signature = { result: call.type, operands, flags: call.flags };
  const words = call.args.flatMap((arg) => {
    return arg.kind === 'metadata' && arg.metadata.kind === 'string' ? arg.metadata.bytes : [];
  });
  const said = words.find((word) => word.startsWith('round.'));
  const operationFor = (mode: string): Operation | undefined => {
    if (name.startsWith('fcmp')) return floatComparison(words[0] as FloatPredicate, signature);
    if (said || !OPCODES.has(name) || name === 'trunc') return operationIn(mode, name, signature);
    return castOperation(name as CastOpcode, signature, call.fn.module.layout);
  };
  const operations = MODES.map(operationFor);
  return (machine, args) => {
    const operation = operations[modeOf(machine, said)] ?? unsupported(`${fullName} with ${said}`);
    return operation(machine, args.slice(0, operands.length));
  };
}

/** The seed picks the mode that is in force, and one that is named is a promise of what it is. */
function modeOf(machine: Machine, said: string | undefined): number {
  if (said === undefined) return 0;
  const inForce = machine.isChecking ? machine.outside.seed % MODES.length : 0;
  if (said === 'round.dynamic') return inForce;
  if (said !== MODES[inForce]) machine.contest(`the rounding mode is not ${said}`);
  return MODES.indexOf(said);
}
