/** A comparison of a `select` or a phi is made on each choice, if that settles it for some. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Comparison } from '../../../core/analysis/values/comparison';
import { asExtremum } from '../../../core/analysis/values/extremum';
import { impliedComparison } from '../../../core/analysis/values/implied';
import { integerOfType, integerValue, TRUE } from '../../../core/ir/constants';
import { setUse } from '../../../core/ir/edit';
import { foldCast } from '../../../core/ir/fold';
import { is, isCast, type Select } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoPhi } from '../shared/into-phi';
import { selectLike } from '../shared/into-select';
import { areOpposite } from '../shared/negation';
import { fromEitherSide, simplifyComparison, type IntegerCompare } from './questions';

/** `x <s 0 ? -x : x`, and its kin. */
function isMagnitude(
  { trueValue, falseValue }: Select,
  { left, right, details }: IntegerCompare,
): boolean {
  const bound = uniformInteger(right);
  const beside = details.predicate === 'slt' ? 1n : allOnes(scalarWidth(left.type));
  if (!/^s.t$/.test(details.predicate) || (bound !== 0n && bound !== beside)) return false;
  const isTested = (arm: Value): boolean =>
    (is(arm, 'sext') ? arm.value : arm) === left || arm === left;
  return areOpposite(trueValue, falseValue) && (isTested(trueValue) || isTested(falseValue));
}

/** `x <u 9 ? zext(x) : 9`, or the outer half of a clamp: `x <s 0 ? 0 : smin(x, 9)`. */
function isIndirectExtremum(select: Select, { left, right, details }: IntegerCompare): boolean {
  if (isEqualityPredicate(details.predicate)) return false;
  const arms = [select.trueValue, select.falseValue];
  return [arms, arms.toReversed()].some(([arm, other]) => {
    if (arm.kind !== 'instruction') return false;
    if (!isCast(arm)) return other === right && isConstant(right) && asExtremum(arm)?.left === left;
    if (arm.value !== left) return false;
    if (isConstant(right)) return foldCast(arm.opcode, right, arm.type) === other;
    return is(other, arm.opcode) && other.value === right;
  });
}

/** Whether the comparison is there only to make a `select` a minimum, a maximum or a magnitude. */
export function choosesExtremum(inst: IntegerCompare): boolean {
  const user = inst.hasOneUse ? inst.firstUse?.user : undefined;
  if (!is(user, 'select') || user.condition !== inst) return false;
  return (
    asExtremum(user) !== undefined || isMagnitude(user, inst) || isIndirectExtremum(user, inst)
  );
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
      settled[at] !== undefined ||
      (isThreeWay(arm) && select.hasOneUse && integerValue(right) !== undefined),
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

/** A phi of constants gets a twin that holds the answers, whatever else uses it. */
export const INTO_PHI_OF_CONSTANTS = needing(
  ['phi'],
  combine(['icmp'], (inst, cx) => {
    const { left, right } = inst;
    if (!is(left, 'phi') || !isConstant(right) || !left.operands.every(isConstant)) return false;
    return foldIntoPhi(inst, left, cx, true);
  }),
);

/** The other side may be a variable, if an entry settles the comparison all the same. */
export const INTO_PHI = needing(
  ['phi'],
  combine(['icmp'], (inst, cx) => inst.operands.some((side) => foldIntoPhi(inst, side, cx))),
);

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
