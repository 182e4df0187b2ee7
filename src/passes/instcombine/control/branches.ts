/** Conditional branches. Exchanging the two targets is free, so a condition need not be inverted. */
import { isConditional, type ConditionalBranch } from '../../../core/analysis/block-shape';
import { isNullPointerValid } from '../../../core/analysis/pointers';
import type { Builder } from '../../../core/ir/builder';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { setDetails, setOperand, setUse } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { inversePredicateOf } from '../../../core/ir/predicates';
import { isConstant, type Value } from '../../../core/ir/values';
import { complementedValue, logicalOperands } from '../../../core/pattern/match';
import { swapChoices } from '../../../core/transform/branch-weights';
import { invertDebugInfo } from '../../../core/transform/debug-info';
import { usesAfter } from '../../../core/transform/dominated-uses';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { ignoreNullChoice } from '../memory/non-null';

function swapInsteadOfInverting(branch: ConditionalBranch, cx: Combiner): boolean {
  const { condition } = branch;
  const swapFor = (make: (builder: Builder) => Value): true =>
    cx.change(
      branch,
      why`${branch} exchanges its targets, and tests the opposite of ${condition}`,
      (b) => {
        setOperand(branch, 0, make(b));
        swapChoices(branch);
      },
    );
  const inverse = complementedValue(condition);
  if (inverse && !isConstant(inverse)) return swapFor(() => inverse);
  if (!condition.hasOneUse) return false;
  if (is(condition, 'fcmp') && ['one', 'ole', 'oge'].includes(condition.details.predicate)) {
    return swapFor(() => {
      setDetails(condition, { predicate: inversePredicateOf(condition) });
      invertDebugInfo(condition);
      return condition;
    });
  }
  // `x && !y` is the opposite of `!x || y`, where `x` may well invert for free.
  const [first, second] = (is(condition, 'select') && logicalOperands(condition, 'and')) || [];
  const negated = second?.hasOneUse ? complementedValue(second) : undefined;
  if (!first || !negated) return false;
  return swapFor((b) => b.select(b.not(first, `not.${first.name}`), TRUE, negated));
}

function forgetIdleCondition(branch: ConditionalBranch, cx: Combiner): boolean {
  const [ifTrue, ifFalse] = branch.successors;
  if (ifTrue !== ifFalse || branch.condition.kind === 'int') return false;
  return cx.change(branch, why`${branch} goes to ${ifTrue} either way`, () =>
    setOperand(branch, 0, FALSE),
  );
}

function useKnownOutcome(branch: ConditionalBranch, cx: Combiner): boolean {
  const { condition, block: from, successors } = branch;
  if (isConstant(condition) || condition.hasOneUse) return false;
  const [ifTrue, ifFalse] = successors.map((to) => usesAfter(condition, { from, to }));
  if (ifTrue.length + ifFalse.length === 0) return false;
  return cx.change(branch, why`${condition} is known on each side of ${branch}`, () => {
    for (const use of ifFalse) setUse(use, FALSE);
    for (const use of ifTrue) setUse(use, TRUE);
  });
}

export const BRANCHES = combine(['br'], (branch, cx) => {
  if (!isConditional(branch)) return false;
  return (
    swapInsteadOfInverting(branch, cx) ||
    forgetIdleCondition(branch, cx) ||
    useKnownOutcome(branch, cx)
  );
});

export const RETURN = combine(['ret'], (ret, cx) => {
  const type = ret.returnValue?.type;
  if (type?.kind !== 'pointer') return false;
  const { result } = cx.fn.attributes;
  const isAccessed = result.has('dereferenceable');
  const isNonNull = result.has('nonnull') || (isAccessed && !isNullPointerValid(type, cx.fn));
  return isNonNull && ignoreNullChoice(ret, 0, isAccessed, cx);
});
