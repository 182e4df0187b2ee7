/** Selects within selects, and selects on `&&` and `||`. */
import { simplifyOperation } from '../../../core/analysis/simplify';
import { impliedCondition } from '../../../core/analysis/values/implied';
import type { Builder } from '../../../core/ir/builder';
import { isAllOnes } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { is, isBinary, type Select } from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { applyTo } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { complementedValue, logicalOperands } from '../../../core/pattern/match';
import { applyRule } from '../../../core/rules/apply';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, flatten, rules, type Combine } from '../combine';
import type { Combiner } from '../combiner';
import { ABSOLUTE_VALUES, EXTREMA } from './extrema';

export const IMPLIED_INNER_CONDITION = combine(['select'], (inst, cx) =>
  [1, 2].some((index) => {
    const inner = inst.operand(index);
    if (!is(inner, 'select') || inner.condition.type !== inst.condition.type) return false;
    const outcome = impliedCondition(inst.condition, index === 1, inner.condition);
    if (outcome !== undefined) {
      const reason = why`Where ${inst} chooses ${inner}, ${inner.condition} is ${String(outcome)}`;
      return cx.change(inst, reason, () => setOperand(inst, index, inner.operand(outcome ? 1 : 2)));
    }
    return joinWithInner(inst, inner, index, cx);
  }),
);

/** `a ? (b ? x : y) : y` is `(a && b) ? x : y`, and `a ? x : (b ? x : y)` is `(a || b) ? x : y`. */
function joinWithInner(inst: Select, inner: Select, index: number, cx: Combiner): boolean {
  const shared = inst.operand(3 - index);
  if (!inner.hasOneUse || inner.operand(3 - index) !== shared) return false;
  return cx.change(
    inst,
    why`${inst} and ${inner} both may give ${shared}, so one select will do`,
    (builder) => {
      const [a, b] = [inst.condition, inner.condition];
      const formula = index === 1 ? 'a && b' : 'a || b';
      setOperand(inst, 0, buildFormula(builder, formula, { a, b }));
      setOperand(inst, index, inner.operand(index));
    },
  );
}

/** In `c ? (c ? x : y) + z : w`, the inner select gives `x`. */
export const SAME_CONDITION_IN_OPERAND = combine(['select'], (inst, cx) =>
  [1, 2].some((index) => {
    const arm = inst.operand(index);
    if (!isBinary(arm) || !arm.hasOneUse || isIntegerDivision(arm.opcode)) return false;
    const at = arm.operands.findIndex(
      (each) => is(each, 'select') && each.condition === inst.condition,
    );
    if (at < 0) return false;
    const known = (arm.operand(at) as Select).operand(index);
    return cx.change(inst, why`Where ${inst} chooses ${arm}, ${arm.operand(at)} is ${known}`, () =>
      setOperand(arm, at, known),
    );
  }),
);

export const MIRRORED_SELECTS = rules('c ? {d ? x : y} : {d ? y : x} = (d ^ c) ? y : x');

/** The condition and the arms of a select, with any `not` on the condition taken off. */
function choiceOf({ condition, trueValue, falseValue }: Select): Value[] {
  const original = complementedValue(condition);
  return original ? [original, falseValue, trueValue] : [condition, trueValue, falseValue];
}

/** `(a && b) ? x : (a ? y : z)` is `a ? (b ? x : y) : z`, and likewise for `||`. */
export const SHARED_CONDITION_FIRST = combine(['select'], (inst, cx) => {
  const [condition, ifTrue, ifFalse] = choiceOf(inst);
  const isAnd = logicalOperands(condition, 'and') !== undefined;
  const sides = logicalOperands(condition, isAnd ? 'and' : 'or');
  const [inner, x] = isAnd ? [ifFalse, ifTrue] : [ifTrue, ifFalse];
  if (!sides || !is(inner, 'select') || !(inst.condition.hasOneUse || inner.hasOneUse))
    return false;
  const [tested, ...arms] = choiceOf(inner);
  // A `not` with a lane of poison would spoil that lane where `b` alone settles the matter.
  const isInverse = (side: Value): boolean =>
    is(side, 'xor') && side.left === tested && isAllOnes(side.right);
  const a = sides.find((side) => side === tested) ?? sides.find(isInverse);
  if (!a) return false;
  const b = sides[0] === a ? sides[1] : sides[0];
  const [y, z] = a === tested ? arms : arms.toReversed();
  return cx.replace(
    inst,
    why`${inst} and ${inner} both test ${tested}, so that test can come first`,
    (builder) =>
      buildFormula(builder, isAnd ? 'a ? (b ? x : y) : z' : 'a ? y : (b ? z : x)', {
        a,
        b,
        x,
        y,
        z,
      }),
  );
});

let idioms: Combine[] | undefined;

/** What the select would be with only `part` for its condition, if that is no select. */
function withCondition(
  inst: Select,
  part: Value,
  cx: Combiner,
): ((builder: Builder) => Value) | undefined {
  const operation = applyTo(inst, [part, inst.trueValue, inst.falseValue]);
  const simplified = simplifyOperation(operation, cx.query)?.value;
  if (simplified) return () => simplified;
  if (!inst.condition.hasOneUse || !is(part, 'icmp')) return undefined;
  for (const { rule, mayFit } of (idioms ??= flatten([EXTREMA, ABSOLUTE_VALUES]))) {
    const application =
      rule && mayFit?.(operation) && applyRule(rule(), inst, { operation, query: cx.query });
    if (application) return (builder) => application.build(builder);
  }
  return undefined;
}

/** `(a && b) ? x : y` is `a ? (b ? x : y) : y`, which pays if the inner select folds. */
export const SPLIT_CONDITION = combine(['select'], (inst, cx) => {
  const { condition, trueValue, falseValue } = inst;
  return (['and', 'or'] as const).some((opcode) => {
    const sides = logicalOperands(condition, opcode);
    if (!sides) return false;
    return (is(condition, 'select') ? [sides] : [sides, sides.toReversed()]).some(([a, b]) => {
      const make = withCondition(inst, b, cx);
      if (!make) return false;
      return cx.replace(inst, why`Split ${condition}, as a choice by ${b} alone folds`, (builder) =>
        opcode === 'and'
          ? builder.select(a, make(builder), falseValue)
          : builder.select(a, trueValue, make(builder)),
      );
    });
  });
});
