/** The functions of C's `math.h`, and the intrinsics of the same names. */
import { operatorsWith } from '../../../../core/facts/intrinsics';
import { Builder } from '../../../../core/ir/builder';
import { callHas } from '../../../../core/ir/effects';
import { Flag } from '../../../../core/ir/flags';
import { eraseKeepingDebugInfo } from '../../../../core/transform/dead-code';
import { why } from '../../../reason';
import { isLikeC } from '../../calls/callees';
import { mayChange } from '../../calls/library';
import { combine } from '../../combine';
import { nanWithPayload, positiveDifference, remainderAndQuotient } from './constants';
import { logarithmOfPower, ofInverse, rootOfExponential, rootOfSquare } from './inverses';
import {
  MathBuilder,
  mathNameOf,
  ofIntrinsicOnly,
  ofLibraryOnly,
  type MathFold,
} from './math-call';
import {
  complexMagnitude,
  evenFunction,
  logarithmWithoutErrors,
  oddFunction,
  remainderWithoutErrors,
  toIntrinsic,
} from './plainer';
import { exp2OfWhole, POWER_FOLDS } from './powers';
import { shrinkApproximate, shrinkExact, shrinkRounded } from './shrinking';
import { sineWithCosine } from './sine-and-cosine';

const ROUNDINGS = operatorsWith('rounding').map((name) => name.replace('llvm.', ''));

/** A function gets the folds of every row that names it, in this order. */
const ROWS: readonly [names: string, ...MathFold[]][] = [
  [`fabs ${ROUNDINGS.join(' ')}`, toIntrinsic()],
  ['fmin fmax fminimum_num fmaximum_num copysign', shrinkExact],
  // C lets these give either zero for -0.0 and 0.0.
  ['fmin', toIntrinsic('minnum', Flag.nsz)],
  ['fmax', toIntrinsic('maxnum', Flag.nsz)],
  ['fminimum_num', toIntrinsic('minimumnum')],
  ['fmaximum_num', toIntrinsic('maximumnum')],
  ['fmod', remainderWithoutErrors],
  ['cabs', complexMagnitude],

  ['pow', ...POWER_FOLDS],
  ['exp2', exp2OfWhole],
  ['sqrt', shrinkRounded, rootOfExponential, rootOfSquare],
  ['log log2 log10', logarithmOfPower],
  ['cos', evenFunction],
  ['cosh', ofIntrinsicOnly(evenFunction)],
  ['sin tan erf', oddFunction],
  ['sinh tanh', ofIntrinsicOnly(oddFunction)],
  ['tan atanh sinh asinh cosh', ofLibraryOnly(ofInverse)],
  ['sin cos', shrinkApproximate],
  ['tan asin acos atan sinh cosh tanh asinh acosh atanh cbrt', ofLibraryOnly(shrinkApproximate)],
  ['pow exp exp2 exp10 expm1 log log2 log10 log1p logb', ofLibraryOnly(shrinkApproximate)],
  ['log log2 log10', ofLibraryOnly(logarithmWithoutErrors)],
  ['__sinpi __cospi', sineWithCosine],

  ['nan', nanWithPayload],
  ['fdim', positiveDifference],
  ['remquo', remainderAndQuotient],
];

const FOLDS = new Map<string | undefined, MathFold[]>();
for (const [names, ...folds] of ROWS) {
  for (const name of names.split(' ')) FOLDS.set(name, [...(FOLDS.get(name) ?? []), ...folds]);
}

export const MATH_LIBRARY = combine(
  [
    'call',
    'pow',
    'exp2',
    'log',
    'log2',
    'log10',
    'sqrt',
    'sin',
    'cos',
    'tan',
    'sinh',
    'cosh',
    'tanh',
  ],
  (call, cx) => {
    const name = mathNameOf(call);
    const folds = FOLDS.get(name);
    if (!name || !folds || !mayChange(call) || callHas(call, 'strictfp')) return false;
    const { callingConvention, functionType } = call.details;
    if (!isLikeC(callingConvention, functionType, cx.fn.module)) return false;
    for (const fold of folds) {
      const found = fold(call, cx);
      if (!found) continue;
      const { because, make, absorbs } = found;
      return cx.rewrite(why`Replaced ${call}, a call of ${name}: ${because}`, () => {
        const value = make(new MathBuilder(new Builder(call), call));
        cx.replaceUses(call, value);
        eraseKeepingDebugInfo(call);
        if (absorbs) eraseKeepingDebugInfo(absorbs);
      });
    }
    return false;
  },
);
