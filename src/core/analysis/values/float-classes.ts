/** Which classes a float can belong to: whether it can be a NaN, an infinity, negative or zero. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { integerValue, isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, type Instruction, type Phi } from '../../ir/instruction';
import { match, uniformConstant } from '../../pattern/match';
import { operatorOf, type Operation, type Operator } from '../../ir/operation';
import { inverseFloatPredicate } from '../../ir/predicates';
import { floatFormatOf, haveSameShape, scalarType, scalarWidth, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import {
  absoluteClasses,
  classesBeforeAbsolute,
  classesWhere,
  classOfFloat,
  FloatClass,
  negateClasses,
  withEitherSign,
} from '../../numeric/float-class';
import { denormalModes } from '../fold/denormals';
import { factsAbout, attributeOf, type Fact } from './assumptions';
import { laneSources } from './lanes';
import { alongEdge, deeper, MAX_DEPTH, type Query } from './query';

const { all, nan, infinity, zero, subnormal, negative, positive, belowZero, negativeZero } =
  FloatClass;

/** The classes that `nnan` and `ninf` rule out, of operands and result alike. */
export function classesAllowedBy(flags: number): number {
  return all & ~(flags & Flag.nnan ? nan : 0) & ~(flags & Flag.ninf ? infinity : 0);
}

/** Under `nsz`, a zero that goes into an instruction or comes out of it may have either sign. */
function underSignlessZeros(classes: number, { flags }: Instruction): number {
  return flags & Flag.nsz && classes & zero ? classes | zero : classes;
}

export function mayFlushSubnormals(type: Type, { at }: Query): boolean {
  const { input, output } = denormalModes(at?.parent?.fn, type);
  return input !== 'ieee' || output !== 'ieee';
}

/** A mask of {@link FloatClass}. */
export function possibleClasses(value: Value, query: Query): number {
  if (value.kind === 'float') return classOfFloat(value.type.format, value.value);
  if (value.kind === 'poison') return 0;
  if (isNullValue(value)) return FloatClass.positiveZero;
  if (value.kind === 'splat' || value.kind === 'aggregate') {
    return classesOfAny(value.operands, query);
  }
  let classes = all & ~Number(attributeOf(value, 'nofpclass')?.numbers?.[0] ?? 0);
  for (const fact of factsAbout(value, query)) classes &= classesUnder(fact, value, query);
  if (value.kind !== 'instruction') return classes;
  classes &= classesAllowedBy(value.flags);
  if (query.depth >= MAX_DEPTH) return classes;
  return classes & underSignlessZeros(resultClasses(value, deeper(query)), value);
}

function classesOfAny(values: readonly Value[], query: Query): number {
  return values.reduce(
    (found, value) => (found === all ? all : found | possibleClasses(value, query)),
    0,
  );
}

type Sign = 'negative' | 'positive';

/** For a fact such as `bitcast(x) <s 0`. */
function signUnder({ condition, holds }: Fact, value: Value): Sign | undefined {
  if (!is(condition, 'icmp')) return undefined;
  const { left } = condition;
  if (!is(left, 'bitcast') || left.value !== value || !haveSameShape(left.type, value.type))
    return undefined;
  const isSet = match(condition, 'x <s 0') !== undefined;
  if ((!isSet && !match(condition, 'x >s -1')) || floatFormatOf(value.type).name === 'ppc_fp128')
    return undefined;
  return isSet === holds ? 'negative' : 'positive';
}

/** The classes that the value can have if the fact is true. */
function classesUnder({ condition, holds }: Fact, value: Value, query: Query): number {
  const test = match(condition, 'is.fpclass(x, C)', { x: value });
  if (test) return all & Number(holds ? test.C : ~test.C);
  const sign = signUnder({ condition, holds }, value);
  if (sign) return nan | FloatClass[sign];
  if (!is(condition, 'fcmp')) return all;
  const { left, right, details } = condition;
  const predicate = holds ? details.predicate : inverseFloatPredicate(details.predicate);
  const isMagnitude = match(left, 'fabs(x)', { x: value }) !== undefined;
  const bound = uniformConstant(right);
  if (left !== value && !isMagnitude) return all;
  if (bound?.kind !== 'float') return predicate.startsWith('o') ? all & ~nan : all;
  const mayFlush = mayFlushSubnormals(value.type, query);
  const classes = classesWhere(predicate, bound.value, bound.type.format, mayFlush);
  return isMagnitude ? classesBeforeAbsolute(classes) : classes;
}

/** All but the classes whose condition is true. */
function allBut(...exclusions: [classes: number, condition: boolean][]): number {
  return exclusions.reduce<number>(
    (left, [classes, condition]) => (condition ? left & ~classes : left),
    all,
  );
}

const lacks = (classes: number, unwanted: number): boolean => (classes & unwanted) === 0;

function resultClasses(inst: Instruction, query: Query): number {
  const { operands } = inst;
  const operator = operatorOf(inst);
  const of = (index: number): number =>
    underSignlessZeros(possibleClasses(operands[index], query), inst) &
    classesAllowedBy(inst.flags);
  if (is(inst, 'phi')) {
    if (query.depth >= MAX_DEPTH - 1) return all;
    let found = 0;
    for (const { value, block } of inst.incoming) {
      if (value === inst || found === all) continue;
      found |= possibleClasses(value, alongEdge(query, block.last));
    }
    return found;
  }
  switch (operator) {
    case 'select': {
      const arm = (index: number): number =>
        possibleClasses(operands[index], query) &
        classesUnder({ condition: operands[0], holds: index === 1 }, operands[index], query);
      return arm(1) | arm(2);
    }
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return classesOfAny(laneSources(inst), query);
    case 'uitofp':
    case 'sitofp':
      return convertedClasses(operator === 'sitofp', scalarWidth(operands[0].type), inst.type);
    case 'fneg':
      return negateClasses(of(0));
    case 'fabs':
      return absoluteClasses(of(0));
    case 'vector.reduce.fmin':
    case 'vector.reduce.fmax':
    case 'vector.reduce.fminimum':
    case 'vector.reduce.fmaximum': {
      const lanes = of(0);
      const mayFlush = mayFlushSubnormals(inst.type, query);
      return lanes | (lanes & nan ? nan : 0) | (mayFlush && lanes & subnormal ? zero : 0);
    }
    case 'arithmetic.fence':
      return of(0);
    case 'copysign': {
      const sign = inst.has(Flag.nsz) && of(1) & zero ? undefined : knownSign(operands[1], query);
      if (sign === undefined) return withEitherSign(of(0));
      return sign === 'negative' ? negateClasses(absoluteClasses(of(0))) : absoluteClasses(of(0));
    }
    default:
  }
  const zeros = mayFlushSubnormals(inst.type, query) ? zero | subnormal : zero;
  if (inst.info.form === 'binary') {
    return arithmeticClasses(operator, of(0), of(1), operands[0] === operands[1], zeros);
  }
  if (operands.length === 0 || scalarType(operands[0].type).kind !== 'float') return all;
  return functionClasses(operator, inst, of, zeros);
}

function convertedClasses(isSigned: boolean, width: number, type: Type): number {
  const fits = 2 ** (floatFormatOf(type).exponentBits - 1) - 1 >= width - Number(isSigned);
  return allBut([nan | subnormal | negativeZero, true], [negative, !isSigned], [infinity, fits]);
}

/** `zeros` are the classes that the hardware may treat as zero. */
function arithmeticClasses(
  opcode: string,
  a: number,
  b: number,
  isSame: boolean,
  zeros: number,
): number {
  const either = a | b;
  const hasNoNan = lacks(either, nan);
  switch (opcode) {
    case 'fsub':
      return arithmeticClasses('fadd', a, negateClasses(b), false, zeros);
    case 'fadd': {
      const cancels = (x: number): boolean => lacks(x, zeros & negative) && zeros === zero;
      return allBut(
        [nan, hasNoNan && lacks(a & negateClasses(b), infinity)],
        [belowZero, lacks(either, belowZero)],
        [negativeZero, cancels(a) || cancels(b)],
      );
    }
    case 'fmul': {
      const isZeroTimesInfinity = (x: number, y: number): boolean =>
        !lacks(x, zeros) && !lacks(y, infinity);
      return allBut(
        [nan, hasNoNan && (isSame || (!isZeroTimesInfinity(a, b) && !isZeroTimesInfinity(b, a)))],
        [negative, isSame || lacks(either, negative) || lacks(either, positive)],
      );
    }
    case 'fdiv': {
      if (isSame) return nan | FloatClass.positiveNormal;
      const notBoth = (classes: number): boolean => lacks(a, classes) || lacks(b, classes);
      return allBut(
        [nan, hasNoNan && notBoth(infinity) && notBoth(zeros)],
        [negative, lacks(either, negative)],
        [belowZero, lacks(a, belowZero) && lacks(b, negative)],
      );
    }
    default:
      return allBut(
        [nan, hasNoNan && lacks(a, infinity) && lacks(b, zeros)],
        [belowZero, lacks(a, belowZero)],
        [negative, lacks(a, negative)],
      );
  }
}

function functionClasses(
  name: Operator,
  inst: Instruction,
  of: (index: number) => number,
  zeros: number,
): number {
  const x = of(0);
  const keeps = (classes: number): [number, boolean] => [classes, lacks(x, classes)];
  const keepsInfinities = [keeps(FloatClass.positiveInfinity), keeps(FloatClass.negativeInfinity)];
  switch (name) {
    case 'fpext':
    case 'canonicalize':
      return allBut(
        [
          subnormal,
          floatFormatOf(inst.type).exponentBits > floatFormatOf(inst.operand(0).type).exponentBits,
        ],
        keeps(nan),
        keeps(belowZero),
        [negativeZero, lacks(x, zeros & negative)],
        ...keepsInfinities,
      );
    case 'fptrunc':
    case 'fptrunc.round':
    case 'ldexp':
      return allBut(keeps(nan), keeps(belowZero), keeps(negative));
    case 'floor':
    case 'ceil':
    case 'llvm.trunc':
    case 'round':
    case 'roundeven':
    case 'rint':
    case 'nearbyint': {
      // Rounding the sum of two doubles may carry it past the largest one.
      const mayOverflow = name !== 'llvm.trunc' && floatFormatOf(inst.type).name === 'ppc_fp128';
      return allBut(
        keeps(nan),
        keeps(negative),
        keeps(positive),
        [subnormal, true],
        ...(mayOverflow ? [] : keepsInfinities),
      );
    }
    case 'sqrt':
      return allBut(
        [belowZero | subnormal, true],
        [nan, lacks(x, nan | belowZero)],
        [negativeZero, lacks(x, zeros & negative)],
        keepsInfinities[0],
      );
    case 'sin':
    case 'cos':
      return allBut([infinity, true], [nan, lacks(x, nan | infinity)]);
    case 'exp':
    case 'exp2':
    case 'exp10':
      return allBut([negative, true], keeps(nan));
    case 'log':
    case 'log2':
    case 'log10':
      return allBut(
        [nan, lacks(x, nan | belowZero)],
        [FloatClass.negativeInfinity, lacks(x, zeros)],
        keepsInfinities[0],
      );
    case 'powi': {
      const isEvenPower = ((integerValue(inst.operand(1)) ?? 1n) & 1n) === 0n;
      return allBut([negative, isEvenPower || lacks(x, negative)]);
    }
    case 'fma':
    case 'fmuladd':
      return allBut([negative, inst.operand(0) === inst.operand(1) && lacks(of(2), belowZero)]);
    default:
      return callsIntrinsic(inst, 'floatExtremum') ? extremeClasses(name, x, of(1), zeros) : all;
  }
}

function extremeClasses(name: string, a: number, b: number, zeros: number): number {
  const skipsNan = name.endsWith('num');
  const losing = name.startsWith('max') ? belowZero : negateClasses(belowZero);
  const alwaysWins = (x: number): boolean => lacks(x, skipsNan ? losing | nan : losing);
  let either = a | b;
  if (!lacks(either, nan)) either |= nan;
  if (zeros !== zero && !lacks(either, zeros)) either |= zero;
  const isNeverNan = skipsNan && (lacks(a, nan) || lacks(b, nan));
  return either & allBut([nan, isNeverNan], [losing, alwaysWins(a) || alwaysWins(b)]);
}

/** 0.0 equals -0.0, and a subnormal may be flushed and equal both, but no other two floats do. */
export function isEqualOnlyToItself(value: Value): boolean {
  const constant = uniformConstant(value);
  if (constant?.kind !== 'float') return false;
  return lacks(classOfFloat(constant.type.format, constant.value), zero | subnormal);
}

/** Whether this outcome of an `fcmp` means that its operands are equal, and so are no NaNs. */
export function saysEqual({ details, flags }: Operation, outcome: boolean): boolean {
  if (details.predicate === (outcome ? 'oeq' : 'une')) return true;
  return (flags & Flag.nnan) !== 0 && details.predicate === (outcome ? 'ueq' : 'one');
}

/** Whether `nsz` has a say in the sign of the result. */
function mayFlipZero(inst: Instruction, query: Query): boolean {
  if (!inst.has(Flag.nsz) || scalarType(inst.type).kind !== 'float') return false;
  const deciders = operatorOf(inst) === 'copysign' ? [inst, inst.operand(1)] : [inst];
  return !lacks(classesOfAny(deciders, deeper(query)), zero);
}

function signOfEntries(phi: Phi, query: Query): Sign | undefined {
  if (query.depth >= MAX_DEPTH - 1) return undefined;
  let common: Sign | undefined;
  for (const { value, block } of phi.incoming) {
    if (value === phi) continue;
    const sign = knownSign(value, alongEdge(query, block.last));
    if (!sign || (common && sign !== common)) return undefined;
    common = sign;
  }
  return common;
}

/** The sign bit, which even a NaN has. */
export function knownSign(value: Value, query: Query): Sign | undefined {
  const constant = uniformConstant(value);
  if (constant?.kind === 'float') return constant.value.negative ? 'negative' : 'positive';
  if (value.kind === 'instruction' && query.depth < MAX_DEPTH && !mayFlipZero(value, query)) {
    const operator = operatorOf(value);
    const signOf = (index: number): Sign | undefined =>
      knownSign(value.operand(index), deeper(query));
    if (operator === 'fabs') return 'positive';
    if (operator === 'copysign') return signOf(1);
    if (operator === 'fneg') {
      const before = signOf(0);
      return before && (before === 'negative' ? 'positive' : 'negative');
    }
    const sign = operator === 'select' ? signOf(1) : undefined;
    if (sign && sign === signOf(2)) return sign;
    const common = is(value, 'phi') ? signOfEntries(value, query) : undefined;
    if (common) return common;
  }
  for (const fact of factsAbout(value, query)) {
    const sign = signUnder(fact, value);
    if (sign) return sign;
  }
  const classes = possibleClasses(value, query);
  if (lacks(classes, nan | negative)) return 'positive';
  return lacks(classes, nan | positive) ? 'negative' : undefined;
}
