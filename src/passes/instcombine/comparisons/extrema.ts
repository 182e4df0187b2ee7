/**
 * A minimum or a maximum is one of its operands. If it is known how one of them compares with the
 * other side, only the second is left to ask about: `umin(x, 9) <u 5` is `x <u 5`.
 */
import { withOtherSignedness, type Comparison } from '../../../core/analysis/values/comparison';
import { asExtremum, WINNING_PREDICATES } from '../../../core/analysis/values/extremum';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import { integerOfType } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { inverseIntegerPredicate, isEqualityPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { needing, rules, type Combines } from '../combine';
import { fromEitherSide, simplifyComparison } from './questions';

function knownAnswer(comparison: Comparison, query: Query): boolean | undefined {
  const value = simplifyComparison(comparison, query);
  const bit = value && uniformInteger(value);
  return bit === undefined ? undefined : bit === 1n;
}

/** What is left of `extremum(x, y) predicate z`, from what is known of `x` and `z`. */
function remainder(
  wins: IntegerPredicate,
  [x, y]: readonly Value[],
  { predicate, right: z }: Comparison,
  query: Query,
): Comparison | boolean | undefined {
  const holds = knownAnswer({ predicate, left: x, right: z }, query);
  if (holds === undefined) return undefined;
  const ofOther = { predicate, left: y, right: z };
  // A minimum is below `z` if either operand is, and above it if both are.
  if (!isEqualityPredicate(predicate))
    return holds === (predicate[1] === wins[1]) ? holds : ofOther;
  if (holds === (predicate === 'eq')) {
    const isChosen = `${wins.slice(0, 2)}e` as IntegerPredicate;
    return { predicate: holds ? isChosen : inverseIntegerPredicate(isChosen), left: x, right: y };
  }
  const isPast = knownAnswer({ predicate: wins, left: x, right: z }, query);
  if (isPast === undefined) return undefined;
  return isPast ? predicate === 'ne' : ofOther;
}

const BY_ONE_OPERAND = fromEitherSide((inst, comparison, cx) => {
  const { query } = cx;
  const { left, right } = comparison;
  const extremum = is(left, 'call') && asExtremum(left);
  if (!extremum) return false;
  const wins = WINNING_PREDICATES[extremum.kind];
  let { predicate } = comparison;
  if (!isEqualityPredicate(predicate) && predicate[0] !== wins[0]) {
    if (wins[0] === 'u' || !isKnownNonNegative(right, query) || !isKnownNonNegative(left, query))
      return false;
    predicate = withOtherSignedness(predicate);
  }
  const operands = [extremum.left, extremum.right];
  for (const order of [operands, operands.toReversed()]) {
    const rest = remainder(wins, order, { predicate, left, right }, query);
    if (rest === undefined) continue;
    const reason = why`It is known how ${order[0]} compares with ${right}, so ${inst} does not need ${left}`;
    return cx.replace(inst, reason, (builder) => {
      if (typeof rest === 'boolean') return integerOfType(inst.type, rest);
      const answer = rest.right === right ? knownAnswer(rest, query) : undefined;
      if (answer !== undefined) return integerOfType(inst.type, answer);
      return builder.compare(rest.predicate, rest.left, rest.right);
    });
  }
  return false;
});

/** A clamp leaves alone what is within its bounds. */
const CLAMPS = rules(`
  for $s in u s:
    for ($P $Q) in (== <u) (!= >=u):
      {$smax({$smin(x, D)}, C)} $P x = (x + -C) $Q ((D - C) + 1)   if C <$s D and (D - C) != -1
      {$smin({$smax(x, C)}, D)} $P x = (x + -C) $Q ((D - C) + 1)   if C <$s D and (D - C) != -1`);

export const EXTREMA: Combines = [needing(['call'], BY_ONE_OPERAND), CLAMPS];
