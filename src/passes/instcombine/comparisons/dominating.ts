/**
 * A branch above may have narrowed down the value that is compared. Below `x <u 5`, the test `x >u 9`
 * is false, and `x >u 3` is `x == 4`.
 */
import { branchFacts } from '../../../core/analysis/values/assumptions';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { IntegerRange } from '../../../core/numeric/range';
import { why } from '../../reason';
import { combine } from '../combine';
import { choosesExtremum } from './choices';
import { acceptedRange, isSignTest, type IntegerCompare } from './questions';

export const BY_DOMINATING_TEST = combine(['icmp'], (inst, cx) => {
  const { left } = inst;
  const facts = inst.right.kind === 'int' ? branchFacts(left, cx.query) : [];
  const accepted = facts.length > 0 && acceptedRange(inst);
  if (!accepted) return false;
  for (const { condition, holds } of facts) {
    const test = comparisonOf(condition, holds);
    const bound = test?.left === left ? integerValue(test.right) : undefined;
    if (!test || bound === undefined) continue;
    const possible = IntegerRange.where(test.predicate, bound, accepted.width);
    const [passing, failing] = [accepted, accepted.inverse()].map((x) => possible.intersect(x));
    const premise = why`After the branch on ${condition}, ${left} is ${possible.toString()}`;
    if (passing.isEmpty || failing.isEmpty) {
      const answer = integerOfType(inst.type, !passing.isEmpty);
      return cx.replace(inst, why`${premise}, so ${inst} is ${answer}`, () => answer);
    }
    const only = passing.onlyValue ?? failing.onlyValue;
    if (only === undefined || isBetterAsItIs(inst)) continue;
    const constant = integerOfType(left.type, only);
    return cx.replace(inst, why`${premise}, so ${inst} only tells ${constant} from the rest`, (b) =>
      b.compare(passing.size === 1n ? 'eq' : 'ne', left, constant),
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
