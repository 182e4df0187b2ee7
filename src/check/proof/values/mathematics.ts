/**
 * Functions such as `pow` and `sin`. Each is an unknown function, taken to be correctly rounded, so
 * that the identities that are exact hold of it: `pow(x, 2)` is `x * x`, and `cos(-x)` is `cos(x)`.
 */
import { decodeFloat, numberOfFloat, type FloatFormat } from '../../../core/numeric/float';
import { resize } from '../terms/bits';
import { equal } from '../terms/compare';
import {
  absolute,
  arithmetic,
  flipIf,
  floatConstant,
  floatPartsOf,
  hasSign,
  isFloatZero,
  isInfinite,
  isNan,
  isTiny,
} from '../terms/floats';
import { and, ite, not, or } from '../terms/logic';
import { FALSE, isConstant, unknown, type Term } from '../terms/term';

const FUNCTIONS = /^(frem|pow|powi|ldexp|a?(sin|cos|tan)|atan2|(sin|cos|tan)h|(exp|log)(2|10)?)$/;
const [EVEN, ODD] = [/^cosh?$/, /^a?(sin|tan)h?$/];
const EXPONENT_WIDTH = 32;

export function isMathematical(name: string): boolean {
  return FUNCTIONS.test(name);
}

export interface Evaluation {
  /** Right up to which NaN it is. */
  readonly number: Term;
  /** When the C library's function sets `errno`. */
  readonly fails: Term;
}

function valueOf(format: FloatFormat, term: Term): number | undefined {
  const value =
    isConstant(term) && format.width <= 64 ? decodeFloat(format, term.value) : undefined;
  return value && numberOfFloat(value);
}

function opaque(name: string, format: FloatFormat, args: readonly Term[]): Evaluation {
  const key = `${name} ${format.name}`;
  return { number: unknown(key, format.width, args), fails: unknown(`${key} fails`, 0, args) };
}

export function evaluate(name: string, format: FloatFormat, args: readonly Term[]): Evaluation {
  const [x, y] = args;
  if (name === 'sqrt') {
    const fails = and(hasSign(x), not(isFloatZero(format, x)), not(isNan(format, x)));
    return { number: arithmetic('sqrt', format, args), fails };
  }
  if (EVEN.test(name)) return opaque(name, format, [absolute(x)]);
  if (ODD.test(name)) {
    const { number, fails } = opaque(name, format, [absolute(x)]);
    return { number: flipIf(hasSign(x), number), fails };
  }
  const [operator] = x.op === 'float' ? floatPartsOf(x) : [];
  const isWhole = (operator === 'sitofp' || operator === 'uitofp') && name === 'exp2';
  if (isWhole && x.args[0].width + Number(operator === 'uitofp') <= EXPONENT_WIDTH) {
    const exponent = resize(x.args[0], EXPONENT_WIDTH, operator === 'sitofp');
    return opaque('ldexp', format, [floatConstant(format, 1), exponent]);
  }
  if (name === 'ldexp' && y.width < EXPONENT_WIDTH)
    return opaque(name, format, [x, resize(y, EXPONENT_WIDTH, true)]);
  return (name === 'pow' && power(format, x, y)) || opaque(name, format, args);
}

function power(format: FloatFormat, x: Term, y: Term): Evaluation | undefined {
  const [base, exponent] = [valueOf(format, x), valueOf(format, y)];
  const one = floatConstant(format, 1);
  if (base === 1 || exponent === 0) return { number: one, fails: FALSE };
  if (exponent === 1) return { number: x, fails: FALSE };
  if (exponent === 2 || exponent === -1) {
    const number =
      exponent === 2 ? arithmetic('fmul', format, [x, x]) : arithmetic('fdiv', format, [one, x]);
    return { number, fails: or(isInfinite(format, number), isTiny(format, number)) };
  }
  if (exponent === 0.5) {
    const { number, fails } = evaluate('sqrt', format, [x]);
    const isLowest = equal(x, floatConstant(format, -Infinity));
    return {
      number: ite(isLowest, absolute(x), absolute(number)),
      fails: and(fails, not(isLowest)),
    };
  }
  if (base === 10) return evaluate('exp10', format, [y]);
  // To multiply the exponent by a power of two loses nothing.
  const factor = Math.log2(base ?? NaN);
  const isExact =
    2 ** factor === base &&
    Number.isInteger(factor) &&
    Number.isInteger(Math.log2(Math.abs(factor)));
  return isExact
    ? evaluate('exp2', format, [arithmetic('fmul', format, [y, floatConstant(format, factor)])])
    : undefined;
}
