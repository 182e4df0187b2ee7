/**
 * Floats. Few identities of the real numbers survive NaNs, infinities and -0: `x * 0.0` is not 0
 * when `x` is infinite or negative. Fast-math flags promise those cases away.
 */
import { operatorsWith } from '../../facts/intrinsics';
import {
  floatOfType,
  isUndefOrPoison,
  membersOf,
  constantAggregate,
  poison,
  type Constant,
} from '../../ir/constants';
import { Flag } from '../../ir/flags';
import type { Bindings } from '../../pattern/match';
import { operatorOf, type Operation } from '../../ir/operation';
import { I1 } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { QUIET_NAN, quieted } from '../../numeric/float-arithmetic';
import { FloatClass } from '../../numeric/float-class';
import { classesAllowedBy, knownSign, possibleClasses } from '../values/float-classes';
import type { Context } from './context';
import { eitherWay, firstOf, identities, identity, rule, type Rule } from './rule';

const { nan, infinity, negativeZero, negative, positive } = FloatClass;

const isNever =
  (classes: number) =>
  ({ x }: Bindings, cx: Context, { flags }: Operation): boolean =>
    (possibleClasses(x, cx) & classesAllowedBy(flags) & classes) === 0;

/** Whether it is a constant whose every lane is in these classes. */
function isConstantIn(classes: number, value: Value, cx: Context): value is Constant {
  return (
    isConstant(value) && !isUndefOrPoison(value) && (possibleClasses(value, cx) & ~classes) === 0
  );
}

function quietedConstant(constant: Constant): Constant {
  if (constant.kind === 'float') return floatOfType(constant.type, quieted(constant.value));
  if (constant.kind === 'splat') {
    const [lane] = constant.operands;
    return floatOfType(constant.type, lane.kind === 'float' ? quieted(lane.value) : QUIET_NAN);
  }
  const lanes = constant.kind === 'aggregate' ? membersOf(constant) : undefined;
  return lanes ? constantAggregate(constant.type, lanes.map(quietedConstant)) : constant;
}

const ARITHMETIC = 'fadd fsub fmul fdiv frem fma fmuladd';

const SPECIAL_OPERANDS: readonly Rule[] = [
  rule(
    ARITHMETIC,
    'an operand breaks the promise of nnan or ninf',
    ({ type, operands, flags }, cx) => {
      const forbidden = FloatClass.all & ~classesAllowedBy(flags);
      const breaks = (value: Value): boolean =>
        value.type === type &&
        ((value.kind === 'undef' && cx.mayChooseUndef) || isConstantIn(forbidden, value, cx));
      return forbidden !== 0 && operands.some(breaks) ? poison(type) : undefined;
    },
  ),
  rule(ARITHMETIC, 'an operand is a NaN, or may be taken to be one', ({ type, operands }, cx) =>
    firstOf(operands, (value) => {
      if (value.kind === 'undef' && cx.mayChooseUndef) return floatOfType(type, QUIET_NAN);
      return value.type === type && isConstantIn(nan, value, cx)
        ? quietedConstant(value)
        : undefined;
    }),
  ),
];

/** The three ways to write `-x`. */
const NEGATIONS = ['fneg(x)', '(-0.0 fsub x)', '(0.0 fsub[nsz] x)'];

const SUMS: readonly Rule[] = [
  ...identities(`
    x fadd -0.0 = x
    x fadd[nsz] 0.0 = x
    x fadd[nnan] inf = inf
    x fadd[nnan] -inf = -inf
    x fadd[nnan] (0.0 fsub x) = 0.0
    (x fsub y) fadd[reassoc nsz] y = x
    x fsub 0.0 = x
    x fsub[nsz] -0.0 = x
    0.0 fsub[nsz] (0.0 fsub x) = x
    -0.0 fsub[nsz] (0.0 fsub x) = x
    x fsub[nnan] x = 0.0
    inf fsub[nnan] x = inf
    -inf fsub[nnan] x = -inf
    x fsub[nnan] inf = -inf
    x fsub[nnan] -inf = inf
    y fsub[reassoc nsz] (y fsub x) = x
    (x fadd y) fsub[reassoc nsz] y = x`),
  identity('x fadd 0.0 = x', 'x is never -0.0', isNever(negativeZero)),
  identity('x fsub -0.0 = x', 'x is never -0.0', isNever(negativeZero)),
  ...NEGATIONS.flatMap((minusX) =>
    identities(`
    fneg(${minusX}) = x
    -0.0 fsub ${minusX} = x
    0.0 fsub[nsz] ${minusX} = x
    x fadd[nnan] ${minusX} = 0.0
    x fdiv[nnan] ${minusX} = -1.0
    ${minusX} fdiv[nnan] x = -1.0`),
  ),
];

const PRODUCTS: readonly Rule[] = [
  ...identities(`
    x fmul 1.0 = x
    sqrt(x) fmul[reassoc nnan nsz] sqrt(x) = x
    x fdiv 1.0 = x
    x fdiv[nnan] x = 1.0
    (x fmul y) fdiv[reassoc nnan] y = x
    x fdiv[nnan] (0.0 fsub x) = -1.0
    (0.0 fsub x) fdiv[nnan] x = -1.0`),
  ...[
    ['0.0', '-0.0'],
    ['-0.0', '0.0'],
  ].flatMap(([zero, opposite]) => [
    identity(`x fmul[nnan nsz] ${zero} = 0.0`),
    identity(`x fmul[nsz] ${zero} = 0.0`, 'x is finite', isNever(nan | infinity)),
    identity(
      `x fmul ${zero} = ${zero}`,
      'x is finite and positive',
      isNever(nan | infinity | negative),
    ),
    identity(
      `x fmul ${zero} = ${opposite}`,
      'x is finite and negative',
      isNever(nan | infinity | positive),
    ),
    identity(`${zero} fdiv[nnan nsz] x = 0.0`),
    identity(`x fdiv[nnan ninf] ${zero} = poison`),
    identity(`${zero} frem[nnan] x = ${zero}`),
  ]),
];

const ROUNDINGS = operatorsWith('rounding');

const FUNCTIONS: readonly Rule[] = [
  identity(
    'powi(x, 1) = x',
    'the exponent is no i1, whose 1 is -1',
    (_, __, { operands }) => operands[1].type !== I1,
  ),
  ...identities(`
    canonicalize(canonicalize(x)) = canonicalize(x)
    copysign(x, x) = x
    copysign(fneg(x), x) = x
    copysign(x, fneg(x)) = fneg(x)
    powi(x, 0) = 1.0
    ldexp(x, 0) = x
    ldexp(x, undef) = x
    ldexp(undef, x) = nan
    ldexp(0.0, x) = 0.0
    ldexp(-0.0, x) = -0.0
    ldexp(inf, x) = inf
    ldexp(-inf, x) = -inf
    log2[reassoc](pow(2.0, x)) = x
    log10[reassoc](pow(10.0, x)) = x
    is.fpclass(poison, x) = poison
    is.fpclass(x, 1023) = true
    is.fpclass(x, 0) = false
    is.fpclass(undef, x) = undef`),
  ...['', '2', '10'].flatMap((base) =>
    identities(`
    exp${base}[reassoc](log${base}(x)) = x
    log${base}[reassoc](exp${base}(x)) = x`),
  ),
  identity(
    'fabs(x) = x',
    'the sign bit of x is clear',
    ({ x }, cx) => knownSign(x, cx) === 'positive',
  ),
  rule(ROUNDINGS.join(' '), 'it is a whole number already', ({ operands: [x] }) => {
    const isWhole =
      x.kind === 'instruction' && [...ROUNDINGS, 'sitofp', 'uitofp'].includes(operatorOf(x));
    return isWhole ? x : undefined;
  }),
];

/** An inner minimum with `nsz` may give +0 for -0, which an outer one without it would put right. */
function leavesZerosAlone(_parts: Bindings, _cx: Context, { flags, operands }: Operation): boolean {
  const isSignless = (value: Value): boolean => value.kind === 'instruction' && value.has(Flag.nsz);
  return (flags & Flag.nsz) !== 0 || !operands.some(isSignless);
}

/** `name` is one of the six minimum and maximum intrinsics; `other` is its opposite. */
function extremeRules(name: string, other: string): Rule[] {
  const skipsNan = name.endsWith('num');
  const quietsNan = name === 'minnum' || name === 'maxnum';
  const [winner, loser] = name.startsWith('max') ? ['inf', '-inf'] : ['-inf', 'inf'];
  return [
    ...identities(`
      ${name}(x, x) = x
      ${name}(x, undef) = x
      ${name}${skipsNan && !quietsNan ? '' : '[nnan]'}(x, ${winner}) = ${winner}
      ${name}${skipsNan ? '[nnan]' : ''}(x, ${loser}) = x`),
    ...['x', `${name}(x, y)`, `${other}(x, y)`].map((second) =>
      identity(`${name}(${name}(x, y), ${second}) = ${name}(x, y)`, undefined, leavesZerosAlone),
    ),
    rule(name, skipsNan ? 'it passes over a NaN' : 'an operand is a NaN', ({ operands }, cx) =>
      eitherWay(operands, (x, constant) => {
        if (!isConstantIn(nan, constant, cx)) return undefined;
        const signals = quietsNan && isConstantIn(FloatClass.signallingNan, constant, cx);
        return skipsNan && !signals ? x : quietedConstant(constant);
      }),
    ),
  ];
}

export const FLOAT_RULES: readonly Rule[] = [
  ...SPECIAL_OPERANDS,
  ...SUMS,
  ...PRODUCTS,
  ...FUNCTIONS,
  ...['num', 'imum', 'imumnum'].flatMap((kind) => [
    ...extremeRules(`min${kind}`, `max${kind}`),
    ...extremeRules(`max${kind}`, `min${kind}`),
  ]),
];
