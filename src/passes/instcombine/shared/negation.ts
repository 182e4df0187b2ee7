/**
 * Free negation: a minus sign can sink through a tree until something absorbs it, such as a
 * constant, a subtraction or another minus sign.
 *
 *   -((a - b) * c) = (b - a) * c        x - (c ? 1 : -y) = x + (c ? -1 : y)
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, isUndefOrPoison, membersOf } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { setName } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction, type Select } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { isImmediate, match, uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { hasPlainLanes, leaf, phiRecipe, planRebuild, type Recipe } from './rebuild';

export interface NegationTerms {
  /** Whether a `0 - value` goes away, which pays for one more instruction. */
  readonly savesOne: boolean;
  /** Whether the value may be taken not to be the least signed number. */
  readonly cannotOverflow: boolean;
}

/** How to get `-value` at no cost. */
export function freeNegation(
  root: Value,
  { savesOne, cannotOverflow }: NegationTerms,
): ((builder: Builder) => Value) | undefined {
  const bounded = new Set(cannotOverflow ? [root] : []);
  const plan = planRebuild(root, (value) => {
    const isBounded = bounded.has(value) && (value === root || value.hasOneUse);
    if (isBounded && value.kind === 'instruction' && passesBound(value))
      for (const operand of value.operands) bounded.add(operand);
    return recipesFor(value, { savesOne, cannotOverflow: isBounded });
  });
  return (
    plan && ((builder) => plan.build(builder, (made, old) => setName(made, `${old.name}.neg`)))
  );
}

/** Whether an operand that is the least signed number would make the result so too. */
function passesBound(inst: Instruction): boolean {
  return is(inst, 'shl')
    ? inst.has(Flag.nsw)
    : is(inst, 'phi') || is(inst, 'select') || inst.opcode in LANE_OPERANDS;
}

/** Which operands of a lane operation hold the lanes. */
const LANE_OPERANDS: Readonly<Record<string, number>> = {
  shufflevector: 2,
  insertelement: 2,
  extractelement: 1,
};

/** In `text`, `a` and `b` stand for the negated `parts`. */
function formula(
  inst: Instruction,
  text: string,
  names: Readonly<Record<string, Value | bigint>>,
  parts: readonly Value[] = [],
): Recipe {
  const make: Recipe['make'] = (builder, [a, b]) =>
    buildFormula(builder, text, { ...names, a, b }, { type: inst.type });
  return { parts, make };
}

function recipesFor(value: Value, terms: NegationTerms): Recipe[] {
  if (isUndefOrPoison(value) || scalarWidth(value.type) === 1) return [leaf(() => value)];
  if (isConstant(value))
    return hasPlainLanes(value) ? [leaf((builder) => builder.negate(value))] : [];
  if (value.kind !== 'instruction') return [];
  const original = is(value, 'sub') && match(value, '-x')?.x;
  if (original) return [leaf(() => original)];
  const absorbed = (value.hasOneUse || terms.savesOne) && absorbingRecipe(value, terms);
  if (absorbed) return [absorbed];
  return value.hasOneUse ? sinkingRecipes(value, terms) : [];
}

/** The operations whose negation is one other operation on the same operands. */
function absorbingRecipe(inst: Instruction, { cannotOverflow }: NegationTerms): Recipe | undefined {
  const [x, y, z] = inst.operands;
  const as = (text: string): Recipe => formula(inst, text, { x, y });
  const operator = operatorOf(inst);
  switch (operator) {
    case 'add':
      return uniformInteger(y) === 1n ? as('~x') : undefined;
    case 'xor':
      return match(inst, '~x', { x }) && as('x + 1');
    case 'sub':
      if (!inst.hasOneUse && !isImmediate(x)) return undefined;
      return as(cannotOverflow && inst.has(Flag.nsw) ? 'y -[nsw] x' : 'y - x');
    case 'lshr':
    case 'ashr': {
      // The sign bit alone, as 1 or as -1.
      if (uniformInteger(y) !== BigInt(scalarWidth(inst.type) - 1)) return undefined;
      const other = operator === 'lshr' ? 'ashr' : 'lshr';
      return leaf((builder) => builder.binary(other, x, y, '', inst.flags));
    }
    case 'zext':
    case 'sext':
      if (scalarWidth(x.type) !== 1) return undefined;
      return as(operator === 'zext' ? 'sext(x)' : 'zext(x)');
    case 'select':
      if (!isImmediate(y) || !isImmediate(z)) return undefined;
      return leaf((builder) =>
        builder.add(copyInstruction(inst, [x, builder.negate(y), builder.negate(z)])),
      );
    case 'scmp':
    case 'ucmp':
      return inst.hasOneUse ? as(`${operator}(y, x)`) : undefined;
    default:
      return undefined;
  }
}

/** For an instruction that has no other use. */
function sinkingRecipes(inst: Instruction, terms: NegationTerms): Recipe[] {
  const { savesOne, cannotOverflow } = terms;
  const [x, y] = inst.operands;
  const as = (text: string, ...parts: Value[]): Recipe => formula(inst, text, { x, y }, parts);
  const nsw = cannotOverflow && inst.has(Flag.nsw) ? '[nsw]' : '';
  const sums = (): Recipe[] => [
    as('a + b', x, y),
    ...(savesOne ? [as('a - y', x), as('a - x', y)] : []),
  ];
  switch (inst.opcode) {
    case 'add':
      return sums();
    case 'or':
      if (!inst.has(Flag.disjoint)) return [];
      return uniformInteger(y) === 1n ? [as('~x')] : sums();
    case 'mul':
      return [as(`a *${nsw} x`, y), as(`a *${nsw} y`, x)];
    case 'shl':
      return [
        as(`a <<${nsw} y`, x),
        ...(savesOne && isImmediate(y) ? [as(`x *${nsw} (-1 << y)`)] : []),
      ];
    case 'sdiv':
      return isNegatableDivisor(y) ? [as(inst.has(Flag.exact) ? 'x /s[exact] -y' : 'x /s -y')] : [];
    case 'xor':
      return savesOne && isConstant(y) ? [as('(x ^ ~y) + 1')] : [];
    case 'and':
      return singleBitRecipes(inst);
    case 'zext': {
      const sign = savesOne && match(x, 'x >>u S');
      if (!sign || sign.S !== BigInt(scalarWidth(x.type) - 1)) return [];
      return [formula(inst, 'sext(x >>s S)', sign)];
    }
    case 'trunc':
      return [as('trunc(a)', x)];
    case 'freeze':
      return [as('freeze(a)', x)];
    case 'select':
      return [selectRecipe(inst)];
    case 'phi': {
      // An induction variable would be negated for ever.
      const tree = dominatorTree(inst.fn);
      const isInLoop = inst.incomingBlocks.some((block) => tree.dominates(inst.block, block));
      return isInLoop ? [] : [phiRecipe(inst)];
    }
    default: {
      const count = LANE_OPERANDS[inst.opcode];
      if (count === undefined) return [];
      const make: Recipe['make'] = (builder, negated) =>
        builder.add(copyInstruction(inst, [...negated, ...inst.operands.slice(count)]));
      return [{ parts: inst.operands.slice(0, count), make }];
    }
  }
}

/** Dividing by -1 can overflow, and the least number is its own negation. */
function isNegatableDivisor(divisor: Value): boolean {
  if (!isImmediate(divisor)) return false;
  const lanes = divisor.kind === 'aggregate' ? (membersOf(divisor) ?? []) : [divisor];
  return lanes.every((lane) => lane.kind !== 'poison' && !match(lane, '1') && !match(lane, 'MIN'));
}

/** `-((x >>u C) & 1)` copies bit C of `x` into every place. */
function singleBitRecipes(inst: Instruction): Recipe[] {
  const shifted = match(inst, 't & 1')?.t;
  const bit = shifted?.hasOneUse && (match(shifted, 'x >>u K') ?? match(shifted, 'trunc(x >>u K)'));
  if (!bit) return [];
  const top = integerOfType(bit.x.type, scalarWidth(bit.x.type) - 1);
  return [formula(inst, 'sfit((x << (C - K)) >>s C)', { x: bit.x, K: bit.K, C: top })];
}

function selectRecipe(select: Select): Recipe {
  const { condition, trueValue, falseValue } = select;
  const choose = (builder: Builder, arms: readonly Value[]): Value =>
    builder.add(copyInstruction(select, [condition, ...arms]));
  if (!areOpposite(trueValue, falseValue)) return { parts: [trueValue, falseValue], make: choose };
  return leaf((builder) => {
    // Each arm is now chosen where the other was, so it must not be poison there.
    if (is(trueValue, 'sub') && !match(falseValue, '-x', { x: trueValue }))
      dropPoisonAnnotations(trueValue);
    if (is(falseValue, 'sub') && !match(trueValue, '-x', { x: falseValue }))
      dropPoisonAnnotations(falseValue);
    return choose(builder, [falseValue, trueValue]);
  });
}

/** Whether `a` is `-b` by their shapes alone. */
export function areOpposite(a: Value, b: Value): boolean {
  const negates = (minus: Value, value: Value): boolean =>
    is(minus, 'sub') && minus.right === value && minus.left === integerOfType(value.type, 0);
  if (negates(a, b) || negates(b, a)) return true;
  return is(a, 'sub') && is(b, 'sub') && a.left === b.right && a.right === b.left;
}
