/**
 * `pow` is slow. With a constant base or exponent, a cheaper function does the same.
 *
 *   pow(x, 2.0)    =>    x * x
 *   pow(8.0, x)    =>    exp2(3.0 * x)
 */
import { possibleClasses } from '../../../../core/analysis/values/float-classes';
import { intTypeOf } from '../../../../core/facts/library';
import type { MathName } from '../../../../core/facts/library/math';
import { integerOfType } from '../../../../core/ir/constants';
import { FAST_MATH, Flag } from '../../../../core/ir/flags';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { scalarWidth, withScalarType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { holdsExactly, FLOAT_FORMATS, numberOfFloat } from '../../../../core/numeric/float';
import { FloatClass } from '../../../../core/numeric/float-class';
import { fitsSigned } from '../../../../core/numeric/integer';
import { floatValueOf, formatOf } from '../float-builder';
import { libraryHas, mathNameOf, maySetErrno, type MathBuilder, type MathFold } from './math-call';

/** Of a constant that a JavaScript number holds exactly. */
function numberIn(value: Value): number | undefined {
  const constant = floatValueOf(value);
  return constant && holdsExactly(FLOAT_FORMATS.double, constant)
    ? numberOfFloat(constant)
    : undefined;
}

/** Makes the C `int` that a float was converted from, if it was one that fits. */
function wholeExponent(value: Value, { fn }: CallLike): ((b: MathBuilder) => Value) | undefined {
  if (!is(value, 'sitofp') && !is(value, 'uitofp')) return undefined;
  const type = withScalarType(value.type, intTypeOf(fn.module));
  const isSigned = value.opcode === 'sitofp' || value.has(Flag.nneg);
  if (scalarWidth(value.value.type) + Number(!isSigned) > scalarWidth(type)) return undefined;
  const extension = value.opcode === 'sitofp' ? 'sext' : 'zext';
  return ({ builder }) => builder.resize(extension, value.value, type);
}

function powerOfTwo(call: CallLike, exponent: Value): ReturnType<MathFold> {
  const whole = wholeExponent(exponent, call);
  if (!whole || (!call.intrinsic && !libraryHas('ldexp', call))) return undefined;
  return {
    because: 'a whole power of two is ldexp(1.0, n)',
    make(b) {
      const args = [b.constant(1), whole(b)];
      return b.tailLike(call.intrinsic ? b.intrinsic('ldexp', args) : b.library('ldexp', args));
    },
  };
}

export const exp2OfWhole: MathFold = (call) => powerOfTwo(call, call.operand(0));

const EXPONENTIALS: readonly (string | undefined)[] = ['exp', 'exp2'];

/** The inner power may overflow where the whole does not, so this needs every flag. */
const ofExponential: MathFold = (call) => {
  const [base, y] = call.args;
  if (!is(base, 'call') || !base.hasOneUse || base.intrinsic) return undefined;
  const name = mathNameOf(base) as MathName;
  if (!EXPONENTIALS.includes(name) || !base.has(FAST_MATH) || !call.has(FAST_MATH))
    return undefined;
  return {
    because: `pow(${name}(x), y) = ${name}(x * y)`,
    make: (b) => b.call(name, [b.formula('x fmul y', { x: base.operand(0), y })], base),
    absorbs: base,
  };
};

const ofConstantBase: MathFold = (call) => {
  const [base, x] = [numberIn(call.operand(0)), call.operand(1)];
  if (base === undefined) return undefined;
  if (base === 1) return { because: 'every power of 1.0 is 1.0', make: () => call.operand(0) };
  const scaled = base === 2 ? powerOfTwo(call, x) : undefined;
  if (scaled) return scaled;
  if (base === 10 && libraryHas('exp10', call)) {
    return { because: 'pow(10.0, x) = exp10(x)', make: (b) => b.tailLike(b.call('exp10', [x])) };
  }
  const logarithm = Math.log2(base);
  if (!Number.isFinite(logarithm)) return undefined;
  const isExact =
    Number.isInteger(logarithm) && Math.abs(logarithm) < 64 && 2 ** logarithm === base;
  const mayRound =
    call.has(Flag.afn | Flag.nnan) && ['float', 'double'].includes(formatOf(call).name);
  if ((!isExact && !mayRound) || !libraryHas('exp2', call)) return undefined;
  return {
    because: 'pow(K, x) = exp2(log2(K) * x)',
    make: (b) =>
      b.tailLike(b.call('exp2', [b.formula('x fmul K', { x, K: b.constant(logarithm) })])),
  };
};

const SMALL_POWERS = new Map([
  [-1, '1.0 fdiv x'],
  [0, '1.0'],
  [1, 'x'],
  [2, 'x fmul x'],
]);

const toSmallPower: MathFold = (call) => {
  const exponent = numberIn(call.operand(1));
  const formula = SMALL_POWERS.get(exponent ?? NaN);
  if (formula === undefined) return undefined;
  return {
    because: `pow(x, ${exponent}) = ${formula}`,
    make: (b) => b.formula(formula, { x: call.operand(0) }),
  };
};

function canTakeRoot(call: CallLike): boolean {
  return !maySetErrno(call) || libraryHas('sqrt', call);
}

/** `sqrt` differs from `pow` for -0.0, whose root is -0.0, and for -inf, whose root is a NaN. */
const toHalf: MathFold = (call, cx) => {
  const [x, exponent] = [call.operand(0), numberIn(call.operand(1))];
  if (Math.abs(exponent ?? 0) !== 0.5 || !canTakeRoot(call)) return undefined;
  // The reciprocal rounds a second time.
  if (exponent !== 0.5 && !(call.flags & (Flag.afn | Flag.reassoc))) return undefined;
  const mayBeInfinite = !call.has(Flag.ninf);
  if (maySetErrno(call) && mayBeInfinite && possibleClasses(x, cx.query) & FloatClass.infinity)
    return undefined;
  return {
    because: 'a power of one half is a square root',
    make(b) {
      let r = b.call('sqrt', [x]);
      r = b.tailLike(call.has(Flag.nsz) ? r : b.formula('fabs(r)', { r }));
      if (mayBeInfinite) r = b.formula('(x oeq -inf) ? inf : r', { x, r });
      return exponent === 0.5 ? r : b.formula('1.0 fdiv r', { r });
    },
  };
};

/** `powi` multiplies, and so rounds many times. */
const toWholePower: MathFold = (call) => {
  if (!call.has(Flag.afn)) return undefined;
  const [x, y] = call.args;
  const whole = y.type.kind === 'vector' ? undefined : wholeExponent(y, call);
  if (whole) {
    return {
      because: 'the exponent is an integer',
      make: (b) => b.tailLike(b.intrinsic('powi', [x, whole(b)])),
    };
  }
  const exponent = numberIn(y) ?? NaN;
  const hasHalf = !Number.isInteger(exponent);
  if (!Number.isInteger(2 * exponent) || Math.abs(exponent) === 0.5) return undefined;
  const [type, n] = [intTypeOf(call.fn.module), BigInt(Math.floor(exponent))];
  if (!fitsSigned(n, scalarWidth(type)) || (hasHalf && !canTakeRoot(call))) return undefined;
  return {
    because: hasHalf ? 'pow(x, n + 0.5) = powi(x, n) * sqrt(x)' : 'the exponent is an integer',
    make(b) {
      const r = hasHalf ? b.call('sqrt', [x]) : undefined;
      const p = b.tailLike(b.intrinsic('powi', [x, integerOfType(type, n)]));
      return r ? b.formula('p fmul r', { p, r }) : p;
    },
  };
};

export const POWER_FOLDS: readonly MathFold[] = [
  ofExponential,
  ofConstantBase,
  toSmallPower,
  toHalf,
  toWholePower,
];
