/** Which values a condition is worth looking up for. */
import { Flag } from '../../ir/flags';
import { is, isBinary, isCast, isCompare, type Instruction } from '../../ir/instruction';
import { isEqualityPredicate } from '../../ir/predicates';
import { isConstant, type Value } from '../../ir/values';
import { complementedValue, logicalOperands } from '../../pattern/match';

/** The values that a condition says something about: `x` and `x & 1` in `(x & 1) == 0`. */
export function testedValues(condition: Value, isAssumed = false): Value[] {
  const tested: Value[] = [];
  const parts = new Set([condition]);
  for (const part of parts) {
    const inner = logicalOperands(part, 'and') ??
      logicalOperands(part, 'or') ?? [complementedValue(part)];
    for (const next of inner) if (next) parts.add(next);
    if (isAssumed) tested.push(part);
    if (part.kind !== 'instruction' || inner[0]) continue;
    for (const side of testedOperands(part, isAssumed)) {
      tested.push(side);
      const isBounded = !is(part, 'icmp') || isConstant(part.right);
      if (side.kind !== 'instruction' || side.opcode === 'phi') continue;
      if (isBounded ? tellsOfOperands(side, part) : isCast(side)) tested.push(...side.operands);
    }
  }
  return tested.filter((value) => !isConstant(value));
}

/** A branch on the order of two variables bounds neither. */
function testedOperands(test: Instruction, isAssumed: boolean): readonly Value[] {
  if (is(test, 'icmp') && !isAssumed)
    return isConstant(test.right) || isEqualityPredicate(test.details.predicate) ? [test.left] : [];
  const isTest = isCompare(test) || is(test, 'trunc') || (is(test, 'call') && test.intrinsic);
  return isTest ? test.operands : [];
}

/**
 * `(x & y) == 7` tells of `x`, but `x + y == 7` and `load(x) == 7` do not. To list them all the same
 * would make each question about `x` go through every such test.
 */
function tellsOfOperands(side: Instruction, test: Instruction): boolean {
  if (is(side, 'call')) return side.intrinsic !== undefined;
  if (!isBinary(side)) return side.opcode !== 'load' && side.opcode !== 'getelementptr';
  if (!is(test, 'icmp')) return true;
  const isEquality = isEqualityPredicate(test.details.predicate);
  if (side.opcode === 'sub') return side.has(Flag.nuw) || isEquality;
  if (side.operands.some(isConstant)) return true;
  if (side.opcode === 'add') return side.has(Flag.nuw) && !isEquality;
  return side.opcode === 'and' || side.opcode === 'or' || side.opcode === 'xor';
}
