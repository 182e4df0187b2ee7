/** Calls that claim an effect, but one that nothing can miss if their result is unused. */
import { callsIntrinsic } from '../facts/intrinsics';
import { calledLibraryFunction } from '../facts/library';
import { allocatorOf, freedPointer } from '../facts/library/allocators';
import { mathFamilyOf, type MathName } from '../facts/library/math';
import { isNullValue, isUndefOrPoison, type ConstantFloat } from '../ir/constants';
import { willReturn } from '../ir/effects';
import type { CallLike } from '../ir/instruction';
import { floatOfNumber } from '../numeric/float';
import { compareFloats, isFloatZero } from '../numeric/float-arithmetic';
import { foldOperation } from './fold';
import { settingsOf } from './simplify/strict-floats';

export function hasUnobservableEffect(call: CallLike): boolean {
  if (call.intrinsic) {
    return callsIntrinsic(call, 'constrained') && !settingsOf(call).includes('fpexcept.strict');
  }
  if (allocatorOf(call)?.action === 'alloc') return true;
  if (!willReturn(call)) return false;
  const freed = freedPointer(call);
  return freed ? isNullValue(freed) || isUndefOrPoison(freed) : leavesErrnoAlone(call);
}

type Interval = readonly [least: number, greatest: number];

const FINITE: Interval = [-Number.MAX_VALUE, Number.MAX_VALUE];
const POSITIVE: Interval = [Number.MIN_VALUE, Infinity];

/** The arguments for which a function reports no error: in `double`, and in `float` if fewer. */
const ERROR_FREE: Partial<Record<MathName, readonly [Interval, Interval?]>> = {
  sin: [FINITE],
  cos: [FINITE],
  tan: [FINITE],
  asin: [[-1, 1]],
  acos: [[-1, 1]],
  atan: [[-Infinity, Infinity]],
  sqrt: [[0, Infinity]],
  log: [POSITIVE],
  log2: [POSITIVE],
  log10: [POSITIVE],
  exp: [
    [-745, 709],
    [-103, 88],
  ],
  exp2: [
    [-1074, 1023],
    [-149, 127],
  ],
  sinh: [
    [-710, 710],
    [-89, 89],
  ],
  cosh: [
    [-710, 710],
    [-89, 89],
  ],
};

/** Whether it is a call of a mathematical function on constants that raise no error. */
function leavesErrnoAlone(call: CallLike): boolean {
  const family = mathFamilyOf(calledLibraryFunction(call));
  const { args, fn } = call;
  if (family === undefined || call.details.attributes.fn.has('strictfp')) return false;
  if (!args.every((argument) => argument.kind === 'float')) return false;
  const [x, y] = args.map(({ value }) => value);
  // A NaN passes through quietly.
  const hasNan = x.category === 'nan' || y?.category === 'nan';
  switch (family) {
    case 'pow':
      if (x.category !== 'finite' || y.category !== 'finite') return true;
      return foldOperation(call, fn.module.layout, fn) !== undefined;
    case 'fmod':
    case 'remainder':
      return hasNan || (x.category === 'finite' && !isFloatZero(y));
    case 'atan2':
      return !isFloatZero(x) || !isFloatZero(y);
    case 'ilogb':
      return x.category === 'finite' && !isFloatZero(x);
    default: {
      const intervals = ERROR_FREE[family];
      return intervals !== undefined && (hasNan || isWithin(args[0], ...intervals));
    }
  }
}

function isWithin({ type, value }: ConstantFloat, wide: Interval, narrow = wide): boolean {
  const [least, greatest] = (type.format.width < 64 ? narrow : wide).map(floatOfNumber);
  return compareFloats('oge', value, least) && compareFloats('ole', value, greatest);
}
