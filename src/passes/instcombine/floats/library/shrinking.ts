/**
 * C widens a `float` to call `sqrt`, and narrows the result again. `sqrtf` is quicker.
 *
 *   fptrunc(sqrt(fpext(x)))    =>    sqrtf(x)
 */
import { mathFunctionFor, type MathName } from '../../../../core/facts/library/math';
import { floatOfType } from '../../../../core/ir/constants';
import { setDetails } from '../../../../core/ir/edit';
import { FAST_MATH } from '../../../../core/ir/flags';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { floatType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { holdsExactly } from '../../../../core/numeric/float';
import { libraryHas, mathNameOf, type MathFold } from './math-call';

const [FLOAT, DOUBLE] = [floatType('float'), floatType('double')];

function asFloat(value: Value): Value | undefined {
  if (is(value, 'fpext')) return value.value.type === FLOAT ? value.value : undefined;
  const fits = value.kind === 'float' && holdsExactly(FLOAT.format, value.value);
  return fits ? floatOfType(FLOAT, value.value) : undefined;
}

function isOnlyNarrowed({ users }: CallLike): boolean {
  return users.every((user) => is(user, 'fptrunc') && user.type === FLOAT);
}

/** For a function whose result is one of its arguments, or differs from one only in its sign. */
export const shrinkExact: MathFold = (call) => {
  const { fn, type, intrinsic, calledFunction } = call;
  const args = type === DOUBLE ? call.args.map(asFloat) : [undefined];
  const family = mathNameOf(call) as MathName;
  if (!args.every((argument) => argument !== undefined)) return undefined;
  if (!libraryHas(family, { type: FLOAT, fn })) return undefined;
  // A library may itself define `sinf` by `sin`.
  if (!intrinsic && fn.name === mathFunctionFor(family, FLOAT)) return undefined;
  return {
    because: 'its arguments are floats, and the function for floats will do',
    make(b) {
      const r = intrinsic ? b.intrinsic(family, args) : b.library(family, args);
      if (!intrinsic && is(r, 'call') && calledFunction)
        setDetails(r, { attributes: calledFunction.attributes });
      return b.formula('fpext(r)', { r });
    },
  };
};

/** For one that is correctly rounded, so that rounding it again does no harm. */
export const shrinkRounded: MathFold = (call, cx) =>
  isOnlyNarrowed(call) ? shrinkExact(call, cx) : undefined;

/** For one whose last bit may differ. */
export const shrinkApproximate: MathFold = (call, cx) =>
  call.has(FAST_MATH) ? shrinkRounded(call, cx) : undefined;
