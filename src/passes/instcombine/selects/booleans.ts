/**
 * Selects of booleans. `a ? b : false` is `a && b` and `a ? true : b` is `a || b`. Unlike `and` and
 * `or`, they do not let poison through from `b` where `a` settles the matter.
 */
import { impliesPoison } from '../../../core/analysis/poison';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { impliedCondition } from '../../../core/analysis/values/implied';
import { setOperand } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { signedMin } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { logicalOperands, uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, restrictedTo, rules } from '../combine';
import { areOppositeTests } from '../shared/inversion';

/** Whether, if `second` is poison, `first` is either poison too or has this value. */
function isPoisonOnlyIf(second: Value, first: Value, outcome: boolean): boolean {
  if (impliesPoison(second, first)) return true;
  // `samesign` fails only for the values that do not have the sign of the constant.
  const [late, early] = [comparisonOf(second), comparisonOf(first, outcome)];
  if (!late?.sameSign || late.left !== early?.left) return false;
  const [own, other] = [uniformInteger(late.right), uniformInteger(early.right)];
  if (own === undefined || other === undefined || late.right.kind === 'aggregate') return false;
  const width = scalarWidth(late.left.type);
  const failing = IntegerRange.where(own < signedMin(width) ? 'slt' : 'sge', 0n, width);
  return IntegerRange.where(early.predicate, other, width).contains(failing);
}

/** The plain operator is better understood, and will do where it lets no new poison through. */
export const TO_BITWISE = combine(['select'], (inst, cx) => {
  for (const opcode of ['or', 'and'] as const) {
    const [first, second] = logicalOperands(inst, opcode) ?? [];
    if (!first || !second) continue;
    const goesOn = opcode === 'and';
    if (isPoisonOnlyIf(second, first, goesOn)) {
      const reason = why`${inst} is a plain ${opcode}: ${first} hides no poison of ${second}`;
      return cx.replace(inst, reason, (builder) => builder.binary(opcode, first, second));
    }
    const [a, b] = (is(first, 'select') && first.hasOneUse && logicalOperands(first, opcode)) || [];
    if (!a || !b || !isPoisonOnlyIf(second, b, goesOn)) continue;
    return cx.replace(inst, why`Regrouped ${inst}: ${b} hides no poison of ${second}`, (builder) =>
      buildFormula(builder, goesOn ? 'a && (b & c)' : 'a || (b | c)', { a, b, c: second }),
    );
  }
  return false;
});

export const FACTOR_CONDITIONS = restrictedTo(
  ['select'],
  rules(
    `
    // The shared condition may come first only if it was sure to be looked at.
    for ($and $or $bit) in (&& || &) (|| && |):
      t@(b $and a) $or u@(a $bit c) = a $bit (b $or c)           if either t or u has one use
      t@(b $and a) $or u@(c $and a) = (b $or c) $and a
        if t is a select and either t or u has one use
      t@(a $and b) $or u@(a $and[commuted] c) = a $and (b $or c) if either t or u has one use
      t@(b $and a) $or u@(a $and c) = a $and (b $or c)           if either t or u has one use`,
    { phrases: { 'is a select': { test: (value) => is(value, 'select') } } },
  ),
);

export const BOOLEAN_IDENTITIES = restrictedTo(
  ['select'],
  rules(`
    c ? B : y = ~c && y    if B == false
    c ? y : B = ~c || y    if B == true

    // De Morgan.
    t@(~a) && u@(~b) = ~(a || b)    if either t or u has one use
    t@(~a) || u@(~b) = ~(a && b)    if either t or u has one use

    (a ? true : b) ? true : b = a || b
    (a ? b : false) ? b : false = a && b
    ~(a && b) &&[commuted] (a ||[commuted] b) = a ^ b

    // The condition tells what one of the arms is.
    {~a | c} ? a : b = a && (c || b)
    {c & b} ? a : b = b && (inverted(c) || a)    if c is free to invert
    {a | c} ? a : b = a || (inverted(c) && b)    if c is free to invert
    {c & ~b} ? a : b = b || (c && a)`),
);

/** In `(a || b) && c`, `b` does not matter if `c` rules it out. Likewise with `&&` and `||` exchanged. */
export const DROP_SETTLED_CONDITION = combine(['select'], (inst, cx) => {
  for (const opcode of ['and', 'or'] as const) {
    const sides = logicalOperands(inst, opcode);
    const goesOn = opcode === 'and';
    for (const at of sides ? [0, 1] : []) {
      const [own, other] = at === 0 ? (sides ?? []) : (sides?.toReversed() ?? []);
      const [a, b] = logicalOperands(own, goesOn ? 'or' : 'and') ?? [];
      if (!a || !b || impliedCondition(other, goesOn, b) !== !goesOn) continue;
      return cx.change(inst, why`Where ${own} matters to ${inst}, ${other} settles ${b}`, () =>
        setOperand(inst, at === 0 ? 0 : goesOn ? 1 : 2, a),
      );
    }
  }
  return false;
});

export const CHOICE_BY_LOGIC = restrictedTo(
  ['select'],
  rules(`
    // Here c was not sure to be looked at, and may be poison.
    (a ? c : false) || (b ? ~c : false) = freeze(c) ? a : b
    (a ? ~c : false) || (b ? c : false) = freeze(c) ? b : a
    (c &&[commuted] a) || (~c && b) = c ? a : b
    (c && a) || (b && ~c) = c ? a : b
    (~c &&[commuted] a) || (c && b) = c ? b : a
    (~c && a) || (b && c) = c ? b : a`),
);

export const EXTEND_CONDITION = rules(`
  c ? 1 : 0 = zext(c)      if it is not a boolean
  c ? -1 : 0 = sext(c)     if it is not a boolean
  c ? 0 : 1 = zext(~c)     if it is not a boolean
  c ? 0 : -1 = sext(~c)    if it is not a boolean`);

export const CHOICE_OF_COMPARISONS = rules(`
  // Nothing lies beyond the end of a range, so the special case is none.
  for ($end $P) in (0 <u) (-1 >u) (MIN <s) (MAX >s):
    (x == $end) ?[commuted] (y != $end) : (x $P y) = x $P y

  (x == z) ?[commuted] t@(y == z) : (~t &&[commuted] (x == y)) = x == y
  (x == z) ?[commuted] (y == z) : ((y != z) &&[commuted] (x == y)) = x == y`);

export const CHOICE_OF_OPPOSITES = combine(['select'], (inst, cx) => {
  const { condition, trueValue, falseValue } = inst;
  if (condition.type !== inst.type || !areOppositeTests(trueValue, falseValue)) return false;
  return cx.replace(inst, why`${trueValue} is ~${falseValue}, and c ? ~a : a = c ^ a`, (builder) =>
    builder.binary('xor', condition, falseValue),
  );
});
