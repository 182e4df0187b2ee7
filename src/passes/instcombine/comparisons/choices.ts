/** A comparison of a `select` is made on each arm, if that settles it for at least one. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Comparison } from '../../../core/analysis/values/comparison';
import { asExtremum } from '../../../core/analysis/values/extremum';
import { impliedComparison } from '../../../core/analysis/values/implied';
import { integerOfType, integerValue, TRUE } from '../../../core/ir/constants';
import { setUse } from '../../../core/ir/edit';
import { is, type Select } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { Combiner } from '../combiner';
import { selectLike } from '../shared/into-select';
import { fromEitherSide, simplifyComparison, type IntegerCompare } from './questions';

/** Whether the comparison is there only to make a `select` a minimum or a maximum. */
export function choosesExtremum(inst: IntegerCompare): boolean {
  const user = inst.hasOneUse ? inst.firstUse?.user : undefined;
  return is(user, 'select') && asExtremum(user) !== undefined;
}

/** The same, where an operand is itself one, as in a clamp. */
export function choosesAmongExtrema(inst: IntegerCompare): boolean {
  const isExtremum = (value: Value): boolean =>
    value.kind === 'instruction' && asExtremum(value) !== undefined;
  return choosesExtremum(inst) && inst.operands.some(isExtremum);
}

/** Ends the search without a change: any rewrite would hide the minimum or maximum. */
export const KEEP_EXTREMUM = combine(['icmp'], choosesExtremum);

function intoArms(inst: IntegerCompare, comparison: Comparison, cx: Combiner): boolean {
  const { predicate, left: select, right } = comparison;
  if (!is(select, 'select')) return false;
  const arms = [select.trueValue, select.falseValue];
  const settled = arms.map((left, at) => {
    const onArm = { predicate, left, right };
    const value = simplifyComparison(onArm, cx.query);
    const implied = value ? undefined : impliedComparison(select.condition, at === 0, onArm);
    return implied === undefined ? value : integerOfType(inst.type, implied);
  });
  const isThreeWay = (arm: Value): boolean =>
    is(arm, 'call') && /^[us]cmp$/.test(operatorOf(arm)) && arm.hasOneUse;
  const folds = arms.map(
    (arm, at) =>
      settled[at] !== undefined || (isThreeWay(arm) && integerValue(right) !== undefined),
  );
  if (!folds.includes(true)) return false;
  let laterUses: Use[] | undefined = [];
  if (folds.includes(false) && !select.hasOneUse)
    laterUses = settled.includes(TRUE) ? usesAfterFailing(inst, select) : undefined;
  if (!laterUses) return false;
  return cx.replace(inst, why`Moved ${inst} into the arms of ${select}, where it folds`, (b) => {
    for (const use of laterUses) setUse(use, arms[folds.indexOf(false)]);
    const [ifTrue, ifFalse] = arms.map(
      (arm, at) => settled[at] ?? b.compare(predicate, arm, right, inst.name),
    );
    return selectLike(b, select, ifTrue, ifFalse);
  });
}

/** The other uses of the select, if they all come after a branch that found the equality false. */
function usesAfterFailing(inst: IntegerCompare, select: Select): Use[] | undefined {
  const { block } = select;
  const branch = block.terminator;
  if (inst.details.predicate !== 'eq' || inst.block !== block) return undefined;
  if (!is(branch, 'br') || branch.condition !== inst) return undefined;
  const failed = branch.successors[1];
  if (failed === block || failed.predecessors.length !== 1) return undefined;
  const tree = dominatorTree(block.fn);
  const uses = select.uses.filter(({ user }) => user !== inst);
  const areLater = uses.every(
    ({ user }) => user.kind === 'instruction' && tree.dominates(failed, user.block),
  );
  return areLater ? uses : undefined;
}

export const INTO_SELECT = needing(['select'], fromEitherSide(intoArms));

export const OF_LIKE_SELECTS = needing(
  ['select'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    if (!is(left, 'select') || !is(right, 'select') || left.condition !== right.condition)
      return false;
    if (!left.hasOneUse && !right.hasOneUse) return false;
    const pairs = [1, 2].map((at) => ({
      predicate: details.predicate,
      left: left.operand(at),
      right: right.operand(at),
    }));
    const settled = pairs.map((pair) => simplifyComparison(pair, cx.query));
    if (!settled[0] && !settled[1]) return false;
    const reason = why`${left} and ${right} choose alike, so ${inst} compares them arm by arm`;
    return cx.replace(inst, reason, (builder) => {
      const [ifTrue, ifFalse] = pairs.map(
        (pair, at) => settled[at] ?? builder.compare(pair.predicate, pair.left, pair.right),
      );
      return selectLike(builder, left, ifTrue, ifFalse);
    });
  }),
);
