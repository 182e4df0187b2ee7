/** The phrases and functions that every rule may use. `v` and `w` are their subject and object. */
import { isNeverPoison, isNeverUndef, isNeverUndefOrPoison } from '../analysis/poison';
import { possibleClasses } from '../analysis/values/float-classes';
import { isKnownPowerOfTwo } from '../analysis/values/power-of-two';
import { signBitCount } from '../analysis/values/sign-bits';
import { integerValue } from '../ir/constants';
import { I1, scalarType } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { FloatClass } from '../numeric/float-class';
import type { Phrase, RuleFunction, Vocabulary } from './rule';

/** The phrase that a float is in none of these classes. */
export function never(classes: number): Phrase {
  return {
    meaning: `~is.fpclass(v, ${classes})`,
    test: (value, query) => (possibleClasses(value, query) & classes) === 0,
  };
}

function freezingUnless(isSafe: (value: Value) => boolean): RuleFunction['make'] {
  return (value, builder) =>
    isSafe(value) ? value : builder.freeze(value, value.name && `${value.name}.fr`);
}

export const BASIC_VOCABULARY: Vocabulary = {
  phrases: {
    'is a constant': { test: isConstant },
    'is an instruction': { test: ({ kind }) => kind === 'instruction' },
    'is the same as': { test: (value, _, other) => value === other, hasObject: true },

    'is a boolean': { ofType: (type) => scalarType(type) === I1 },
    'is an integer': { ofType: (type) => scalarType(type).kind === 'integer' },
    'is a float': { ofType: (type) => scalarType(type).kind === 'float' },
    'is a pointer': { ofType: (type) => scalarType(type).kind === 'pointer' },
    'is a vector': { ofType: (type) => type.kind === 'vector' },

    'is never poison': { test: (value) => isNeverPoison(value), rulesOut: 'poison' },
    'is never undef': { test: (value) => isNeverUndef(value), rulesOut: 'undef' },
    'is never undef or poison': {
      test: (value) => isNeverUndefOrPoison(value),
      rulesOut: 'poison',
    },

    'is a power of two': {
      meaning: 'ctpop(v) == 1',
      test: (value, query) => isKnownPowerOfTwo(value, query),
    },
    'is a power of two or zero': {
      meaning: '(v & (v - 1)) == 0',
      test: (value, query) => isKnownPowerOfTwo(value, query, true),
    },
    /** Such as 0b00111. */
    'is a low mask': { meaning: '((v & (v + 1)) == 0) & (v != 0)' },
    /** Such as 0b11100: a power of two, negated. */
    'is a high mask': { meaning: 'ctpop(-v) == 1' },
    /** Such as 0b01110. */
    'is a run of ones': { meaning: '(((v + (v & -v)) & v) == 0) & (v != 0)' },
    'has more sign bits than': {
      meaning: '(w <u width(v)) && (((v << w) >>s w) == v)',
      test: (value, query, count) => signBitCount(value, query) > (integerValue(count) ?? Infinity),
      hasObject: true,
    },

    'is never nan': never(FloatClass.nan),
    'is never infinite': never(FloatClass.infinity),
    'is never a negative zero': never(FloatClass.negativeZero),
  },
  functions: {
    /** Of a power of two. */
    log2: { meaning: 'cttz(v, false)' },
    leadingZeros: { meaning: 'ctlz(v, false)' },
    trailingZeros: { meaning: 'cttz(v, false)' },
    /** A mask of so many bits. */
    lowBits: { meaning: '(v <u width(v)) ? ~(-1 << v) : -1' },
    highBits: { meaning: '(v <u width(v)) ? ~(-1 >>u v) : -1' },
    frozen: { meaning: 'freeze(v)', make: freezingUnless(isNeverUndefOrPoison) },
    /** The same at each of its uses. It may still be poison, as `v & 0` may. */
    steady: { meaning: 'freeze(v) | (v & 0)', make: freezingUnless(isNeverUndef) },
  },
};
