/**
 * Floats are bit patterns, so their classes and their order are plain tests of bits. Only rounding
 * needs the solver's theory of floats. The builders of arithmetic are right up to which NaN comes
 * out: `values/floats.ts` puts the NaN that the program picks in its place.
 */
import {
  convertFloat,
  decodeFloat,
  encodeFloat,
  FLOAT_FORMATS,
  floatOfInteger,
  floatOfNumber,
  numberOfFloat,
  type FloatFormat,
  type FloatName,
} from '../../../core/numeric/float';
import { computeFloat, QUIET_NAN, truncateToInteger } from '../../../core/numeric/float-arithmetic';
import { EXACT_FLOAT_FUNCTIONS } from '../../../core/numeric/float-intrinsics';
import { isPowerOfTwo, signedMax, signedMin, toSigned } from '../../../core/numeric/integer';
import { extract } from './bits';
import { below, equal, equals, isNegative } from './compare';
import { and, anyOf, isTable, ite, mapTable, not, or, xor } from './logic';
import { constant, FALSE, inOrder, isConstant, node, recursively, TRUE, type Term } from './term';

export const ROUNDINGS = ['floor', 'ceil', 'trunc', 'round', 'roundeven'] as const;
export type FloatOperator = 'fadd' | 'fmul' | 'fdiv' | 'fma' | 'sqrt' | (typeof ROUNDINGS)[number];
type Conversion = 'convert' | 'sitofp' | 'uitofp' | 'fptoi';

/** What a `float` node does, in which format, and for `convert` from which. */
export function floatPartsOf(term: Term): [FloatOperator | Conversion, FloatFormat, FloatFormat] {
  const [operator, ...names] = term.name.split(' ');
  const [format, from = format] = names.map((name) => FLOAT_FORMATS[name as FloatName]);
  return [operator as FloatOperator | Conversion, format, from];
}

export function floatConstant(format: FloatFormat, value: number): Term {
  const float = Number.isNaN(value) ? QUIET_NAN : floatOfNumber(value);
  return constant(encodeFloat(format, float), format.width);
}

export function negate(term: Term): Term {
  if (term.op === 'fneg') return term.args[0];
  const { width } = term;
  if (term.op === 'ite' && isFlipped(term)) return ite(term.args[0], term.args[2], term.args[1]);
  if (term.cases === 0 || term.cases > 2) return node('fneg', width, [term]);
  return mapTable(term, ({ value }) => constant(value ^ signedMin(width), width));
}

export function absolute(term: Term): Term {
  const { op, width } = term;
  if (op === 'fneg' || op === 'fabs') return absolute(term.args[0]);
  if (op === 'constant') return constant(term.value & signedMax(width), width);
  if (op === 'ite' && isFlipped(term)) return absolute(term.args[2]);
  return node('fabs', width, [term]);
}

/** Whether the arms of an `ite` differ only in their signs. */
function isFlipped({ args: [, a, b] }: Term): boolean {
  if (isConstant(a) && isConstant(b)) return (a.value ^ b.value) === signedMin(a.width);
  return (a.op === 'fneg' && a.args[0] === b) || (b.op === 'fneg' && b.args[0] === a);
}

export function hasSign(term: Term): Term {
  if (term.op === 'ite' && isFlipped(term)) return xor(term.args[0], hasSign(term.args[2]));
  if (term.op === 'fneg') return not(hasSign(term.args[0]));
  return term.op === 'fabs' ? FALSE : isNegative(term);
}

function unsigned(term: Term): Term {
  if (term.op === 'ite' && isFlipped(term)) return unsigned(term.args[2]);
  return term.op === 'fneg' || term.op === 'fabs' ? unsigned(term.args[0]) : term;
}

function magnitudeOf(term: Term): Term {
  return extract(unsigned(term), 0, term.width - 1);
}

/** Marks bits that are sure to be a NaN. */
export function surelyNan(formatName: string, bits: Term): Term {
  return isConstant(bits) ? bits : node('nan', bits.width, [bits], 0n, formatName);
}

export function isInfinite(format: FloatFormat, term: Term): Term {
  return equal(magnitudeOf(numeric(format, term)), magnitudeOf(floatConstant(format, Infinity)));
}

export function isFloatZero(format: FloatFormat, term: Term): Term {
  return equals(magnitudeOf(numeric(format, term)), 0);
}

/** Whether it is zero or subnormal. */
export function isTiny(format: FloatFormat, term: Term): Term {
  const bits = unsigned(numeric(format, term));
  return equals(extract(bits, format.fractionBits, format.exponentBits), 0);
}

export function hasBitsOfNan(format: FloatFormat, term: Term): Term {
  return below(magnitudeOf(floatConstant(format, Infinity)), magnitudeOf(term));
}

export function isNan(format: FloatFormat, signed: Term): Term {
  const term = unsigned(signed);
  const plain = (): Term => hasBitsOfNan(format, term);
  const rule = (): Term => {
    const { op, args } = term;
    if (op === 'nan' && term.name === format.name) return TRUE;
    if (op === 'ite') return ite(args[0], isNan(format, args[1]), isNan(format, args[2]));
    const isOwn = op === 'float' && !term.name.startsWith('fptoi');
    return (isOwn && floatPartsOf(term)[1] === format && makesNan(term)) || plain();
  };
  return recursively(`nan ${format.name} ${term.id}`, rule, plain);
}

/** When an operation gives a NaN, in terms of its operands. */
function makesNan(term: Term): Term | undefined {
  const [operator, format, from] = floatPartsOf(term);
  const [a, b] = term.args;
  if (operator === 'sitofp' || operator === 'uitofp') return FALSE;
  if (operator === 'convert') return isNan(from, a);
  const given = anyOf(term.args.map((arg) => isNan(format, arg)));
  const infinite = (arg: Term): Term => isInfinite(format, arg);
  const zero = (arg: Term): Term => isFloatZero(format, arg);
  switch (operator) {
    case 'fadd':
      return or(given, and(infinite(a), infinite(b), xor(hasSign(a), hasSign(b))));
    case 'fmul':
      return or(given, and(infinite(a), zero(b)), and(zero(a), infinite(b)));
    case 'fdiv':
      return or(given, and(infinite(a), infinite(b)), and(zero(a), zero(b)));
    case 'sqrt':
      return or(given, and(hasSign(a), not(zero(a))));
    case 'fma':
      return undefined;
    default:
      return given;
  }
}

/** The same number, without the part of the term that only tells which NaN it is. */
export function numeric(format: FloatFormat, term: Term): Term {
  const { op, args } = term;
  if (op === 'nan' && term.name === format.name) return floatConstant(format, NaN);
  if (op === 'fneg') return negate(numeric(format, args[0]));
  if (op === 'fabs') return absolute(numeric(format, args[0]));
  if (op !== 'ite') return term;
  const rule = (): Term => {
    const [condition, a, b] = args;
    if (isNan(format, a) === TRUE && isNan(format, b) === condition) return numeric(format, b);
    if (isNan(format, b) === TRUE && isNan(format, a) === not(condition)) return numeric(format, a);
    return ite(condition, numeric(format, a), numeric(format, b));
  };
  return recursively(`numeric ${format.name} ${term.id}`, rule, () => term);
}

/** For two numbers that are not NaNs, and in which -0 is less than +0. */
export function precedes(format: FloatFormat, first: Term, second: Term): Term {
  const [a, b] = [numeric(format, first), numeric(format, second)];
  const [x, y] = [magnitudeOf(a), magnitudeOf(b)];
  return ite(hasSign(a), or(not(hasSign(b)), below(y, x)), and(not(hasSign(b)), below(x, y)));
}

/** Uses the identities that hold exactly, such as `-x * -y = x * y` and `x / 2 = x * 0.5`. */
export function arithmetic(
  operator: FloatOperator,
  format: FloatFormat,
  given: readonly Term[],
): Term {
  const args = given.map((arg) => numeric(format, arg));
  if (args.some((arg) => isNan(format, arg) === TRUE)) return floatConstant(format, NaN);
  const plain = (): Term => floatNode(`${operator} ${format.name}`, format.width, args);
  const [a, b] = args;
  if (operator === 'fadd') {
    args.sort(inOrder);
    if (args[0] === floatConstant(format, -0)) return args[1];
    return a === b ? arithmetic('fmul', format, [a, floatConstant(format, 2)]) : plain();
  }
  if (operator === 'fma') args.splice(0, 2, ...[a, b].sort(inOrder));
  if (operator !== 'fmul' && operator !== 'fdiv') return plain();

  if (args.every(isConstant)) return plain();
  // The sign of a product is apart from its size, so only the sizes go into the costly part.
  const [x, y] = args.map(absolute);
  const one = floatConstant(format, 1);
  if (y === one) return flipIf(hasSign(b), a);
  if (operator === 'fmul' && x === one) return flipIf(hasSign(a), b);
  if (operator === 'fdiv' && isConstant(b) && hasExactInverse(format, b)) {
    return arithmetic('fmul', format, [a, floatNode(`fdiv ${format.name}`, b.width, [one, b])]);
  }
  const sizes = operator === 'fmul' ? [x, y].sort(inOrder) : [x, y];
  const size = absolute(floatNode(`${operator} ${format.name}`, format.width, sizes));
  return flipIf(xor(hasSign(a), hasSign(b)), size);
}

export function flipIf(condition: Term, term: Term): Term {
  return ite(condition, negate(term), term);
}

function hasExactInverse(format: FloatFormat, term: Term): boolean {
  const value = decodeFloat(format, term.value);
  return (
    value.category === 'finite' && isPowerOfTwo(value.significand) && isTiny(format, term) === FALSE
  );
}

export function convert(from: FloatFormat, to: FloatFormat, given: Term): Term {
  const term = numeric(from, given);
  if (from === to) return term;
  if (term.op === 'fneg') return negate(convert(from, to, term.args[0]));
  if (term.op === 'fabs') return absolute(convert(from, to, term.args[0]));
  if (term.op === 'ite' && isFlipped(term))
    return flipIf(term.args[0], convert(from, to, term.args[2]));
  const [operator, format, inner] = term.op === 'float' ? floatPartsOf(term) : [];
  if (operator === 'convert' && format === from && inner && holdsAllOf(from, inner)) {
    return convert(inner, to, term.args[0]);
  }
  return floatNode(`convert ${to.name} ${from.name}`, to.width, [term]);
}

export function holdsAllOf(wide: FloatFormat, narrow: FloatFormat): boolean {
  return wide.exponentBits >= narrow.exponentBits && wide.fractionBits >= narrow.fractionBits;
}

export function fromInteger(format: FloatFormat, term: Term, signed: boolean): Term {
  const { op, args, width } = term;
  if (op === 'sext' && signed) return fromInteger(format, args[0], true);
  if (op === 'concat' && equals(args[0], 0) === TRUE) {
    return fromInteger(format, extract(term, 0, width - args[0].width), false);
  }
  const isSigned = signed && isNegative(term) !== FALSE;
  return floatNode(`${isSigned ? 'sitofp' : 'uitofp'} ${format.name}`, format.width, [term]);
}

/** The low bits of its integer part. They mean nothing unless that fits, signed or unsigned. */
export function toInteger(format: FloatFormat, term: Term, width: number): Term {
  return floatNode(`fptoi ${format.name}`, width, [numeric(format, term)]);
}

/** The node, or its value if the operands are constants. */
export function floatNode(name: string, width: number, args: readonly Term[]): Term {
  if (args.length === 1 && isTable(args[0])) {
    return mapTable(args[0], (one) => floatNode(name, width, [one]));
  }
  const term = node('float', width, args, 0n, name);
  const bits = args.every(isConstant) ? compute(term) : undefined;
  return bits === undefined ? term : constant(bits, width);
}

function compute(term: Term): bigint | undefined {
  const [operator, format, from] = floatPartsOf(term);
  const [{ value, width }] = term.args;
  if (operator === 'convert') return convertFloat(from, format, value);
  if (operator === 'sitofp') return encodeFloat(format, floatOfInteger(toSigned(value, width)));
  if (operator === 'uitofp') return encodeFloat(format, floatOfInteger(value));
  const values = term.args.map((arg) => decodeFloat(format, arg.value));
  const [a, b] = values;
  if (operator === 'fptoi') return truncateToInteger(a) ?? 0n;
  if (operator === 'fadd' || operator === 'fmul' || operator === 'fdiv') {
    return encodeFloat(format, computeFloat(operator, a, b));
  }
  // A double's square root is rounded correctly, and so is that root in a narrower format.
  if (operator === 'sqrt' && width <= 64)
    return floatConstant(format, Math.sqrt(numberOfFloat(a))).value;
  const result = EXACT_FLOAT_FUNCTIONS.get(operator)?.(...values);
  return result && encodeFloat(format, result);
}
