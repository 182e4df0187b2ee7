/**
 * An arm of a select matters only where the condition chooses it, so it may be simplified by what
 * the condition says.
 *
 *   x == 3 ? x * y : z    =>    x == 3 ? 3 * y : z
 */
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import { inBoundsBase } from '../../../core/analysis/pointers';
import { simplifyGiven } from '../../../core/analysis/simplify';
import { testedValues } from '../../../core/analysis/values/tested-values';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { isEqualOnlyToItself, saysEqual } from '../../../core/analysis/values/float-classes';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { MAX_DEPTH } from '../../../core/analysis/values/query';
import { integerOfType, isNullValue } from '../../../core/ir/constants';
import { setOperand, setUse } from '../../../core/ir/edit';
import { is, type Instruction, type Select } from '../../../core/ir/instruction';
import { haveSameShape, scalarType } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, type Value } from '../../../core/ir/values';
import { isImmediate } from '../../../core/pattern/match';
import {
  dropPoisonAnnotations,
  dropUBImplyingAnnotations,
} from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine, rules } from '../combine';
import type { Combiner } from '../combiner';
import { keepsLanes, runsSafelyWithout } from '../shared/into-select';

const ARMS = [
  [1, true],
  [2, false],
] as const;

function setArm(inst: Select, index: number, value: Value, cx: Combiner): true {
  const reason = why`Where ${inst} chooses ${inst.operand(index)}, that is ${value}`;
  return cx.change(inst, reason, () => setOperand(inst, index, value));
}

/** The uses of `old` in an arm and its operands, as far as those serve nothing but the select. */
function privateUses(arm: Value, old: Value, depth = 2): Use[] {
  if (depth === 0 || arm.kind !== 'instruction' || !arm.hasOneUse) return [];
  if (!runsSafelyWithout(arm, old) || (old.type.kind === 'vector' && !keepsLanes(arm))) return [];
  return arm.operandUses.flatMap((use) =>
    use.value === old ? use : privateUses(use.value, old, depth - 1),
  );
}

function putInArm(inst: Select, index: number, old: Value, known: Value, cx: Combiner): boolean {
  const uses = privateUses(inst.operand(index), old);
  if (uses.length === 0) return false;
  return cx.change(
    inst,
    why`Where ${inst} chooses ${inst.operand(index)}, ${old} is ${known}`,
    () => {
      for (const use of uses) {
        setUse(use, known);
        dropUBImplyingAnnotations(use.user as Instruction);
      }
    },
  );
}

/** The condition is true in one arm, and false in the other. */
export const CONDITION_IN_ARMS = combine(['select'], (inst, cx) => {
  const { condition, type } = inst;
  if (scalarType(type).kind !== 'integer' || !haveSameShape(type, condition.type)) return false;
  if (condition.hasOneUse || isConstant(condition)) return false;
  const known = (outcome: boolean): Value => integerOfType(condition.type, outcome);
  return (
    ARMS.some(([index, outcome]) => {
      const replacements = new Map([[condition, known(outcome)]]);
      const value = simplifyGiven(inst.operand(index), { replacements, exact: false }, cx.query);
      return value && setArm(inst, index, value, cx);
    }) || ARMS.some(([index, outcome]) => putInArm(inst, index, condition, known(outcome), cx))
  );
});

/** The two values that can stand for each other when the condition has this outcome. */
function equalPair(condition: Value, outcome: boolean): [Value, Value] | undefined {
  if (is(condition, 'fcmp')) {
    const isEqual = saysEqual(condition, outcome);
    return isEqual && isEqualOnlyToItself(condition.right)
      ? [condition.left, condition.right]
      : undefined;
  }
  const comparison = comparisonOf(condition, outcome);
  return comparison?.predicate === 'eq' ? [comparison.left, comparison.right] : undefined;
}

/** Equal addresses may still belong to different objects. */
function mayStandFor(known: Value, old: Value): boolean {
  if (scalarType(old.type).kind !== 'pointer' || isNullValue(known)) return true;
  return inBoundsBase(old) === inBoundsBase(known);
}

function substituteInArm(
  inst: Select,
  index: number,
  [old, known]: Value[],
  cx: Combiner,
): boolean {
  const arm = inst.operand(index);
  // `x == y ? x : z` and `x == y ? y : z` would turn into each other for ever.
  if (isConstant(old) || (arm === old && !isConstant(known))) return false;
  const value = simplifyGiven(
    arm,
    { replacements: new Map([[old, known]]), exact: false },
    cx.query,
  );
  if (value && isConstant(value) && value.kind !== 'expression' && !mayBeUndef(value)) {
    return setArm(inst, index, value, cx);
  }
  if (mayBeUndef(known)) return false;
  const isNumber = isImmediate(known) || isNullValue(known);
  const isSimpler = value && arm.kind === 'instruction' && arm.operands.includes(value);
  if (value && (isNumber || isSimpler)) return setArm(inst, index, value, cx);
  return isNumber && putInArm(inst, index, old, known, cx);
}

/** A comparison with undef says nothing of the value that undef takes next time. */
function mayBeUndef(value: Value): boolean {
  return value.kind !== 'poison' && !isImmediate(value) && !isNeverUndefOrPoison(value);
}

export const EQUAL_VALUES = combine(['select'], (inst, cx) =>
  ARMS.some(([index, outcome]) => {
    const pair = equalPair(inst.condition, outcome);
    if (!pair) return false;
    const ways = [pair, pair.toReversed()].filter(([old, known]) => mayStandFor(known, old));
    return (
      ways.some((way) => substituteInArm(inst, index, way, cx)) ||
      ways.some((way) => dropSpecialCase(inst, index, way, cx))
    );
  }),
);

/** `x == 127 ? -128 : x +nsw 1` is `x + 1`. Simplification finds those that need no flag dropped. */
function dropSpecialCase(
  inst: Select,
  index: number,
  [old, known]: Value[],
  cx: Combiner,
): boolean {
  const [special, general] = [inst.operand(index), inst.operand(3 - index)];
  if (general.kind !== 'instruction') return false;
  const flagged: Instruction[] = [];
  const substitution = { replacements: new Map([[old, known]]), exact: true, flagged };
  if (simplifyGiven(general, substitution, cx.query) !== special) return false;
  const reason = why`Without flags, ${general} is ${special} too where ${old} is ${known}`;
  return cx.replace(inst, reason, () => {
    flagged.forEach(dropPoisonAnnotations);
    return general;
  });
}

function isComputedFrom(value: Value, sources: readonly Value[], depth = 0): boolean {
  if (value.kind !== 'instruction' || value.opcode === 'phi' || depth === MAX_DEPTH) return false;
  return value.operandUses.some(
    ({ value: operand }) =>
      scalarType(operand.type).kind === 'integer' &&
      (sources.includes(operand) || isComputedFrom(operand, sources, depth + 1)),
  );
}

/** In `x <u 8 ? x & 8 : y`, the condition fixes every bit of an arm. */
export const KNOWN_ARMS = combine(['select'], (inst, cx) => {
  const { condition, type } = inst;
  if (scalarType(type).kind !== 'integer' || !haveSameShape(type, condition.type)) return false;
  const tested = testedValues(condition);
  return ARMS.some(([index, holds]) => {
    const arm = inst.operand(index);
    if (tested.length === 0 || !isComputedFrom(arm, tested)) return false;
    const branches = cx.branches.assuming({ condition, holds }, inst);
    const value = knownBits(arm, { ...cx.query, branches }).onlyValue;
    return value !== undefined && setArm(inst, index, integerOfType(type, value), cx);
  });
});

export const TRUNCATED_CONDITION = rules(`
  // With a flag, the one bit stands for the whole value.
  c@(trunc[nuw](x)) ? x : y = c ?[in place] 1 : y
  c@(trunc[nsw](x)) ? x : y = c ?[in place] -1 : y
  c@(trunc[nuw](x)) ? y : x = c ?[in place] y : 0
  c@(trunc[nsw](x)) ? y : x = c ?[in place] y : 0`);
