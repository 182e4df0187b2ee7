/** A mask that is all ones or all zeros makes a choice, which a `select` says more plainly. */
import { impliedCondition } from '../../../core/analysis/values/implied';
import { signBitCount } from '../../../core/analysis/values/sign-bits';
import type { Query } from '../../../core/analysis/values/query';
import type { Builder } from '../../../core/ir/builder';
import { foldBinary } from '../../../core/ir/fold';
import { allOnesValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import {
  I1,
  integerType,
  scalarType,
  scalarWidth,
  withScalarType,
  type Type,
} from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { complementedValue, isImmediate, match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, rules } from '../combine';
import { joined } from './conditions/junction';

export const MASK_BY_LOWEST_BIT = rules(`
  {-t@(x & 1)} & y = (t == 0) ? 0 : y
`);

export const MASK_BY_CONDITION = rules(`
  sext(c) & y = c ? y : 0                   if c is a boolean
  ~sext(c) & y = c ? 0 : y                  if c is a boolean
  {zext(c)} & y = c ? (y & 1) : 0           if c is a boolean
  {zext(c) + -1} & y = c ? 0 : y            if c is a boolean
  {x + -1} & y = (x == 0) ? y : 0           if x <=u 1
  {x >>s S} & y = (x <s 0) ? y : 0          if S == (width(x) - 1)
  {sext(x >>s S)} & y = (x <s 0) ? y : 0    if S == (width(x) - 1)
  {~(x >>s S)} & y = (x <s 0) ? 0 : y       if S == (width(x) - 1)
  {sext(~(x >>s S))} & y = (x <s 0) ? 0 : y if S == (width(x) - 1)

  {sext(c)} | y = c ? -1 : y                if c is a boolean
  {(y -[nsw] x) >>s S} | x = (x >s y) ? -1 : x      if S == (width(x) - 1)

  // Adding -1 and then inverting is negating.
  s@(x >>s S) ^ {x + s} = (x <s 0) ? (0 -[nsw?] x) : x      if S == (width(x) - 1) and s has two uses
  p@(x + sext(c)) ^ s@sext(c) = c ? -x : x  if c is a boolean and either p or s has one use
`);

/** In `a & (b ? x : y)`, the select counts only where `a` holds, and that may settle `b`. */
export const SETTLED_CHOICE = needing(
  ['select'],
  combine(['and', 'or'], (inst, cx) => {
    if (scalarType(inst.type) !== I1) return false;
    const isAnd = inst.opcode === 'and';
    for (const [left, select] of [
      [inst.right, inst.left],
      [inst.left, inst.right],
    ]) {
      if (!is(select, 'select') || select.condition.type !== inst.type) continue;
      const outcome = impliedCondition(left, isAnd, select.condition);
      if (outcome === undefined) continue;
      const right = outcome ? select.trueValue : select.falseValue;
      return cx.replace(
        inst,
        why`Where ${select} matters to ${inst}, ${left} makes it choose ${right}`,
        (builder) => joined(builder, { isAnd, isLogical: true, left, right }),
      );
    }
    return false;
  }),
);

type Condition = (builder: Builder) => Value;

function beforeBitcast(value: Value, ifOnlyUse = false): Value {
  return is(value, 'bitcast') && (value.hasOneUse || !ifOnlyUse) ? value.value : value;
}

function extendedBoolean(value: Value): Value | undefined {
  return is(value, 'sext') && scalarType(value.value.type) === I1 ? value.value : undefined;
}

/** The booleans that a mask repeats in every bit of each lane. */
function conditionOf(mask: Value, query: Query): Condition | undefined {
  const lanes = beforeBitcast(mask);
  // With wider lanes, poison in one of the old ones would spread to its neighbours.
  const width = scalarWidth(lanes.type);
  if (scalarType(lanes.type).kind !== 'integer' || width > scalarWidth(mask.type)) return undefined;
  if (signBitCount(lanes, query) !== width) return undefined;
  return (builder) => builder.cast('trunc', lanes, withScalarType(lanes.type, I1));
}

function areInverseConstants(a: Value, b: Value): boolean {
  return isImmediate(a) && isImmediate(b) && foldBinary('xor', a, b) === allOnesValue(a.type);
}

/** The condition under which `mask` is all ones, if `other` is its inverse. */
function conditionOfPair(mask: Value, other: Value, query: Query): Condition | undefined {
  if (complementedValue(other) === mask) return conditionOf(mask, query);
  if (mask.type === other.type && areInverseConstants(mask, other)) return conditionOf(mask, query);
  const c = extendedBoolean(mask);
  if (c) {
    const inverted = other.hasOneUse ? complementedValue(other) : undefined;
    const isInverse =
      match(other, 'sext(~c)', { c }) ??
      (inverted && extendedBoolean(beforeBitcast(inverted, true)) === c);
    return isInverse ? () => c : undefined;
  }
  // Some lanes are inverted in one mask, and the others in the other.
  const first = mask.type === other.type ? match(mask, 'sext(c) ^ K') : undefined;
  const second = first && match(other, 'sext(c) ^ K', { c: first.c });
  if (!second || scalarType(first.c.type) !== I1 || !areInverseConstants(first.K, second.K)) {
    return undefined;
  }
  const flips = conditionOf(first.K, query);
  return flips && ((builder) => builder.binary('xor', first.c, flips(builder)));
}

/** As many bits as `type` has, in as many lanes as the condition has. */
function typeForLanes(condition: Type, type: Type): Type {
  const bits = scalarWidth(type) * (type.kind === 'vector' ? type.length : 1);
  return withScalarType(
    condition,
    integerType(bits / (condition.kind === 'vector' ? condition.length : 1)),
  );
}

const PLACES = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];

/** `(m & x) | (~m & y)` and `(m & x) | ~(m | y)`, also where the mask went through a `bitcast`. */
export const MERGE_BY_CONDITION = needing(
  ['and'],
  combine(['or'], (inst, cx) => {
    const [left, right] = inst.operands;
    if (!is(left, 'and') || !(left.hasOneUse || right.hasOneUse)) return false;
    const negated = complementedValue(right);
    const second = is(negated, 'or') ? negated : is(right, 'and') ? right : undefined;
    if (!second) return false;
    for (const [p, q] of negated
      ? [[left, second]]
      : [
          [left, second],
          [second, left],
        ]) {
      for (const [i, j] of PLACES) {
        const [mask, other] = [
          beforeBitcast(p.operand(i), true),
          beforeBitcast(q.operand(j), true),
        ];
        if (negated && mask !== other) continue;
        const condition = negated
          ? conditionOf(mask, cx.query)
          : conditionOfPair(mask, other, cx.query);
        if (!condition) continue;
        const reason = why`${inst} is a select, as each lane of ${mask} is all ones or all zeros`;
        return cx.replace(inst, reason, (builder) => {
          const c = condition(builder);
          const type = typeForLanes(c.type, inst.type);
          const x = builder.cast('bitcast', p.operand(1 - i), type);
          const y = negated ? builder.not(q.operand(1 - j)) : q.operand(1 - j);
          return builder.cast(
            'bitcast',
            builder.select(c, x, builder.cast('bitcast', y, type)),
            inst.type,
          );
        });
      }
    }
    return false;
  }),
);
