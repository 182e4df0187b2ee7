/**
 * Multipliers, dividers and rounding are costly to turn into gates, and often matter only in being
 * the same on both sides. So the solver first gets them as variables, with a few facts about each.
 */
import { signedMax, signedMin, toSigned } from '../../../core/numeric/integer';
import { atMost, below, equal, equals, isNegative, less } from './compare';
import { bitwise, extract, resize, shift } from './bits';
import { divide, overflows } from './division';
import { allOf, and, implies, ite, not, or, xor } from './logic';
import { propagate, rewrite } from './rewrite';
import { multiply, plus, scale, subtract } from './sums';
import {
  constant,
  FALSE,
  isConstant,
  node,
  subterms,
  TRUE,
  type Operator,
  type Term,
} from './term';
import {
  absolute,
  floatConstant,
  floatPartsOf,
  hasBitsOfNan,
  hasSign,
  holdsAllOf,
  isFloatZero,
  isInfinite,
  isNan,
  negate,
} from './floats';

/** Up to this width, gates are cheap. */
const SMALL = 4;

const isDivision = ({ op }: Term): boolean => /^bv[su](div|rem)$/.test(op);
const isRemainder = ({ op }: Term): boolean => op === 'bvurem' || op === 'bvsrem';

export function isCostly(term: Term): boolean {
  const { op, args, width } = term;
  if (op === 'float' || op === 'bvumulo' || op === 'bvsmulo') return true;
  return width > SMALL && (op === 'bvmul' ? !isConstant(args[0]) : isDivision(term));
}

/** A division by a constant needs no divider: its lemmas leave it only one value. */
export function isDefinedByLemmas(term: Term): boolean {
  if (!isDivision(term) || term.width <= SMALL || !isConstant(term.args[1])) return false;
  return (
    term.args[1].value > 1n && (term.op[2] === 'u' || term.args[1].value <= signedMax(term.width))
  );
}

/** `x % y` is `x - x / y * y`. */
function remainderByQuotient({ op }: Term, [a, b]: readonly Term[]): Term {
  return subtract(a, multiply(b, divide(op === 'bvurem' ? 'bvudiv' : 'bvsdiv', a, b)));
}

/** The same formula in a form in which quotients and remainders may cancel. */
export function withoutRemainders(formula: Term, picks: (remainder: Term) => boolean): Term {
  const goes = (term: Term): boolean => isRemainder(term) && picks(term);
  if (!subterms([formula]).some(goes)) return formula;
  return propagate(
    rewrite([formula], (term, args) =>
      goes(term) ? remainderByQuotient(term, args) : undefined,
    )[0],
  );
}

export function lemmasAbout(term: Term): Term[] {
  if (term.op === 'float') return lemmasAboutFloat(term);
  if (term.op.includes('mul'))
    return term.args.length === 2 && term.args[0].width > 1 ? lemmasAboutProduct(term) : [];
  if (!isDivision(term)) return [];
  const { op, args, width } = term;
  const [a, b] = args;
  if (isDefinedByLemmas(term)) {
    const quotient = divide(op[2] === 'u' ? 'bvudiv' : 'bvsdiv', a, b);
    const definition =
      op[2] === 'u' ? isUnsignedQuotient(quotient, a, b) : isSignedQuotient(quotient, a, b);
    return [
      definition,
      ...(isRemainder(term) ? [equal(term, remainderByQuotient(term, args))] : []),
    ];
  }
  if (op === 'bvurem') {
    const low = (of: Term): Term => bitwise('bvand', [of, plus(b, -1)]);
    const byMask = implies(equals(low(b), 0), equal(term, low(a)));
    return [atMost(term, a), or(equals(b, 0), below(term, b)), byMask];
  }
  if (op === 'bvudiv') {
    const isShift = b.op === 'bvshl' && isConstant(b.args[0]) && b.args[0].value === 1n;
    const byShift = isShift ? equal(term, shift('bvlshr', a, b.args[1])) : TRUE;
    return [or(equals(b, 0), and(atMost(term, a), byShift))];
  }
  const unsigned = divide(isRemainder(term) ? 'bvurem' : 'bvudiv', a, b);
  const arePositive = and(not(isNegative(a)), less(constant(0, width), b));
  return [
    implies(
      arePositive,
      and(equal(term, unsigned), ...(isDivision(unsigned) ? lemmasAbout(unsigned) : [])),
    ),
  ];
}

/** Where both `a < b` and `b < a` occur: one holds unless `a = b`, which is slow to find in gates. */
export function lemmasAboutOrder(terms: readonly Term[]): Term[] {
  const seen = new Map<string, Term>();
  return terms.flatMap((term) => {
    if (term.op !== 'bvslt' && term.op !== 'bvult') return [];
    const [a, b] = term.args;
    const opposite = seen.set(`${term.op} ${a.id} ${b.id}`, term).get(`${term.op} ${b.id} ${a.id}`);
    return opposite ? [not(and(term, opposite)), xor(equal(a, b), or(term, opposite))] : [];
  });
}

function lemmasAboutProduct(term: Term): Term[] {
  const [a, b] = term.args;
  const product = multiply(a, b);
  const hasZero = or(equals(a, 0), equals(b, 0));
  if (term.op === 'bvmul') {
    return [
      implies(hasZero, equals(term, 0)),
      implies(equals(a, 1), equal(term, b)),
      implies(equals(b, 1), equal(term, a)),
    ];
  }
  const keepsSize =
    term.op === 'bvumulo'
      ? and(atMost(a, product), atMost(b, product))
      : equal(isNegative(product), xor(isNegative(a), isNegative(b)));
  const isTrivial = or(hasZero, equals(a, 1), equals(b, 1));
  return [
    implies(or(isTrivial, and(...term.args.map((arg) => fitsHalf(arg, term.op)))), not(term)),
    or(term, hasZero, and(keepsSize, not(equals(product, 0)))),
  ];
}

function fitsHalf(factor: Term, op: Operator): Term {
  const narrow = extract(factor, 0, factor.width >> 1);
  return equal(resize(narrow, factor.width, op === 'bvsmulo'), factor);
}

/** Facts that tie costly operations to others, and so are cheap only while those are variables. */
export function lemmasBetween(costly: readonly Term[]): Term[] {
  const tests = costly.filter(({ op }) => op === 'bvsmulo');
  const remainders = costly.some(({ op }) => op === 'bvmul') ? costly.filter(isRemainder) : [];
  return [
    ...(tests.length > 1 ? tests.map(overflowBySizes) : []),
    ...remainders.map((term) => equal(term, remainderByQuotient(term, term.args))),
  ];
}

/** A signed product overflows by the sizes of its factors, which `-x` and `x` share. */
function overflowBySizes(test: Term): Term {
  const [a, b] = test.args;
  const [x, y] = test.args.map((arg) => ite(isNegative(arg), scale(arg, -1n), arg));
  const [most, least] = [signedMax, signedMin].map((end) => constant(end(a.width), a.width));
  const limit = ite(xor(isNegative(a), isNegative(b)), least, most);
  return equal(test, or(overflows('mul', x, y, false), below(limit, multiply(x, y))));
}

function isUnsignedQuotient(quotient: Term, a: Term, b: Term): Term {
  const product = scale(quotient, b.value);
  const rest = subtract(a, product);
  // The simplifier knows this bound, and would drop it on the way to the solver.
  const isSmall = node('bvult', 0, [quotient, constant(quotient.highest + 1n, a.width)]);
  return and(isSmall, atMost(product, a), atMost(rest, a), below(rest, b));
}

function isSignedQuotient(quotient: Term, a: Term, b: Term): Term {
  const { width } = a;
  const product = scale(quotient, b.value);
  const [zero, least, most] = [0n, toSigned(signedMin(width), width), signedMax(width)].map(
    (bound) => constant(bound / b.value, width),
  );
  const isBetween = (low: Term, value: Term, high: Term): Term =>
    and(not(less(value, low)), not(less(high, value)));
  const [rest, largest] = [subtract(a, product), constant(b.value - 1n, width)];
  return ite(
    isNegative(a),
    and(
      isBetween(least, quotient, zero),
      not(less(product, a)),
      isBetween(scale(largest, -1n), rest, zero),
    ),
    and(isBetween(zero, quotient, most), not(less(a, product)), isBetween(zero, rest, largest)),
  );
}

/** When it is a NaN, and what it gives for zeros and infinities. */
function lemmasAboutFloat(term: Term): Term[] {
  const [operator, format, from] = floatPartsOf(term);
  if (operator === 'fptoi') return [];
  const [a, b] = term.args;
  const nan = isNan(format, term);
  const [zero, infinite] = [isFloatZero, isInfinite].map(
    (test) =>
      (one: Term): Term =>
        test(one === term ? format : from, one),
  );
  const facts: Term[] = [];
  if (operator === 'sitofp' || operator === 'uitofp') {
    facts.push(
      equal(zero(term), equals(a, 0)),
      equal(hasSign(term), operator === 'sitofp' ? isNegative(a) : FALSE),
    );
    if (a.width < 2 ** (format.exponentBits - 1)) facts.push(not(infinite(term)));
  } else if (operator === 'fadd') {
    const keeps = (x: Term, y: Term): Term =>
      implies(or(infinite(x), and(zero(y), not(zero(x)))), equal(term, x));
    facts.push(
      keeps(a, b),
      keeps(b, a),
      implies(equal(hasSign(a), hasSign(b)), equal(hasSign(term), hasSign(a))),
      implies(below(absolute(b), absolute(a)), equal(hasSign(term), hasSign(a))),
      implies(below(absolute(a), absolute(b)), equal(hasSign(term), hasSign(b))),
    );
    facts.push(
      implies(equal(a, negate(b)), equals(term, 0)),
      equal(zero(term), or(equal(a, negate(b)), and(zero(a), zero(b)))),
    );
  } else if (operator === 'fmul' || operator === 'fdiv') {
    const [small, large] = operator === 'fmul' ? [zero, infinite] : [infinite, zero];
    facts.push(
      implies(or(zero(a), small(b)), zero(term)),
      implies(or(infinite(a), large(b)), infinite(term)),
    );
    const one = floatConstant(format, 1);
    facts.push(
      implies(equal(b, one), equal(term, a)),
      operator === 'fmul' ? implies(equal(a, one), equal(term, b)) : TRUE,
    );
  } else if (operator !== 'fma') {
    facts.push(
      equal(hasSign(term), hasSign(a)),
      implies(zero(a), zero(term)),
      implies(infinite(a), infinite(term)),
    );
    const widens = operator === 'convert' && holdsAllOf(format, from);
    if (operator !== 'convert' || widens) facts.push(implies(infinite(term), infinite(a)));
    if (operator === 'sqrt' || widens) facts.push(implies(zero(term), zero(a)));
  }
  return [equal(nan, hasBitsOfNan(format, term)), or(nan, allOf(facts))];
}
