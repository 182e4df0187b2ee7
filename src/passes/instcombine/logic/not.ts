/** A `not` is moved to where it cancels another, or is absorbed by a constant or a comparison. */
import { setDetails, setOperand } from '../../../core/ir/edit';
import { is, isCompare, type Compare } from '../../../core/ir/instruction';
import { inversePredicateOf } from '../../../core/ir/predicates';
import { I1, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { complementedValue, isImmediate, match } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';
import { freeInverse } from '../shared/inversion';
import { canInvertUsers, invertUsers } from '../shared/invert-users';
import { NOT_INTO_CONDITIONS } from './sink-not';

/** De Morgan's laws, in the direction that leaves one `not` of two. */
export const DE_MORGAN = rules(`
  for ($and $or) in (& |) (| &):
    {~a} $and {~b} = ~(a $or b)      unless a is free to invert unless b is free to invert
    {a $and ~b} $and[in order] ~c = a $and ~(b $or c)
`);

const NOT_OF_OPERATION = rules(`
  for ($and $or) in (& |) (| &) (&& ||) (|| &&):
    ~{~x $and y} = x $or ~y
  ~{{-x} | y} = (x + -1) & ~y

  // An arithmetic shift treats ones and zeros alike.
  ~(~x >>s y) = x >>s y
  ~(~x >>u y) = x >>s y                   if x <s 0
  ~{x >>s S} = sext(x >s -1)              if S == (width(x) - 1)
  ~(K >>s y) = ~K >>u y                   if K <s 0
  ~(K >>u y) = ~K >>s y                   if K >=s 0

  // ~v is -1 - v.
  ~(x + K) = ~K - x
  ~t@(x - y) = ~x + y                     if either x is a constant or t has one use
  ~t@(~x + y) = x -[nuw?, nsw?] y
`);

const NOT_OF_COMPARISON = combine(['xor'], (not, cx) => {
  const compare = complementedValue(not);
  if (!compare || !isCompare(compare) || !canInvertUsers(compare)) return false;
  return cx.rewrite(why`Inverted the predicate of ${compare}, so ${not} is not needed`, () => {
    invertPredicate(compare);
    invertUsers(compare, cx);
  });
});

/** A comparison is likely to be behind the booleans, and to absorb the `not`. */
const NOT_OF_LANE_MASK = combine(['xor'], (not, cx) => {
  const parts = match(not, '~a@bitcast(b@sext(c))');
  if (!parts?.a.hasOneUse || !parts.b.hasOneUse || scalarType(parts.c.type) !== I1) return false;
  return cx.replace(not, why`Moved ${not} before the casts of ${parts.c}`, (builder) =>
    buildFormula(builder, 'bitcast(sext(~c to b))', parts, { type: not.type }),
  );
});

/** The lanes of a comparison, read as the bits of one number. */
const NOT_OF_PACKED_LANES = combine(['xor'], (not, cx) => {
  const cast = complementedValue(not);
  if (!is(cast, 'bitcast') || !cast.hasOneUse) return false;
  const { value } = cast;
  if (!isCompare(value) || !value.hasOneUse) return false;
  return cx.replace(not, why`Inverted the predicate of ${value} in place of ${not}`, () => {
    invertPredicate(value);
    return cast;
  });
});

const NOT_OF_CHOICE = rules(`
  // Inverting turns both orders round.
  for $m in extrema:
    ~{$m(~x, y)} = $m.dual(x, ~y)
  ~{is.fpclass(x, C)} = is.fpclass(x, C ^ 1023)
  ~{p@(a & b) ^ q@(a | c)} = p | ~q
`);

function invertPredicate(compare: Compare): void {
  setDetails(compare, { predicate: inversePredicateOf(compare) });
}

/** The comparisons are inverted where they stand, and keep their flags. */
const NOT_OF_SELECTED_COMPARISONS = combine(['xor'], (not, cx) => {
  const select = complementedValue(not);
  if (!is(select, 'select') || !select.hasOneUse) return false;
  const isInvertible = (arm: Value): boolean => (isCompare(arm) ? arm.hasOneUse : isImmediate(arm));
  if (!isInvertible(select.trueValue) || !isInvertible(select.falseValue)) return false;
  return cx.replace(not, why`Inverted both values of ${select} in place of ${not}`, (builder) => {
    for (const index of [1, 2]) {
      const arm = select.operand(index);
      if (isCompare(arm)) invertPredicate(arm);
      else setOperand(select, index, builder.not(arm));
    }
    return select;
  });
});

const NOT_OF_FREE_INVERSE = combine(['xor'], (not, cx) => {
  const value = complementedValue(not);
  const inverse = value && freeInverse(value);
  return (
    inverse && cx.replace(not, why`Pushed ${not} into ${value}, which absorbs it`, inverse.make)
  );
});

export const NOT: Combines = [
  NOT_OF_OPERATION,
  needing(['icmp', 'fcmp'], NOT_OF_COMPARISON),
  needing(['bitcast'], NOT_OF_LANE_MASK),
  needing(['bitcast'], NOT_OF_PACKED_LANES),
  NOT_INTO_CONDITIONS,
  NOT_OF_CHOICE,
  needing(['select'], NOT_OF_SELECTED_COMPARISONS),
  NOT_OF_FREE_INVERSE,
];
