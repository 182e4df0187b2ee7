/** An operation against one of its own operands: the question is only which way it moves that. */
import type { Value } from '../../../core/ir/values';
import type { Vocabulary } from '../../../core/rules/rule';
import { rules } from '../combine';
import { freeInverse, type Inverse } from '../shared/inversion';

/** The operand has two uses in the pattern, and both go. */
function inverseOfOperand(value: Value): Inverse | undefined {
  return freeInverse(value, value.firstUse?.next?.next === undefined);
}

const USED_TWICE: Vocabulary = {
  phrases: { 'is free to invert here': { test: (value) => inverseOfOperand(value) !== undefined } },
  functions: {
    invertedHere: {
      meaning: '~v',
      make: (value, builder) => inverseOfOperand(value)?.make(builder) ?? builder.not(value),
    },
  },
};

export const BITWISE_AGAINST_OPERAND = rules(
  `
  // An and never adds a bit, and an or never takes one away.
  t@(x & y) <u x = t !=[in order] x
  t@(x & y) >=u x = t ==[in order] x
  t@(x | y) >u x = t !=[in order] x
  t@(x | y) <=u x = t ==[in order] x
  for $P in == !=:
    {x & y} $P x = (y | invertedHere(x)) $P -1   if x is not a constant and x is free to invert here
    {x & y} $P x = (x & inverted(y)) $P 0        if y is free to invert
    {x | y} $P x = (y & invertedHere(x)) $P 0    if x is free to invert here
    {x | y} $P x = (x | inverted(y)) $P -1       if y is free to invert

  // In signed order, it matters whether the sign bit survives.
  for $P in signed:
    t@(x & y) $P x = t $P.unsigned[in order] x   if y <s 0
  for $P in <=s >s:
    (x & y) $P x = x $P.swapped 0    if y >=s 0
    (x & y) $P x = y $P.flipped 0    if x <s 0

  // A xor that changes anything cannot be equal, and its highest bit decides the order.
  for $P in <=u >=u <=s >=s:
    t@(x ^ y) $P x = t $P.flipped[in order] x   if y != 0
  for $P in <s >u:
    (x ^ K) $P x = x >s -1           if K <s 0
    (x ^ K) $P.swapped x = x <s 0    if K <s 0`,
  USED_TWICE,
);

export const MAGNITUDE_AGAINST_OPERAND = rules(`
  // abs changes just the negative numbers, but for MIN.
  for ($P $Q) in (== >s) (<=s >s) (>=u >s) (!= <=s) (>s <=s) (<u <=s):
    abs(x, true) $P x = x $Q -1
  for ($P $Q) in (== <=u) (<=s <=u) (>=u <=u) (!= >u) (>s >u) (<u >u):
    abs(x, false) $P x = x $Q MIN
  for $P in >=s <=u:
    abs(x) $P x = true
    abs(x) $P.inverse x = false`);

export const QUOTIENT_AGAINST_OPERAND = rules(`
  // These move every number but 0 towards 0.
  for $P in comparisons:
    (x /u C) $P x = x $P.swapped 0    if C >u 1
    (x >>u C) $P x = x $P.swapped 0   if C != 0
  for $P in equalities signed:
    (x /s C) $P x = x $P.swapped 0    if C >u 1
  // This one leaves -1 where it is too.
  for $P in <s >=s:
    (x >>s C) $P x = x $P.swapped 0   if C != 0`);
