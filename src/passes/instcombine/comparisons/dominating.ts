/**
 * A branch above may have narrowed down the value that is compared. Below `x <u 5`, the test `x >u 9`
 * is false, and `x >u 3` is `x == 4`.
 */
import { branchFacts } from '../../../core/analysis/values/assumptions';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { IntegerRange } from '../../../core/numeric/range';
import { why, type Reason } from '../../reason';
import { combine } from '../combine';
import { choosesExtremum } from './choices';
import { acceptedRange, isSignTest, type IntegerCompare } from './questions';

export const BY_DOMINATING_TEST = combine(['icmp'], (inst, cx) => {
  const { left } = inst;
  const facts = inst.right.kind === 'int' ? branchFacts(left, cx.query) : [];
  const accepted = facts.length > 0 && acceptedRange(inst);
  if (!accepted) return false;
  const rejected = accepted.inverse();
  const mayBecomeEquality = !isBetterAsItIs(inst);
  for (const { condition, holds } of facts) {
    const test = comparisonOf(condition, holds);
    const bound = test?.left === left ? integerValue(test.right) : undefined;
    if (!test || bound === undefined) continue;
    const possible = IntegerRange.where(test.predicate, bound, accepted.width);
    const premise = (): Reason =>
      why`After the branch on ${condition}, ${left} is ${possible.toString()}`;
    const isFalse = rejected.contains(possible);
    if (isFalse || accepted.contains(possible)) {
      const answer = integerOfType(inst.type, !isFalse);
      return cx.replace(inst, why`${premise()}, so ${inst} is ${answer}`, () => answer);
    }
    if (!mayBecomeEquality) continue;
    const passing = possible.intersect(accepted);
    const only = passing.onlyValue ?? possible.intersect(rejected).onlyValue;
    if (only === undefined) continue;
    const constant = integerOfType(left.type, only);
    return cx.replace(
      inst,
      why`${premise()}, so ${inst} only tells ${constant} from the rest`,
      (b) => b.compare(passing.size === 1n ? 'eq' : 'ne', left, constant),
    );
  }
  return false;
});

/** Processors branch on a sign bit for free, and a minimum needs its order. */
function isBetterAsItIs(inst: IntegerCompare): boolean {
  if (isEqualityPredicate(inst.details.predicate) || choosesExtremum(inst)) return true;
  return (
    isSignTest(inst) &&
    inst.users.some((user) => user.kind === 'instruction' && user.opcode === 'br')
  );
}
