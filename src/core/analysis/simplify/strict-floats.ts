/**
 * `llvm.experimental.constrained.*`: float operations that may round another way, and whose
 * exceptions may be watched. An ordinary rule applies only where neither could tell.
 */
import { floatOfType, isUndefOrPoison } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { uniformConstant } from '../../pattern/match';
import type { BinaryOpcode } from '../../ir/opcodes';
import { operatorOf, type Operation } from '../../ir/operation';
import { isConstant, type Value } from '../../ir/values';
import {
  compareFloats,
  computeFloat,
  FLOAT_PREDICATES,
  isFloatZero,
  type FloatOperation,
} from '../../numeric/float-arithmetic';
import { FloatClass } from '../../numeric/float-class';
import { EXACT_FLOAT_FUNCTIONS, isSignalling } from '../../numeric/float-intrinsics';
import { possibleClasses } from '../values/float-classes';
import { binaryOperation, type Context } from './context';
import { rule, type Rule } from './rule';

const PREFIX = 'experimental.constrained.';
const prefixed = (names: string): string => names.replaceAll(/\S+/g, (name) => PREFIX + name);

/** The strings among the arguments, such as `round.upward` and `fpexcept.strict`. */
export function settingsOf({ operands }: Operation): string[] {
  return operands.flatMap((operand) =>
    operand.kind === 'metadata' && operand.metadata.kind === 'string' ? operand.metadata.bytes : [],
  );
}

function simplifyArithmetic(call: Operation, cx: Context): Value | undefined {
  const [a, b] = call.operands;
  const opcode = operatorOf(call).slice(PREFIX.length) as BinaryOpcode & FloatOperation;
  const [rounding, exceptions] = settingsOf(call);
  const plain = cx.simplify(binaryOperation(opcode, a, b, call.flags));
  const isIgnored = exceptions === 'fpexcept.ignore';
  if (!plain || plain.kind === 'poison' || (rounding === 'round.tonearest' && isIgnored)) {
    return plain;
  }
  if ([a, b].some(isUndefOrPoison)) return undefined;
  const mayDropException = exceptions !== 'fpexcept.strict';
  const isIn = (classes: number, value: Value): boolean =>
    isConstant(value) && !(possibleClasses(value, cx) & ~classes);
  if (mayDropException && [a, b].some((operand) => isIn(FloatClass.nan, operand))) return plain;

  // Rounding downward, the sum of opposite zeros is -0.
  const keepsZeroSign =
    (call.flags & Flag.nsz) !== 0 || !['round.downward', 'round.dynamic'].includes(rounding);
  if (a.kind === 'float' && b.kind === 'float' && plain.kind === 'float') {
    const exact = computeFloat(opcode, a.value, b.value);
    if (exact.category === 'nan') {
      const nans = [a.value, b.value].filter(({ category }) => category === 'nan');
      const raises = nans.length === 0 || nans.some(isSignalling);
      return raises && !mayDropException ? undefined : plain;
    }
    const isExact =
      compareFloats('oeq', exact, plain.value) && !(opcode === 'fdiv' && isFloatZero(b.value));
    if (isExact) return keepsZeroSign || !isFloatZero(exact) ? plain : undefined;
    return mayDropException && rounding === 'round.tonearest' ? plain : undefined;
  }
  const addsZero =
    (opcode === 'fadd' || opcode === 'fsub') && isIn(FloatClass.zero, plain === a ? b : a);
  const mayKeepSignalling = isIgnored || (call.flags & Flag.nnan) !== 0;
  const isOperand = plain === a || plain === b;
  return addsZero && isOperand && mayKeepSignalling && keepsZeroSign ? plain : undefined;
}

function foldComparison(call: Operation): boolean | undefined {
  const [a, b] = call.operands.map(uniformConstant);
  const [name, exceptions] = settingsOf(call);
  const predicate = FLOAT_PREDICATES.find((candidate) => candidate === name);
  if (!predicate || a?.kind !== 'float' || b?.kind !== 'float') return undefined;
  const raises = [a.value, b.value].some((value) =>
    operatorOf(call).endsWith('fcmps') ? value.category === 'nan' : isSignalling(value),
  );
  if (raises && exceptions === 'fpexcept.strict') return undefined;
  return compareFloats(predicate, a.value, b.value);
}

const ROUNDING_FUNCTIONS = new Map([
  ['round.tonearest', 'roundeven'],
  ['round.tonearestaway', 'round'],
  ['round.downward', 'floor'],
  ['round.upward', 'ceil'],
  ['round.towardzero', 'trunc'],
]);

function foldRounding(call: Operation): Value | undefined {
  const name = operatorOf(call).slice(PREFIX.length);
  const settings = settingsOf(call);
  const operand = uniformConstant(call.operands[0]);
  // `rint` and `nearbyint` round as the mode says.
  const exact = name.endsWith('int') ? ROUNDING_FUNCTIONS.get(settings[0]) : name;
  const round = EXACT_FLOAT_FUNCTIONS.get(exact ?? '');
  if (!round || operand?.kind !== 'float') return undefined;
  const { value } = operand;
  const result = round(value);
  const isInexact = name === 'rint' && compareFloats('one', value, result);
  if (isInexact && settings.includes('fpexcept.strict')) return undefined;
  if (isSignalling(value) && !settings.includes('fpexcept.ignore')) return undefined;
  return floatOfType(call.type, result);
}

const BECAUSE = 'neither the rounding mode nor an exception can tell the difference';

export const STRICT_FLOAT_RULES: readonly Rule[] = [
  rule(prefixed('fadd fsub fmul fdiv frem'), BECAUSE, simplifyArithmetic),
  rule(prefixed('fcmp fcmps'), BECAUSE, foldComparison),
  rule(prefixed('floor ceil trunc round roundeven rint nearbyint'), BECAUSE, foldRounding),
];
