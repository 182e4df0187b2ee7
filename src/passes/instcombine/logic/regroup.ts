/** Chains of one operator are regrouped so that their parts can meet, or can die. */
import { simplifyBinary } from '../../../core/analysis/simplify';
import type { Query } from '../../../core/analysis/values/query';
import { recurrenceOf } from '../../../core/analysis/values/recurrence';
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Builder } from '../../../core/ir/builder';
import { allOnesValue, nullValue } from '../../../core/ir/constants';
import { is, isBinary } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, needing, rules } from '../combine';

/** Constants go last, where they meet. */
export const CONSTANT_OUTWARDS = rules(`
  {x | C} |[in order] y = (x |[disjoint if it has disjoint] y) |[disjoint?] C
    if y is not a constant and x is not a vector
  {x ^ K} ^ y = (x ^ y) ^ K                 if y is not a constant and x is not a constant
`);

/** Brings two `and`s with a common operand together, to be factored. */
export const GATHER_COMMON_MASKS = rules(`
  {p@(a & b)} | {c |[in order] {q@(a & d)}} = c | (q | p)
  {p@(a & b)} | {{q@(a & d)} |[in order] c} = (q | p) | c
`);

/** Values with one use go together, where most rules can reach them. */
export const SHARED_VALUE_OUTWARDS = rules(
  `
  for $op in logic:
    {x $op y} $op[in order] z = (y $op z) $op x
      if z has one use and x is shared and y is not a constant
    z $op[in order] {x $op y} = (y $op z) $op x
      if z has one use and x is shared and y is not a constant unless z is like it
`,
  {
    phrases: {
      'is shared': { test: (value) => !isConstant(value) && !value.hasOneUse },
      'is like': {
        test: (value, _, other) => isBinary(other) && is(value, other.opcode),
        hasObject: true,
      },
    },
  },
);

/** Applying the same mask on each round of a loop is applying it once. */
export const IDEMPOTENT_RECURRENCE = needing(
  ['phi'],
  combine(['and', 'or'], (inst, cx) => {
    const phi = inst.operands.find((operand) => is(operand, 'phi'));
    const recurrence = phi && recurrenceOf(phi);
    if (!phi || recurrence?.update !== inst) return false;
    const { start, step } = recurrence;
    if (
      ![start, step].every((value) =>
        dominatorTree(cx.fn).isAvailableAt(value, phi.block.first ?? phi),
      )
    )
      return false;
    const reason = why`${inst} applies ${step} on every round, and once is enough`;
    return cx.replace(inst, reason, (builder) => builder.binary(inst.opcode, start, step));
  }),
);

const MAX_DEPTH = 3;

type Substituted = Value | ((builder: Builder) => Value);

function built(part: Substituted, builder: Builder): Value {
  return typeof part === 'function' ? part(builder) : part;
}

/** A tree of logic with `constant` for `known`. What has other uses must simplify, as it would stay. */
function substituted(
  value: Value,
  [known, constant]: readonly [Value, Value],
  query: Query,
  mayBuild = true,
  depth = 0,
): Substituted | undefined {
  if (value === known) return constant;
  const isLogic = is(value, 'and') || is(value, 'or') || is(value, 'xor');
  if (!isLogic || depth === MAX_DEPTH) return undefined;
  const isFree = mayBuild && value.hasOneUse;
  const first = substituted(value.left, [known, constant], query, isFree, depth + 1);
  const second = substituted(value.right, [known, constant], query, isFree, depth + 1);
  if (!first && !second) return undefined;
  const [left, right] = [first ?? value.left, second ?? value.right];
  const isPlain = typeof left !== 'function' && typeof right !== 'function';
  const simplified = isPlain ? simplifyBinary(value.opcode, left, right, query) : undefined;
  if (simplified || !isFree) return simplified;
  return (builder) => builder.binary(value.opcode, built(left, builder), built(right, builder));
}

/** In `x & y`, a bit of `x` matters only where `y` is 1, so within `x` it may be taken for all ones. */
export const ASSUME_OTHER_OPERAND = needing(
  ['and', 'or', 'xor'],
  combine(['and', 'or'], (inst, cx) => {
    const constant = inst.opcode === 'and' ? allOnesValue(inst.type) : nullValue(inst.type);
    for (const index of [0, 1]) {
      const [tree, known] = [inst.operand(index), inst.operand(1 - index)];
      const result =
        known === constant ? undefined : substituted(tree, [known, constant], cx.query);
      if (!result) continue;
      const reason = why`${tree} matters to ${inst} only in the bits where ${known} is like ${constant}, so it may assume that`;
      return cx.replace(inst, reason, (builder) => {
        const value = built(result, builder);
        return builder.binary(
          inst.opcode,
          index === 0 ? value : known,
          index === 0 ? known : value,
        );
      });
    }
    return false;
  }),
);
