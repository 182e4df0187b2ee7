/**
 * An operation on a select is a select of that operation on each arm. It pays where an arm then
 * simplifies.
 *
 *   %s = select i1 %c, i8 3, i8 %x            %t = mul i8 %x, 5
 *   %r = mul i8 %s, 5                   =>    %r = select i1 %c, i8 15, i8 %t
 */
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { WINNING_PREDICATES } from '../../../core/analysis/values/extremum';
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { is, isCallLike, type Instruction, type Select } from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { applyTo, operatorOf } from '../../../core/ir/operation';
import { swappedPredicate } from '../../../core/ir/predicates';
import { haveSameShape, I1, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import type { Combiner } from '../combiner';

export interface IntoSelectOptions {
  /** Goes ahead even if the select has other users. */
  readonly mayBeShared?: boolean;
  /** Both arms must simplify, and not only one. */
  readonly needsBoth?: boolean;
}

/** Declines unless `select`, which is an operand of `inst`, is one. */
export function foldIntoSelect(
  inst: Instruction,
  select: Value,
  cx: Combiner,
  { mayBeShared = false, needsBoth = false }: IntoSelectOptions = {},
): boolean {
  if (!is(select, 'select') || (!mayBeShared && !isOnlyUser(inst, select))) return false;
  // A select of booleans is better seen as `&&` or `||`.
  if (scalarType(select.type) === I1 || isFloatExtremum(select) || isReduction(inst)) return false;
  if (select.condition.type.kind === 'vector' && !keepsLanes(inst)) return false;

  const simplified = [true, false].map(
    (outcome) =>
      simplifyOperation(applyTo(inst, operandsGiven(inst, select, outcome)), cx.query)?.value,
  );
  const missing = simplified.filter((arm) => !arm).length;
  if (missing > (needsBoth || !runsSafelyWithout(inst, select) ? 0 : 1)) return false;
  return cx.replace(inst, why`Moved ${inst} into the arms of ${select}, where it folds`, (b) => {
    const [ifTrue, ifFalse] = simplified.map((arm, at) => {
      if (arm) return arm;
      const operands = inst.operands.map((old) => (old === select ? select.operand(at + 1) : old));
      const copy = b.add(copyInstruction(inst, operands));
      dropUBImplyingAnnotations(copy);
      return copy;
    });
    return selectLike(b, select, ifTrue, ifFalse);
  });
}

/** A select on the condition of `model`, with its branch weights. */
export function selectLike(
  builder: Builder,
  model: Select,
  ifTrue: Value,
  ifFalse: Value,
  flags = 0,
): Value {
  const select = builder.select(model.condition, ifTrue, ifFalse, '', flags);
  if (is(select, 'select')) copyMetadata(select, model, 'prof', 'unpredictable');
  return select;
}

export function isOnlyUser(user: Instruction, value: Value): boolean {
  for (let use = value.firstUse; use; use = use.next) if (use.user !== user) return false;
  return value.hasUses;
}

/** Whether `inst` can do no harm, wherever it runs and whatever takes the place of `operand`. */
export function runsSafelyWithout(inst: Instruction, operand: Value): boolean {
  if (isIntegerDivision(inst.opcode) && inst.operand(1) === operand) return false;
  return inst.opcode !== 'load' && isSafeToSpeculate(inst);
}

/** What the operands are known to be when the condition has this outcome. */
function operandsGiven(inst: Instruction, select: Select, outcome: boolean): Value[] {
  const comparison = comparisonOf(select.condition, outcome);
  return inst.operands.map((operand) => {
    if (operand === select) return outcome ? select.trueValue : select.falseValue;
    if (is(operand, 'zext') && operand.value === select.condition) {
      return integerOfType(operand.type, outcome);
    }
    // Equal addresses may still belong to different objects.
    const isEqual =
      comparison?.predicate === 'eq' &&
      comparison.left === operand &&
      scalarType(operand.type).kind === 'integer';
    return isEqual && isNeverUndefOrPoison(comparison.right) ? comparison.right : operand;
  });
}

/** Whether each lane of the result depends on the same lane of the operands, and no other. */
export function keepsLanes(inst: Instruction): boolean {
  if (isCallLike(inst)) return callsIntrinsic(inst, 'laneWise');
  if (inst.opcode === 'bitcast') return haveSameShape(inst.type, inst.value.type);
  return !['shufflevector', 'insertelement', 'extractelement'].includes(inst.opcode);
}

/** `x olt y ? x : y` is one instruction on most targets. */
function isFloatExtremum({ condition, trueValue, falseValue }: Select): boolean {
  if (!is(condition, 'fcmp') || !condition.hasOneUse) return false;
  const { left, right, details } = condition;
  if (swappedPredicate(details.predicate) === details.predicate) return false;
  return (
    (left === trueValue && right === falseValue) || (left === falseValue && right === trueValue)
  );
}

/** A running minimum or maximum, which a vectorizer must still be able to recognize. */
function isReduction(inst: Instruction): boolean {
  if (!(operatorOf(inst) in WINNING_PREDICATES)) return false;
  return inst.operands.some((operand) => is(operand, 'phi') && operand.operands.includes(inst));
}
