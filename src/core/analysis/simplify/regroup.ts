/** Rules for many operators at once: they move operands about until some other rule applies. */
import {
  isUndefOrPoison,
  nullValue,
  poison,
  integerOfType,
  integerValue,
} from '../../ir/constants';
import { is, isBinary, isCompare, type Phi } from '../../ir/instruction';
import { OPCODES, type BinaryOpcode } from '../../ir/opcodes';
import { plainOperation, type Operation } from '../../ir/operation';
import { swappedPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';
import { dominatorTree } from '../dominators';
import { guardOf } from '../values/assumptions';
import { impliedComparison } from '../values/implied';
import type { Context } from './context';
import { eitherWay, hasSpecialOperand, needing, rule, when, type Rule } from './rule';

const STRICT_FORMS = ['binary', 'compare'];
const STRICT_OPCODES = [...OPCODES.values()].filter(({ form }) => STRICT_FORMS.includes(form));

export const POISON_RULE = when(
  hasSpecialOperand,
  rule(
    STRICT_OPCODES.map(({ opcode }) => opcode).join(' '),
    'an operand is poison',
    ({ type, operands }) =>
      operands.some(({ kind }) => kind === 'poison') ? poison(type) : undefined,
  ),
);

/** `(a op b) op c` is `a op (b op c)`, which helps if `b op c` simplifies. */
function reassociate({ opcode, operands }: Operation, cx: Context): Value | undefined {
  return eitherWay(operands, (inner, c) => {
    if (!isBinary(inner) || inner.opcode !== opcode) return undefined;
    return eitherWay(inner.operands, (a, b) => {
      const joined = cx.binary(opcode, b, c);
      return joined === b ? inner : joined && cx.binary(opcode, a, joined);
    });
  });
}

const DISTRIBUTES_OVER: Readonly<Record<string, readonly string[]>> = {
  mul: ['add'],
  and: ['or', 'xor'],
  or: ['and'],
};

/** `(a + b) * c` is `a * c + b * c`, which helps if all three simplify. */
function distribute({ opcode, operands }: Operation, cx: Context): Value | undefined {
  return eitherWay(operands, (inner, c) => {
    if (!isBinary(inner) || !DISTRIBUTES_OVER[opcode].includes(inner.opcode)) return undefined;
    const twice = cx.withoutChoosingUndef();
    const left = twice.binary(opcode as BinaryOpcode, inner.left, c);
    const right = left && twice.binary(opcode as BinaryOpcode, inner.right, c);
    if (!left || !right) return undefined;
    const isUnchanged = eitherWay(
      inner.operands,
      (a, b) => (a === left && b === right) || undefined,
    );
    return isUnchanged ? inner : cx.binary(inner.opcode, left, right);
  });
}

function withOperand(operation: Operation, index: number, value: Value): Operation {
  const { opcode, type, operands, details } = operation;
  return { opcode, type, operands: operands.with(index, value), flags: 0, details };
}

/** Applies the operation to each arm of a `select`, and sees whether the results agree. */
function overSelect(operation: Operation, cx: Context): Value | undefined {
  const index = operation.operands.findIndex((operand) => is(operand, 'select'));
  const select = operation.operands[index];
  if (!is(select, 'select')) return undefined;
  const arms = [select.trueValue, select.falseValue].map((arm) =>
    withOperand(operation, index, arm),
  );
  if (operation.details.predicate) return compareOverSelect(select.condition, arms, cx);
  const [ifTrue, ifFalse] = arms.map((arm) => cx.simplify(arm));
  if (ifTrue === ifFalse) return ifTrue;
  if (cx.mayChooseUndef && ifTrue && isUndefOrPoison(ifTrue)) return ifFalse;
  if (cx.mayChooseUndef && ifFalse && isUndefOrPoison(ifFalse)) return ifTrue;
  if (ifTrue === select.trueValue && ifFalse === select.falseValue) return select;
  // One arm may simplify to the very instruction that the other arm spells out.
  const [only, other] = ifTrue ? [ifTrue, arms[1]] : [ifFalse, arms[0]];
  if ((ifTrue && ifFalse) || only?.kind !== 'instruction' || only.flags !== 0) return undefined;
  return computes(only, other) ? only : undefined;
}

/** Whether the value is an instruction that does just this binary operation or comparison. */
function computes(value: Value, { opcode, operands: [a, b], details }: Operation): boolean {
  if (!(isBinary(value) || isCompare(value)) || value.opcode !== opcode) return false;
  const { predicate } = details;
  const own = isCompare(value) ? value.details.predicate : undefined;
  if (value.left === a && value.right === b && own === predicate) return true;
  const commutes = predicate ? own === swappedPredicate(predicate) : value.info.commutative;
  return commutes && value.left === b && value.right === a;
}

function compareOverSelect(
  condition: Value,
  arms: readonly Operation[],
  cx: Context,
): Value | undefined {
  const { type } = arms[0];
  const answer = (arm: Operation, outcome: boolean): Value | undefined => {
    const result = cx.simplify(arm);
    const isCondition = result ? result === condition : computes(condition, arm);
    return isCondition ? integerOfType(type, outcome) : result;
  };
  const ifTrue = answer(arms[0], true);
  const ifFalse = ifTrue && answer(arms[1], false);
  if (!ifTrue || !ifFalse) return undefined;
  if (ifTrue === ifFalse) return ifTrue;
  if (condition.type !== type) return undefined;
  if (integerValue(ifTrue) === 0n && integerValue(ifFalse) === 1n) {
    return cx.binary('xor', condition, ifFalse);
  }
  return cx.simplify(plainOperation('select', type, [condition, ifTrue, ifFalse]));
}

/** Whether the value is computed before the phi's block is entered, on every path. */
export function isAvailableBefore(value: Value, phi: Phi): boolean {
  if (value.kind !== 'instruction') return true;
  if (!value.parent || !phi.parent || value.block === phi.block) return false;
  const tree = dominatorTree(phi.fn);
  return tree.isReachable(phi.block) && tree.isAvailableAt(value, phi);
}

/** Applies the operation to each value that a phi can take, and sees whether the results agree. */
function overPhi(operation: Operation, cx: Context): Value | undefined {
  const index = operation.operands.findIndex((operand) => is(operand, 'phi'));
  const phi = operation.operands[index];
  if (!is(phi, 'phi') || !cx.canNest || !isAvailableBefore(operation.operands[1 - index], phi)) {
    return undefined;
  }
  let common: Value | undefined;
  for (const { value, block } of phi.incoming) {
    if (value === phi) continue;
    const result = cx.movedTo(block.last).simplify(withOperand(operation, index, value));
    if (!result || (common && result !== common)) return undefined;
    common = result;
  }
  return common && isAvailableBefore(common, phi) ? common : undefined;
}

function underEquality(
  { opcode, type, operands: [left, right] }: Operation,
  cx: Context,
): Value | undefined {
  const guard = cx.at && guardOf(cx.at);
  if (!guard) return undefined;
  const equality = { predicate: 'eq', left, right } as const;
  if (!impliedComparison(guard.condition, guard.holds, equality)) return undefined;
  if (opcode === 'and' || opcode === 'or') return right;
  return opcode.endsWith('div') ? integerOfType(type, 1) : nullValue(type);
}

const THREADED = 'mul udiv sdiv urem srem shl lshr ashr and or icmp fcmp';

export const REGROUPING_RULES: readonly Rule[] = [
  needing(
    'add mul and or xor',
    rule('add mul and or xor', 'its operands simplify when they are regrouped', reassociate),
  ),
  needing(
    'add and or xor',
    rule('mul and or', 'it simplifies when it is multiplied out', distribute),
  ),
  needing('select', rule(THREADED, 'that is the result whichever way the select goes', overSelect)),
  needing('phi', rule(THREADED, 'that is the result for every value of the phi', overPhi)),
  rule(
    'sub xor and or udiv sdiv urem srem',
    'the branch that leads here found its operands equal',
    underEquality,
  ),
];
