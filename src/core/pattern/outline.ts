/** A first look at whether a value can match a pattern, which spares most of the searches. */
import { opcodeInfo, OPCODES } from '../ir/opcodes';
import { FIELDS, type Compound, type Pattern } from './pattern';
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

const NEVER_A_NUMBER = new Set(['undef', 'poison', 'true', 'false', '0']);

/** A look at the outside only, which costs far less than the search that decides. */
export function mayFit(pattern: Pattern, value: Value): boolean {
  const outline = outlineOf(value);
  if (pattern.kind === 'literal') {
    if (outline === Outline.zero) return pattern.text === '0';
    return outline === Outline.number ? !NEVER_A_NUMBER.has(pattern.text) : isConstant(value);
  }
  if (pattern.kind !== 'compound') return pattern.text >= 'a' || isConstant(value);
  if (value.kind !== 'instruction' && value.kind !== 'expression') return false;
  const { operator } = pattern;
  if (outline === Outline.intrinsic) return !OPCODES.has(operator);
  if (operator === '&&') return value.opcode === 'and' || value.opcode === 'select';
  if (operator === '||') return value.opcode === 'or' || value.opcode === 'select';
  return operator === value.opcode || (value.opcode === 'extractvalue' && FIELDS.has(operator));
}

/** A look at the operators all the way down. It allocates nothing, and binds no letter. */
export function mayMatch(pattern: Pattern, value: Value): boolean {
  if (pattern.kind !== 'compound') return mayFit(pattern, value);
  if (value.kind !== 'instruction' || value.opcode !== pattern.operator)
    return mayFit(pattern, value);
  const { operandUses } = value;
  return operandsMayMatch(pattern, operandUses[0].value, operandUses.at(1)?.value);
}

/** The same, from the first two operands of an operation that has the pattern's operator. */
export function operandsMayMatch(pattern: Compound, a: Value, b: Value | undefined): boolean {
  const { operator, operands, commutes } = pattern;
  if (operator === '&&' || operator === '||' || (operator === 'select' && commutes)) return true;
  if (operands.length < 2 || !b) return mayMatch(operands[0], a);
  if (mayMatch(operands[0], a) && mayMatch(operands[1], b)) return true;
  return commutes && mayMatch(operands[0], b) && mayMatch(operands[1], a);
}
