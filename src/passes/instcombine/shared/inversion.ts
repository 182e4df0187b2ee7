/**
 * Free inversion: `~v` costs nothing if the `not` cancels another, folds into a constant, or turns
 * `v` into an operation of the same size.
 *
 *   ~(x <u y) = x >=u y        ~(~x + y) = x - y        ~umax(~x, 5) = umin(x, ~5)
 */
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { impliedCondition } from '../../../core/analysis/values/implied';
import type { Builder } from '../../../core/ir/builder';
import { createCompare, createPhi } from '../../../core/ir/create';
import { is, isCompare, type Instruction, type Phi } from '../../../core/ir/instruction';
import { inversePredicateOf } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import { signedMin } from '../../../core/numeric/integer';
import { isConstant, type Value } from '../../../core/ir/values';
import {
  complementedValue,
  isImmediate,
  logicalOperands,
  uniformInteger,
} from '../../../core/pattern/match';
import { operatorOf } from '../../../core/ir/operation';
import { buildFormula } from '../../../core/rules/formula';
import { insert } from '../../../core/ir/edit';

export interface Inverse {
  /** Whether it uses up a `not`, so that inverting is a gain and not only free. */
  readonly cancels: boolean;
  readonly make: (builder: Builder) => Value;
}

const MAX_DEPTH = 6;

/** How to get `~value` for free. `diesWithIt` says that the value itself will no longer be needed. */
export function freeInverse(
  value: Value,
  diesWithIt = value.hasOneUse,
  depth = 0,
): Inverse | undefined {
  const original = complementedValue(value);
  if (original) return { cancels: true, make: () => original };
  if (isConstant(value))
    return isImmediate(value)
      ? { cancels: false, make: (builder) => builder.not(value) }
      : undefined;
  if (value.kind !== 'instruction' || !diesWithIt || depth >= MAX_DEPTH) return undefined;
  if (isCompare(value)) {
    const make = (builder: Builder): Value =>
      builder.add(createCompare(inversePredicateOf(value), value.left, value.right));
    return { cancels: false, make };
  }
  return is(value, 'phi') ? inverseOfPhi(value) : inverseOfOperation(value, depth + 1);
}

/** `a` and `b` stand for the inverses of the operands `x` and `y`, and `c` is a select's condition. */
const FORMULAS: Readonly<Record<string, readonly string[]>> = {
  add: ['b - x', 'a - y'],
  sub: ['a + y'],
  xor: ['x ^ b', 'a ^ y'],
  ashr: ['a >>s y'],
  and: ['a | b'],
  or: ['a & b'],
  '&&': ['a || b'],
  '||': ['a && b'],
  select: ['c ? a : b'],
  umin: ['umax(a, b)'],
  umax: ['umin(a, b)'],
  smin: ['smax(a, b)'],
  smax: ['smin(a, b)'],
  sext: ['sext(a)'],
  trunc: ['trunc(a)'],
};

const WAYS = new Map(
  Object.entries(FORMULAS).map(([operator, formulas]) => [
    operator,
    formulas.map((formula) => ({
      formula,
      needsA: /\ba\b/.test(formula),
      needsB: /\bb\b/.test(formula),
    })),
  ]),
);

function inverseOfOperation(inst: Instruction, depth: number): Inverse | undefined {
  let operator: string = operatorOf(inst);
  let [x, y] = inst.operands;
  if (is(inst, 'select')) {
    const [and, or] = [logicalOperands(inst, 'and'), logicalOperands(inst, 'or')];
    [x, y] = and ?? or ?? [inst.trueValue, inst.falseValue];
    operator = and ? '&&' : or ? '||' : operator;
  }
  for (const { formula, needsA, needsB } of WAYS.get(operator) ?? []) {
    const b = needsB ? freeInverse(y, y.hasOneUse, depth) : undefined;
    const a = needsA && (b || !needsB) ? freeInverse(x, x.hasOneUse, depth) : undefined;
    if ((needsA && !a) || (needsB && !b)) continue;
    const make = (builder: Builder): Value => {
      const parts = { a: a?.make(builder), b: b?.make(builder), x, y, c: inst.operand(0) };
      return buildFormula(builder, formula, parts, { type: inst.type });
    };
    return { cancels: Boolean(a?.cancels || b?.cancels), make };
  }
  return undefined;
}

/** Only `not`s and constants will do here, as anything else would need a place in a predecessor. */
function inverseOfPhi(phi: Phi): Inverse | undefined {
  const inverses = phi.operands.map((value) =>
    complementedValue(value) === phi ? undefined : freeInverse(value, false),
  );
  if (!inverses.every((inverse) => inverse !== undefined)) return undefined;
  const make = (builder: Builder): Value => {
    const incoming = phi.incomingBlocks.map((block, at) => ({
      block,
      value: inverses[at].make(builder),
    }));
    return insert(createPhi(phi.type, incoming), phi);
  };
  return { cancels: inverses.some(({ cancels }) => cancels), make };
}

/** Whether two comparisons always give opposite results, and are poison together. */
export function areOppositeTests(a: Value, b: Value): boolean {
  const [first, second] = [comparisonOf(a), comparisonOf(b)];
  if (!first || !second || first.sameSign !== second.sameSign) return false;
  if (first.left !== second.left && first.left !== second.right) return false;
  const [x, y] = [uniformInteger(first.right), uniformInteger(second.right)];
  const half = x === undefined ? 0n : signedMin(scalarWidth(first.left.type));
  if (first.sameSign && x !== undefined && y !== undefined && x < half !== y < half) return false;
  return impliedCondition(a, true, b) === false && impliedCondition(a, false, b) === true;
}
