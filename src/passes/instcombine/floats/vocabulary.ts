/** The phrases that rules about floats use. */
import { knownSign, mayFlushSubnormals } from '../../../core/analysis/values/float-classes';
import { FloatClass } from '../../../core/numeric/float-class';
import type { Vocabulary } from '../../../core/rules/rule';
import { never } from '../../../core/rules/vocabulary';
import { rules, type Combines } from '../combine';

const { all, nan, infinity, zero, normal, negative } = FloatClass;

const WORDS: Vocabulary = {
  phrases: {
    'is finite': never(nan | infinity),
    'is a zero': never(all & ~zero),
    'is a positive zero': never(all & ~FloatClass.positiveZero),
    'is a nonzero number': never(nan | infinity | zero),
    'is never negative': never(negative),
    /** A constant that is folded to anything else has overflowed, or lost precision. */
    'is normal': never(all & ~normal),
    'has a clear sign bit': {
      meaning: 'copysign[](1.0, v) ogt[] 0.0',
      test: (value, query) => knownSign(value, query) === 'positive',
    },
    'has its sign bit set': {
      meaning: 'copysign[](1.0, v) olt[] 0.0',
      test: (value, query) => knownSign(value, query) === 'negative',
    },
    'is of a type with subnormals': { ofType: (type, query) => !mayFlushSubnormals(type, query) },
  },
};

/** Rules in the notation of `core/rules/index.ts`, with these phrases and any of their own. */
export function floatRules(text: string, { phrases }: Vocabulary = {}): Combines {
  return rules(text, { phrases: { ...WORDS.phrases, ...phrases } });
}
