/** Under fast-math flags, a function undoes or simplifies the one that made its argument. */
import type { MathName } from '../../../../core/facts/library/math';
import { copyInstruction } from '../../../../core/ir/create';
import { FAST_MATH, Flag } from '../../../../core/ir/flags';
import { is, type CallLike } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { match } from '../../../../core/pattern/match';
import { FloatBuilder } from '../float-builder';
import { mathNameOf, type MathFold } from './math-call';

/** The argument, if it is a call too and both have these flags. */
function innerCall(call: CallLike, flags: number): CallLike | undefined {
  const inner = call.operand(0);
  return is(inner, 'call') && call.has(flags) && inner.has(flags) ? inner : undefined;
}

/** `atan(tan(x))` is not among them, as `tan` repeats. */
const UNDOES = new Map<string | undefined, string>([
  ['tan', 'atan'],
  ['atanh', 'tanh'],
  ['sinh', 'asinh'],
  ['asinh', 'sinh'],
  ['cosh', 'acosh'],
]);

export const ofInverse: MathFold = (call) => {
  const [inner, name] = [innerCall(call, FAST_MATH), mathNameOf(call)];
  const inverse = UNDOES.get(name);
  if (!inner || inner.intrinsic || !inverse || mathNameOf(inner) !== inverse) return undefined;
  return { because: `${name}(${inverse}(x)) = x`, make: () => inner.operand(0) };
};

const BASES = new Map<string | undefined, number>([
  ['exp', Math.E],
  ['exp2', 2],
  ['exp10', 10],
]);

export const logarithmOfPower: MathFold = (call) => {
  const power = innerCall(call, FAST_MATH);
  if (!power?.hasOneUse) return undefined;
  const [log, name] = [mathNameOf(call) as MathName, mathNameOf(power)];
  const base = BASES.get(name);
  if (base === undefined && name !== 'pow' && name !== 'powi') return undefined;
  return {
    because: `${log}(pow(x, y)) = y * ${log}(x)`,
    make(b) {
      const [x, n] = base === undefined ? power.args : [b.constant(base), power.operand(0)];
      const l = b.call(log, [x]);
      const y = name === 'powi' ? b.builder.cast('sitofp', n, call.type) : n;
      return b.formula('y fmul l', { y, l });
    },
    absorbs: power,
  };
};

export const rootOfExponential: MathFold = (call) => {
  const power = innerCall(call, Flag.reassoc);
  const name = power && mathNameOf(power);
  if (!power?.hasOneUse || !BASES.has(name) || power.intrinsic === 'llvm.exp10') return undefined;
  return {
    because: `sqrt(${name}(x)) = ${name}(x * 0.5)`,
    make(b) {
      b.builder.position = power;
      const half = b.formula('x fmul 0.5', { x: power.operand(0) });
      return b.builder.add(copyInstruction(power, power.operands.with(0, half)));
    },
    absorbs: power,
  };
};

function squared(value: Value): Value | undefined {
  return is(value, 'fmul') && value.has(FAST_MATH) ? match(value, 'x fmul x')?.x : undefined;
}

export const rootOfSquare: MathFold = (call) => {
  const product = call.operand(0);
  if (!call.has(FAST_MATH) || !is(product, 'fmul') || !product.has(FAST_MATH)) return undefined;
  const { left, right } = product;
  const [x, y] =
    left === right ? [left] : squared(left) ? [squared(left), right] : [squared(right), left];
  if (!x) return undefined;
  return {
    because: 'the root of x * x is fabs(x)',
    make(b) {
      const root = new FloatBuilder(b.builder, product).formula(
        y ? 'fabs(x) fmul sqrt(y)' : 'fabs(x)',
        { x, y },
      );
      return b.tailLike(root);
    },
  };
};
