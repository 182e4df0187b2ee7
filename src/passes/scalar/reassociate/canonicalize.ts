/** Turns subtractions, shifts and negations into sums and products, which can be regrouped. */
import { foldOperation } from '../../../core/analysis/fold';
import { binaryOperation } from '../../../core/analysis/simplify/context';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { queryAt } from '../../../core/analysis/values/query';
import { Builder } from '../../../core/ir/builder';
import {
  allOnesValue,
  floatOfType,
  integerOfType,
  isUndefOrPoison,
  poison,
} from '../../../core/ir/constants';
import { clearFlags, move, setFlags, setName, setOperand, takeName } from '../../../core/ir/edit';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type Instruction,
} from '../../../core/ir/instruction';
import { plainOperation } from '../../../core/ir/operation';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { floatOfInteger } from '../../../core/numeric/float';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { dropLocation } from '../../../core/transform/debug-info';
import { why } from '../../reason';
import { createNegation, emit, familyOf, isFloat, isInner, negatedValue, onlyUser } from './forms';
import type { State } from './state';

function takeOver(old: Instruction, replacement: BinaryInstruction, flags = 0): BinaryInstruction {
  if (flags !== 0) setFlags(replacement, flags);
  takeName(replacement, old);
  replaceAndErase(old, replacement);
  return replacement;
}

/** `x << 3` is `x * 8`, which is worth saying next to a sum or product. */
export function shiftToProduct(inst: Instruction, { cx }: State): Instruction | undefined {
  if (inst.opcode !== 'shl' || inst.right.kind !== 'int') return undefined;
  if (!isInner(inst.left, 'mul') && !isInner(onlyUser(inst), 'mul', 'add')) return undefined;
  const { type, left, right } = inst;
  const width = scalarWidth(type);
  const factor = right.value < width ? integerOfType(type, 1n << right.value) : poison(type);
  // Shifting into the sign bit multiplies by a negative number.
  const keepsSign = inst.has(Flag.nuw) || right.value < width - 1;
  return cx.rewrite(why`Wrote the shift ${inst} as a product with ${factor}, to regroup it`, () =>
    takeOver(inst, emit('mul', left, factor, inst), inst.flags & (keepsSign ? NO_WRAP : Flag.nuw)),
  );
}

/** Where no bit is set in both operands nothing carries, so `or` is `add`. */
export function disjointOrToSum(inst: Instruction, { cx }: State): Instruction | undefined {
  if (inst.opcode !== 'or') return undefined;
  const neighbours = [inst.left, inst.right, onlyUser(inst)];
  if (!neighbours.some((value) => isInner(value, 'add', 'sub', 'mul', 'shl'))) return undefined;
  if (joinsLoadedBytes(inst) || !(inst.has(Flag.disjoint) || shareNoBits(inst))) return undefined;
  return cx.rewrite(why`Wrote ${inst} as a sum, since its operands have no bit in common`, () =>
    takeOver(inst, emit('add', inst.left, inst.right, inst), NO_WRAP),
  );
}

function shareNoBits(inst: BinaryInstruction): boolean {
  const [a, b] = inst.operands.map((operand) => knownBits(operand, queryAt(inst)));
  return (a.possibleOnes & b.possibleOnes) === 0n;
}

/** A code generator can make one wide load of these, as long as they stay as they are. */
function joinsLoadedBytes(root: Instruction): boolean {
  const parts = new Set<Value>([root]);
  for (const part of parts) {
    if (is(part, 'or')) parts.add(part.left).add(part.right);
    else if (is(part, 'shl') || is(part, 'zext')) parts.add(part.operand(0));
    else if (!is(part, 'load')) return false;
  }
  return true;
}

/** `a - b` is `a + -b`, and `-(a * b)` is `a * b * -1`. */
export function expandSubtraction(inst: Instruction, state: State): Instruction | undefined {
  const negated = negatedValue(inst);
  if (negated) {
    const isWorthIt = isInner(negated, 'mul') && !isInner(onlyUser(inst), 'mul');
    return isWorthIt ? negationToProduct(inst, negated, state) : undefined;
  }
  if (!isBinary(inst) || familyOf(inst) !== 'sub' || isUndefOrPoison(inst.right)) return undefined;
  if (![inst.left, inst.right, onlyUser(inst)].some((value) => isInner(value, 'add', 'sub'))) {
    return undefined;
  }
  return state.cx.rewrite(
    why`Wrote ${inst} as a sum with the negation of ${inst.right}, to regroup it`,
    () => takeOver(inst, emit('add', inst.left, negate(inst.right, inst, state), inst)),
  );
}

export function negationToProduct(
  negation: Instruction,
  negated: Value,
  { cx, again }: State,
): BinaryInstruction {
  const { type } = negation;
  const minusOne = isFloat(negation) ? floatOfType(type, floatOfInteger(-1n)) : allOnesValue(type);
  return cx.rewrite(why`Wrote the negation ${negation} as a product with -1, to regroup it`, () => {
    const product = takeOver(negation, emit('mul', negated, minusOne, negation));
    for (const user of product.users.filter(isBinary)) again.add(user);
    return product;
  });
}

/** Pushes the negation down to the terms of a sum: `-(a + 3)` is `-a + -3`. */
function negate(value: Value, place: Instruction, state: State): Value {
  if (!isInner(value, 'add')) return negateTerm(value, place, state);
  const path = [{ sum: value, next: 0 }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const { sum } = top;
    if (top.next < 2) {
      const index = top.next++;
      const term = sum.operand(index);
      if (isInner(term, 'add')) path.push({ sum: term, next: 0 });
      else setOperand(sum, index, negateTerm(term, place, state));
      continue;
    }
    path.pop();
    clearFlags(sum, NO_WRAP);
    move(sum, place);
    setName(sum, `${sum.name}.neg`);
    state.again.add(sum);
  }
  return value;
}

function negateTerm(value: Value, place: Instruction, { again }: State): Value {
  const { fn } = place;
  if (isConstant(value)) {
    const negation = isFloat(value)
      ? plainOperation('fneg', value.type, [value])
      : binaryOperation('sub', integerOfType(value.type, 0), value);
    const folded = foldOperation(negation, fn.module.layout);
    if (folded) return folded;
  }
  const existing = negationIn(fn, value);
  const home = existing && placeAfterDefinition(value, place);
  if (!existing || !home) {
    const negation = new Builder(place).add(createNegation(value, place), `${value.name}.neg`);
    again.add(negation);
    return negation;
  }
  if (existing.block !== home.block) dropLocation(existing);
  if (existing !== home) move(existing, home);
  setFlags(existing, existing.flags & place.flags & ~NO_WRAP);
  again.add(existing);
  return existing;
}

function negationIn(fn: IRFunction, value: Value): Instruction | undefined {
  for (let use = value.firstUse; use; use = use.next) {
    const { user } = use;
    if (!isInstruction(user) || user.parent?.fn !== fn) continue;
    // A zero with a poison lane does not negate that lane.
    if (negatedValue(user) === value && user.operand(0).kind !== 'aggregate') return user;
  }
  return undefined;
}

function placeAfterDefinition(value: Value, { fn }: Instruction): Instruction | undefined {
  if (value.kind !== 'instruction') return fn.entry.first;
  if (value.opcode === 'phi') return value.block.firstInsertionPoint;
  if (value.opcode !== 'invoke') return value.next;
  const [normal] = value.successors;
  return normal.singlePredecessor && normal.firstInsertionPoint;
}
