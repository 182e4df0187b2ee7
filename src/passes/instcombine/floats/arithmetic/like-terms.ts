/**
 * Under `reassoc` and `nsz`, a sum is read as terms with coefficients, two levels deep. Like terms
 * are collected if that saves an instruction.
 *
 *   (x * 5.0) + (x + x)    =>    x * 7.0
 *   (x + y) - (x - z)      =>    y + z
 */
import type { Builder } from '../../../../core/ir/builder';
import { nullValue } from '../../../../core/ir/constants';
import { Flag } from '../../../../core/ir/flags';
import { is, type BinaryInstruction } from '../../../../core/ir/instruction';
import { isConstant, type Value } from '../../../../core/ir/values';
import { floatOfNumber, type FloatValue } from '../../../../core/numeric/float';
import { computeFloat, isFloatZero } from '../../../../core/numeric/float-arithmetic';
import { why } from '../../../reason';
import { combine } from '../../combine';
import { FloatBuilder, floatValueOf } from '../float-builder';

/** A `number` counts how often a value is added, and needs no `fmul` if it is small. */
type Coefficient = number | FloatValue;

/** Without a value, it is a constant. */
interface Term {
  readonly coefficient: Coefficient;
  readonly value: Value | undefined;
}

function asFloat(coefficient: Coefficient): FloatValue {
  return typeof coefficient === 'number' ? floatOfNumber(coefficient) : coefficient;
}

function joined(operation: 'fadd' | 'fmul', a: Coefficient, b: Coefficient): Coefficient {
  if (typeof a === 'number' && typeof b === 'number') return operation === 'fadd' ? a + b : a * b;
  return computeFloat(operation, asFloat(a), asFloat(b));
}

function isZero({ coefficient }: Term): boolean {
  return isFloatZero(asFloat(coefficient));
}

function termOf(value: Value, factor: Coefficient): Term {
  const constant = floatValueOf(value);
  if (!constant) return { coefficient: factor, value };
  return { coefficient: joined('fmul', factor, constant), value: undefined };
}

/** Looks one instruction further. */
function expanded({ coefficient, value }: Term): Term[] | undefined {
  if (!value) return undefined;
  if (is(value, 'fmul')) {
    const factor = floatValueOf(value.right);
    return factor && [{ coefficient: joined('fmul', coefficient, factor), value: value.left }];
  }
  if (!is(value, 'fadd') && !is(value, 'fsub')) return undefined;
  const second = joined('fmul', coefficient, value.opcode === 'fadd' ? 1 : -1);
  return [termOf(value.left, coefficient), termOf(value.right, second)].filter(
    (term) => term.value || !isZero(term),
  );
}

function collected(terms: readonly Term[]): Term[] {
  const sums = new Map<Value | undefined, Coefficient>();
  for (const { coefficient, value } of terms) {
    const earlier = sums.get(value);
    sums.set(value, earlier === undefined ? coefficient : joined('fadd', earlier, coefficient));
  }
  const isAlone = ({ value }: Term): boolean =>
    terms.filter((term) => term.value === value).length === 1;
  return Array.from(sums, ([value, coefficient]) => ({ coefficient, value })).filter(
    (term) => isAlone(term) || !isZero(term),
  );
}

function instructionsFor(terms: readonly Term[]): number {
  const scaled = terms.filter(
    ({ coefficient, value }) => value && coefficient !== 1 && coefficient !== -1,
  );
  return terms.length - 1 + scaled.length;
}

/** A value that is still to be negated, which a subtraction may do for free. */
type Signed = readonly [value: Value, isNegated: boolean];

function buildTerm({ coefficient, value }: Term, b: FloatBuilder): Signed {
  const factor = b.constant(asFloat(coefficient));
  if (!value) return [factor, false];
  if (coefficient === 1 || coefficient === -1) return [value, coefficient < 0];
  if (coefficient === 2 || coefficient === -2)
    return [b.formula('x fadd x', { x: value }), coefficient < 0];
  return [b.formula('x fmul K', { x: value, K: factor }), false];
}

function buildSum(terms: readonly Term[], inst: BinaryInstruction, builder: Builder): Value {
  if (terms.length === 0) return nullValue(inst.type);
  const b = new FloatBuilder(builder, inst);
  let [sum, isNegated] = buildTerm(terms[0], b);
  for (const term of terms.slice(1)) {
    const [next, subtracts] = buildTerm(term, b);
    const formula = isNegated === subtracts ? 'x fadd y' : subtracts ? 'x fsub y' : 'y fsub x';
    sum = b.formula(formula, { x: sum, y: next });
    isNegated &&= subtracts;
  }
  return isNegated ? b.formula('fneg(x)', { x: sum }) : sum;
}

export const COLLECT_LIKE_TERMS = combine(['fadd', 'fsub'], (inst, cx) => {
  if (!inst.has(Flag.reassoc | Flag.nsz) || inst.type.kind === 'vector') return false;
  const [left, right] = expanded({ coefficient: 1, value: inst }) ?? [];
  if (!left || !right) return false;
  const [lefts, rights] = [expanded(left), expanded(right)];
  const bothDie = inst.operands.every((operand) => !isConstant(operand) && operand.hasOneUse);
  const readings: [terms: Term[] | undefined, budget: number][] = [
    [lefts && rights && [...lefts, ...rights], bothDie ? 2 : 1],
    [rights && [left, ...rights], 1],
    [lefts && [right, ...lefts], 1],
  ];
  for (const [terms, budget] of readings) {
    const fewer = terms && collected(terms);
    if (!fewer || instructionsFor(fewer) > budget) continue;
    return cx.replace(
      inst,
      why`Collected the like terms of ${inst}, as reassoc allows`,
      (builder) => buildSum(fewer, inst, builder),
    );
  }
  return false;
});
