/** A first look at whether a value can match a pattern, which spares most of the searches. */
import type { Instruction } from '../ir/instruction';
import { operatorOf, type Operation } from '../ir/operation';
import { swappedPredicate, type Predicate } from '../ir/predicates';
import { opcodeInfo, OPCODES } from '../ir/opcodes';
import { literalOfType } from './literals';
import { FIELDS, isLogical, type Compound, type Pattern } from './pattern';
import { I1 } from '../ir/types';
import { isConstant, type Value } from '../ir/values';

/** What a value looks like from the outside, beyond the opcodes, whose own numbers come first. */
const Outline = {
  other: 0,
  intrinsic: 100,
  constant: 101,
  zero: 102,
  number: 103,
  expression: 104,
};
export const OUTLINE_COUNT = 256;

/** All that `mayFit` looks at in a value, as a small number. */
export function outlineOf(value: Value | undefined): number {
  if (!value) return Outline.other;
  switch (value.kind) {
    case 'instruction':
      return value.opcode === 'call' && value.intrinsic ? Outline.intrinsic : value.info.number;
    case 'expression':
      return Outline.expression + opcodeInfo(value.opcode).number;
    case 'int':
      if (value.type === I1) return Outline.constant;
      return value.value === 0n ? Outline.zero : Outline.number;
    default:
      return isConstant(value) ? Outline.constant : Outline.other;
  }
}

/** An integer constant that is no boolean. */
export function isPlainNumber(value: Value): boolean {
  return value.kind === 'int' && value.type !== I1;
}

/** A look at the outside only, which costs far less than the search that decides. */
export function mayFit(pattern: Pattern, value: Value): boolean {
  if (pattern.kind === 'variable') return !pattern.isConstant || isConstant(value);
  const outline = outlineOf(value);
  if (pattern.kind !== 'compound') {
    if (outline === Outline.zero) return pattern.text === '0';
    if (outline === Outline.number) return !NEVER_A_NUMBER.has(pattern.text);
    return outline === Outline.constant || outline >= Outline.expression;
  }
  if (value.kind !== 'instruction' && value.kind !== 'expression') return false;
  const { operator } = pattern;
  if (outline === Outline.intrinsic) return !OPCODES.has(operator);
  if (operator === '&&') return value.opcode === 'and' || value.opcode === 'select';
  if (operator === '||') return value.opcode === 'or' || value.opcode === 'select';
  return operator === value.opcode || (value.opcode === 'extractvalue' && FIELDS.has(operator));
}

const NEVER_A_NUMBER = new Set(['undef', 'poison', 'true', 'false', '0']);

/** A look at the operators all the way down. It allocates nothing, and binds no letter. */
export function mayMatch(pattern: Pattern, value: Value): boolean {
  if (pattern.kind === 'literal' && value.kind === 'int')
    return value === literalOfType(pattern.text, value.type);
  if (pattern.kind !== 'compound') return mayFit(pattern, value);
  if (value.kind !== 'instruction') return mayFit(pattern, value);
  if (value.opcode !== pattern.operator) {
    if (value.opcode === 'call') return operatorOf(value) === pattern.operator;
    return mayFit(pattern, value);
  }
  if (
    pattern.predicate &&
    !mayBeTurnedInto(pattern.predicate, (value as Operation).details.predicate)
  )
    return false;
  return instructionMayMatch(pattern, value);
}

function mayBeTurnedInto(wanted: Predicate, given: Predicate | undefined): boolean {
  return given === wanted || given === swappedPredicate(wanted);
}

/** The same, for an instruction that is known to have the pattern's operator. */
export function instructionMayMatch(pattern: Compound, { operandUses }: Instruction): boolean {
  const count = operandUses.length;
  const second = count > 1 ? operandUses[1].value : undefined;
  const third = count > 2 ? operandUses[2].value : undefined;
  return operandsMayMatch(pattern, operandUses[0].value, second, third);
}

/** The same, from the first operands of an operation. */
export function operandsMayMatch(pattern: Compound, a: Value, b?: Value, c?: Value): boolean {
  const { operator, operands, commutes } = pattern;
  if (operands.length < 2 || !b) return mayMatch(operands[0], a);
  const first = operands[0];
  const second = operands[1];
  if (operator === 'select' && operands.length === 3 && c) {
    if (mayMatch(first, a) && mayMatch(second, b) && mayMatch(operands[2], c)) return true;
    // The opposite comparison may have another bound, so only the arms are looked at.
    return commutes && mayMatch(second, c) && mayMatch(operands[2], b);
  }
  // As a select, `a || b` has its second side last.
  if (operator === '||' && c) return mayMatchPair(first, second, a, c, commutes);
  return mayMatchPair(first, second, a, b, commutes || (isLogical(operator) && !c));
}

function mayMatchPair(x: Pattern, y: Pattern, a: Value, b: Value, commutes: boolean): boolean {
  return (mayMatch(x, a) && mayMatch(y, b)) || (commutes && mayMatch(x, b) && mayMatch(y, a));
}
