/** What taking one edge of a branch or a switch says about a value. */
import type { BasicBlock } from '../../ir/block';
import { integerOfType, type Constant } from '../../ir/constants';
import { is, isBinary, isCast, type Instruction, type Switch } from '../../ir/instruction';
import { isConstant, type Value } from '../../ir/values';
import { IntegerRange } from '../../numeric/range';
import { resizeRange } from '../../numeric/range-arithmetic';
import { constantOf, exactly, inRange, OVERDEFINED, type LatticeValue } from '../lattice/value';
import { simplifyInstruction } from '../simplify';
import { factOnEdge, type Fact } from '../values/assumptions';
import { givenCondition } from './conditions';
import { atFirstSight, type Search } from './search';

/** Only what the edge itself says, and not what was known before it. */
export function* givenEdge(value: Value, from: BasicBlock, to: BasicBlock): Search {
  if (is(from.last, 'switch')) return givenCases(value, from.last, to);
  const fact = factOnEdge(from, to);
  if (!fact) return OVERDEFINED;
  if (fact.condition === value) return exactly(integerOfType(value.type, fact.holds));
  const direct = yield* givenCondition(value, fact.condition, fact.holds);
  return direct.kind === 'overdefined' && isFoldable(value) ? throughOperand(value, fact) : direct;
}

function isFoldable(value: Value): value is Instruction {
  return value.type.kind === 'integer' && (isBinary(value) || isCast(value) || is(value, 'freeze'));
}

/** Where `%x == 3` holds, `%x + 1` is 4, though it was computed before the test. */
function throughOperand(inst: Instruction, { condition, holds }: Fact): LatticeValue {
  if (inst.operands.includes(condition)) {
    return foldedWith(inst, condition, integerOfType(condition.type, holds));
  }
  for (const operand of inst.operands) {
    if (isConstant(operand)) continue;
    const known = atFirstSight(givenCondition(operand, condition, holds));
    if (known.kind !== 'range') continue;
    const { opcode, type } = inst;
    if ((opcode === 'trunc' || opcode === 'zext' || opcode === 'sext') && type.kind === 'integer') {
      return inRange(resizeRange(opcode, known.range, type.width));
    }
    const constant = constantOf(known, operand.type);
    if (constant) return foldedWith(inst, operand, constant);
  }
  return OVERDEFINED;
}

function foldedWith(inst: Instruction, operand: Value, constant: Constant): LatticeValue {
  const operands = inst.operands.map((other) => (other === operand ? constant : other));
  const result = simplifyInstruction(inst, operands);
  return result?.kind === 'int' ? exactly(result) : OVERDEFINED;
}

function givenCases(value: Value, inst: Switch, to: BasicBlock): LatticeValue {
  const { condition } = inst;
  const { type } = value;
  if (type.kind !== 'integer') return OVERDEFINED;
  if (inst.defaultBlock === to) {
    if (value !== condition) return OVERDEFINED;
    // One range has only two ends, so a case in the middle of it cannot be taken out.
    let rest = IntegerRange.full(type.width);
    for (const entry of inst.cases) {
      if (entry.block === to) continue;
      rest = rest.intersect(IntegerRange.where('ne', entry.value.value, type.width));
    }
    return inRange(rest);
  }
  const follows = isFoldable(value) && value.operands.includes(condition);
  if (value !== condition && !follows) return OVERDEFINED;
  let taken = IntegerRange.empty(type.width);
  for (const key of keysLeadingTo(to, inst)) {
    const known = follows ? foldedWith(value, condition, key) : exactly(key);
    if (known.kind !== 'range') return OVERDEFINED;
    taken = taken.union(known.range);
  }
  return inRange(taken);
}

/** The block's own edges are searched, since they are mostly far fewer than the cases. */
function keysLeadingTo(block: BasicBlock, inst: Switch): Constant[] {
  const edges = block.uses.filter(({ user }) => user === inst).sort((a, b) => a.index - b.index);
  return edges.map(({ index }) => inst.keys[index - 2] as Constant);
}
