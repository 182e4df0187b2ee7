/** What holds of any binary operator whose operands are selects. */
import { simplifyOperation } from '../../../core/analysis/simplify';
import { asExtremum } from '../../../core/analysis/values/extremum';
import type { Builder } from '../../../core/ir/builder';
import { allOnesValue, integerOfType, nullValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { FAST_MATH } from '../../../core/ir/flags';
import {
  is,
  isCallLike,
  type BinaryInstruction,
  type Compare,
  type Instruction,
  type Select,
} from '../../../core/ir/instruction';
import { isIntegerDivision, type BinaryOpcode } from '../../../core/ir/opcodes';
import type { Operator } from '../../../core/ir/operation';
import { swappedPredicate } from '../../../core/ir/predicates';
import { isConstant, type Value } from '../../../core/ir/values';
import { complementedValue, match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, rules, type Combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoPhi } from './into-phi';
import { foldIntoSelect, selectLike } from './into-select';

/** Folds an operator into its left operand. Beside a variable, both arms of a select must fold. */
export function intoSelectOrPhi(
  operators: readonly BinaryOpcode[],
  right: 'any' | 'constant' = 'any',
): Combine {
  const fold = (inst: BinaryInstruction, cx: Combiner): boolean => {
    const needsBoth = !isConstant(inst.right);
    if (needsBoth && right === 'constant') return false;
    return foldIntoSelect(inst, inst.left, cx, { needsBoth }) || foldIntoPhi(inst, inst.left, cx);
  };
  return needing(['select', 'phi'], combine(operators, fold));
}

/** Folds an operator that does not commute into its right operand, if the left one is a constant. */
export function intoRightOperand(operators: readonly BinaryOpcode[]): Combine {
  const fold = (inst: BinaryInstruction, cx: Combiner): boolean => {
    const { opcode, left, right } = inst;
    if (!isConstant(left)) return false;
    // A division cannot be tried on an arm that was not chosen, unless that folds.
    const options = isIntegerDivision(opcode) ? { mayBeShared: true, needsBoth: true } : {};
    return (
      foldIntoSelect(inst, right, cx, options) || (opcode === 'sub' && foldIntoPhi(inst, right, cx))
    );
  };
  return needing(['select', 'phi'], combine(operators, fold));
}

/** For a comparison, which has its own ways with selects. */
export function intoPhiBesideConstant(operators: readonly ('icmp' | 'fcmp')[]): Combine {
  const fold = (inst: Compare, cx: Combiner): boolean =>
    isConstant(inst.right) && foldIntoPhi(inst, inst.left, cx);
  return needing(['phi'], combine(operators, fold));
}

/** `(c ? a : b) op (c ? x : y)` is `c ? (a op x) : (b op y)`, and likewise with one select. */
export function overSelects(operators: readonly BinaryOpcode[]): Combine {
  return needing(['select'], combine(operators, combineArms));
}

function combineArms(inst: BinaryInstruction, cx: Combiner): boolean {
  const { opcode, type, left, right } = inst;
  const isPair = is(left, 'select') && is(right, 'select') && left.condition === right.condition;
  const select = isPair ? left : [left, right].find((side) => is(side, 'select') && side.hasOneUse);
  if (!is(select, 'select')) return false;
  const flags = inst.flags & FAST_MATH;
  const pairs = [1, 2].map((at) =>
    [left, right].map((side) => (isPair || side === select ? (side as Select).operand(at) : side)),
  );
  const simplified = pairs.map(
    (operands) =>
      simplifyOperation({ opcode, type, operands, flags, details: {} }, cx.query)?.value,
  );

  // One arm may stay unsimplified if that still saves an instruction.
  const open = simplified.indexOf(undefined);
  let makeOpen: ((builder: Builder) => Value) | undefined;
  if (open >= 0) {
    if (!simplified[1 - open]) return false;
    const [a, b] = pairs[open];
    const negation = opcode === 'add' && !isPair && match(select.operand(open + 1), '-x');
    if (negation) {
      makeOpen = (builder) => builder.binary('sub', select === left ? b : a, negation.x);
    } else if (isPair && left.hasOneUse && right.hasOneUse && !isIntegerDivision(opcode)) {
      makeOpen = (builder) => builder.binary(opcode, a, b, '', flags);
    } else return false;
  }
  return cx.replace(inst, why`${inst} folds in each arm of ${select}`, (builder) => {
    const [ifTrue, ifFalse] = simplified.map((arm) => arm ?? (makeOpen?.(builder) as Value));
    return selectLike(builder, select, ifTrue, ifFalse, flags);
  });
}

/** In `(c ? x : y) op zext(c)`, each arm knows the other operand. */
export function besideOwnCondition(operators: readonly BinaryOpcode[]): Combine {
  const fold = (inst: BinaryInstruction, cx: Combiner): boolean => {
    const at = is(inst.left, 'select') ? 0 : 1;
    const [select, extension] = [inst.operand(at), inst.operand(1 - at)];
    if (!is(select, 'select') || !(is(extension, 'zext') || is(extension, 'sext'))) return false;
    const isSame = extension.value === select.condition;
    if (!isSame && complementedValue(extension.value) !== select.condition) return false;
    const { opcode, type } = inst;
    const set = extension.opcode === 'zext' ? integerOfType(type, 1) : allOnesValue(type);
    return cx.replace(inst, why`In each arm of ${select}, ${extension} is a constant`, (b) => {
      const arm = (value: Value, known: Value): Value =>
        at === 0 ? b.binary(opcode, value, known) : b.binary(opcode, known, value);
      const ifTrue = arm(select.trueValue, isSame ? set : nullValue(type));
      return selectLike(b, select, ifTrue, arm(select.falseValue, isSame ? nullValue(type) : set));
    });
  };
  return needing(['select'], combine(operators, fold));
}

/** An extended boolean is a select of two constants. `operators` are written as in a formula. */
export function ofExtendedBoolean(operators: string): Combines {
  return rules(`
    for $op in ${operators}:
      sext(c) $op K = c ? (-1 $op K) : (0 $op K)    if c is a boolean
  `);
}

/** To an operator that commutes, it is all one which of two values comes first. */
export function ofSwappedPair(operators: readonly Operator[]): Combine {
  const fold = (inst: Instruction, cx: Combiner): boolean => {
    const { predicate } = inst.details as Partial<{ predicate: 'eq' }>;
    if (predicate && swappedPredicate(predicate) !== predicate) return false;
    const [left, right] = inst.operands;
    const pair = unorderedPair(left, right);
    if (!pair) return false;
    return cx.change(inst, why`${left} and ${right} are ${pair} in one order or the other`, () =>
      pair.forEach((value, at) => setOperand(inst, at, value)),
    );
  };
  return needing(['select', 'phi', 'call'], combine(operators, fold));
}

const OPPOSITES = ['umin umax', 'umax umin', 'smin smax', 'smax smin'];

function unorderedPair(left: Value, right: Value): Value[] | undefined {
  if (left.kind !== 'instruction' || !is(right, left.opcode)) return undefined;
  const isCrossed = (a: Value, b: Value, x: Value, y: Value): boolean => a === y && b === x;
  if (is(left, 'select') && is(right, 'select')) {
    const { trueValue, falseValue, condition } = left;
    const fits = isCrossed(trueValue, falseValue, right.trueValue, right.falseValue);
    return fits && condition === right.condition ? [trueValue, falseValue] : undefined;
  }
  if (is(left, 'phi') && is(right, 'phi')) {
    if (left.block !== right.block || left.operandCount < 2) return undefined;
    const [a, b] = [left.operand(0), right.operand(0)];
    const fits = left.incoming.every(({ value, block }, at) => {
      const other = right.operand(at);
      const isAlike = (value === a && other === b) || isCrossed(a, b, value, other);
      return isAlike && right.incomingBlocks[at] === block;
    });
    return fits ? [a, b] : undefined;
  }
  const [first, second] = isCallLike(left) ? [asExtremum(left), asExtremum(right)] : [];
  if (!first || !second || !OPPOSITES.includes(`${first.kind} ${second.kind}`)) return undefined;
  const pair = [first.left, first.right];
  const isSame = first.left === second.left && first.right === second.right;
  return isSame || isCrossed(pair[0], pair[1], second.left, second.right) ? pair : undefined;
}
