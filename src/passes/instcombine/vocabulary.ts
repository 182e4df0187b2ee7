/** The phrases and functions that rules of several families use, beyond the basic ones. */
import { isKnownNonNegative } from '../../core/analysis/values/known-bits';
import { scalarWidth } from '../../core/ir/types';
import type { Vocabulary } from '../../core/rules/rule';
import { freeInverse } from './shared/inversion';
import { mayChangeWidth } from './shared/widths';

export const VOCABULARY: Vocabulary = {
  phrases: {
    'has two uses': { test: ({ firstUse }) => firstUse?.next !== undefined && !firstUse.next.next },
    /** Whatever the branches above it say. */
    'is nowhere negative': {
      meaning: 'v >=s 0',
      test: (value, query) => isKnownNonNegative(value, { ...query, at: undefined }),
    },
    /** As a signed number, which rules out `true`. */
    'is zero or one': { meaning: '(v >=s 0) & (v <=u 1)' },
    'is free to invert': { test: (value) => freeInverse(value) !== undefined },
    'is cheaper inverted': { test: (value) => freeInverse(value)?.cancels ?? false },
    /** `it is as good at the width of x`: the target would as soon work on integers of that size. */
    'is as good at the width of': {
      test: (from, { layout }, to) =>
        from.type.kind === 'vector' ||
        mayChangeWidth(layout, scalarWidth(from.type), scalarWidth(to.type)),
      hasObject: true,
    },
    /** A shift by it brings the sign bit to the bottom, or the reverse. */
    'is the longest shift': { meaning: 'v == (width(v) - 1)' },
  },
  functions: {
    /** `~v`, for free if that can be had. */
    inverted: {
      meaning: '~v',
      make: (value, builder) => freeInverse(value)?.make(builder) ?? builder.not(value),
    },
  },
};
