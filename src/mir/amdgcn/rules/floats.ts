/** The rules for floats. */
import {
  atLeast,
  between,
  customFor,
  exactLanes,
  legalFor,
  legalIf,
  lower,
  lowerIf,
  mostLanes,
  oneOf,
  resize,
  scalarize,
  toPowerOfTwo,
  when,
  type Rule,
  type Rules,
} from '../../legalize/rules';
import type { LowLevelType } from '../../types';
import { floatOfLong, longOfFloat } from '../expansions/conversions';
import { exponential, exponentialBase2, power } from '../expansions/exponentials';
import { divideFloats, floatRemainder } from '../expansions/float-division';
import { logarithm, logarithmBase2 } from '../expansions/logarithms';
import { roundDouble, splitFloat } from '../expansions/rounding';
import { squareRoot } from '../expansions/square-root';
import { trigonometric } from '../expansions/trigonometry';
import { Subnormals, type FloatMode } from '../float-mode';
import { evenLanes, s1, s16, s32, s64, v2s16, v2s32 } from '../register-types';
import type { Subtarget } from '../subtargets';

/** The scalar types that the CPU has float instructions for. */
function floatTypes({ has16Bits }: Subtarget): LowLevelType[] {
  return has16Bits ? [s16, s32, s64] : [s32, s64];
}

const narrowestFloat = ({ has16Bits }: Subtarget): number => (has16Bits ? 16 : 32);

function arithmeticRules(subtarget: Subtarget, mode: FloatMode): Rules {
  const { has16Bits, hasPacked16Bits, hasPackedFloats, hasMad, generation } = subtarget;
  const types = floatTypes(subtarget);
  const toScalars = [scalarize(0), between(0, narrowestFloat(subtarget), 64)];
  const madTypes = [
    ...(hasMad && mode.floatSubnormals === Subnormals.flushed ? [s32] : []),
    ...(has16Bits && generation < 10 && mode.otherSubnormals === Subnormals.flushed ? [s16] : []),
  ];
  return {
    FCONSTANT: [legalFor(s16, s32, s64)],
    'FADD FMUL FMA FCANONICALIZE STRICT_FADD STRICT_FMUL STRICT_FMA': [
      legalFor(...types),
      ...(hasPackedFloats ? [legalFor(v2s32), exactLanes(0, s32, 2)] : []),
      ...(hasPacked16Bits ? [legalFor(v2s16), exactLanes(0, s16, 2)] : []),
      ...toScalars,
    ],
    'FSUB STRICT_FSUB': [
      legalFor(s32, ...(has16Bits ? [s16] : [])),
      lowerIf(oneOf(s16, s64, v2s16)),
      scalarize(0),
    ],
    'FNEG FABS': [legalFor(s16, s32, s64, v2s16), exactLanes(0, s16, 2), scalarize(0)],
    FCOPYSIGN: [lower],
    FMAD: [legalFor(...madTypes), scalarize(0), lower],
    FDIV: [customFor(divideFloats(subtarget, mode), ...types), ...toScalars],
    FREM: [customFor(floatRemainder, ...types), atLeast(0, 32), scalarize(0)],
    FSQRT: [
      legalFor(...(has16Bits ? [s16] : [])),
      customFor(squareRoot, s16, s32, s64),
      scalarize(0),
    ],
  };
}

function comparisonRules(subtarget: Subtarget, { isIeee }: FloatMode): Rules {
  const { hasPacked16Bits, hasScalarFloats } = subtarget;
  const types = floatTypes(subtarget);
  const isNative = oneOf(...types, ...(hasPacked16Bits ? [v2s16] : []));
  const toNative = [
    ...(hasPacked16Bits ? [evenLanes(0), mostLanes(0, s16, 2)] : []),
    between(0, narrowestFloat(subtarget), 64),
    scalarize(0),
  ];
  const tested = legalFor(...types.map((type) => [s1, type]));
  return {
    'FMINNUM_IEEE FMAXNUM_IEEE': [legalIf(isNative), ...toNative],
    'FMINNUM FMAXNUM FMINIMUMNUM FMAXIMUMNUM': [
      (isIeee ? lowerIf : legalIf)(isNative),
      ...toNative,
    ],
    'FMINIMUM FMAXIMUM': [
      lowerIf(oneOf(v2s16)),
      exactLanes(0, s16, 2),
      scalarize(0),
      atLeast(0, hasPacked16Bits ? 16 : 32),
      lower,
    ],
    FCMP: [
      tested,
      ...(hasScalarFloats ? [legalFor([s32, s16], [s32, s32])] : []),
      between(1, 32, 64),
      scalarize(0),
    ],
    IS_FPCLASS: [tested, scalarize(0), when(oneOf([s1, s16]), { action: 'not covered' })],
  };
}

function conversionRules({ has16Bits }: Subtarget): Rules {
  const halves = has16Bits ? [legalFor([s16, s16])] : [];
  const byWayOfFloat = resize('narrow', 0, (to, [, from]) => to === s64 && from === s16 && s32);
  return {
    FPTRUNC: [legalFor([s32, s64], [s16, s32]), scalarize(0), lower],
    INTRINSIC_FPTRUNC_ROUND: [legalFor([s16, s32]), scalarize(0)],
    FPEXT: [legalFor([s64, s32], [s32, s16]), byWayOfFloat, scalarize(0)],
    'SITOFP UITOFP': [
      legalFor([s32, s32], [s64, s32], [s16, s32]),
      lowerIf(([, from]) => from === s1),
      customFor(floatOfLong, [s32, s64], [s64, s64]),
      ...halves,
      between(1, 32, 64),
      atLeast(0, 32),
      scalarize(0),
      toPowerOfTwo(1),
    ],
    'FPTOSI FPTOUI': [
      legalFor([s32, s32], [s32, s64], [s32, s16]),
      customFor(longOfFloat, [s64, s32], [s64, s64]),
      byWayOfFloat,
      ...(has16Bits ? halves : [atLeast(1, 32)]),
      atLeast(0, 32),
      toPowerOfTwo(0, 32),
      scalarize(0),
    ],
    'LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT': [between(0, 16, 64), scalarize(0), lower],
  };
}

function roundingRules(subtarget: Subtarget): Rules {
  const { has16Bits, generation } = subtarget;
  const types = floatTypes(subtarget);
  const rounding: Rule[] = [
    ...(generation < 7 ? [customFor(roundDouble, s64)] : []),
    legalFor(...types),
    scalarize(0),
    between(0, narrowestFloat(subtarget), 64),
  ];
  const narrowExponent = resize(
    'narrow',
    1,
    ({ bits }, [value]) => value === s16 && bits > 16 && s16,
  );
  const scaled = [[s32, s32], [s64, s32], ...(has16Bits ? [[s16, s16]] : [])];
  return {
    'FFLOOR FCEIL INTRINSIC_TRUNC INTRINSIC_ROUNDEVEN': rounding,
    'INTRINSIC_ROUND FRINT': [scalarize(0), lower],
    'FLDEXP STRICT_FLDEXP': [
      legalFor(...scaled),
      scalarize(0),
      has16Bits ? narrowExponent : atLeast(0, 32),
      between(1, 32, 32),
    ],
    FFREXP: [
      customFor(splitFloat(subtarget), ...scaled, ...(has16Bits ? [[s16, s32]] : [])),
      scalarize(0),
      ...(has16Bits ? [] : [atLeast(0, 32), atLeast(1, 32)]),
    ],
  };
}

function transcendentalRules(subtarget: Subtarget): Rules {
  const halves = subtarget.has16Bits ? [s16] : [];
  const sized = between(0, narrowestFloat(subtarget), 32);
  return {
    'FSIN FCOS': [
      customFor(trigonometric(subtarget), ...floatTypes(subtarget)),
      scalarize(0),
      atLeast(0, narrowestFloat(subtarget)),
    ],
    FLOG2: [legalFor(...halves), customFor(logarithmBase2, s16, s32), scalarize(0)],
    FEXP2: [legalFor(...halves), customFor(exponentialBase2, s16, s32), scalarize(0)],
    'FLOG FLOG10': [customFor(logarithm(subtarget), s16, s32), scalarize(0)],
    'FEXP FEXP10': [customFor(exponential(subtarget), s16, s32), scalarize(0)],
    FPOW: [customFor(power, s32, ...halves), sized, scalarize(0)],
    FPOWI: [sized, lower],
  };
}

export function floatRules(subtarget: Subtarget, mode: FloatMode): Rules {
  return {
    ...arithmeticRules(subtarget, mode),
    ...comparisonRules(subtarget, mode),
    ...conversionRules(subtarget),
    ...roundingRules(subtarget),
    ...transcendentalRules(subtarget),
  };
}
