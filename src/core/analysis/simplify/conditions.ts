/** `and` and `or` of conditions. */
import { allOnesValue, integerOfType, nullValue } from '../../ir/constants';
import { is, isCast } from '../../ir/instruction';
import { match, uniformInteger, type Bindings } from '../../pattern/match';
import type { BinaryOpcode, Opcode } from '../../ir/opcodes';
import { plainOperation, type Operation } from '../../ir/operation';
import { I1, scalarType, scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { IntegerRange } from '../../numeric/range';
import { computeRange } from '../../numeric/range-arithmetic';
import { comparisonOf } from '../values/comparison';
import { impliedCondition } from '../values/implied';
import { isKnownNonZero } from '../values/non-zero';
import { noWrapOf } from '../values/query';
import type { Context } from './context';
import { eitherWay, identities, identity, rule, type Rule } from './rule';
import { substitute } from './substitute';

/** In `a && b`, `b` matters only when `a` is true; in `a || b`, only when it is false. */
export function settledByFirst(opcode: Opcode, first: Value, second: Value): Value | undefined {
  const matters = opcode === 'and';
  const implied = impliedCondition(first, matters, second);
  if (implied === undefined) return undefined;
  return implied === matters ? first : integerOfType(first.type, implied);
}

function byImplication({ opcode, type, operands }: Operation): Value | undefined {
  if (scalarType(type) !== I1) return undefined;
  return eitherWay(operands, (first, second) => settledByFirst(opcode, first, second));
}

/** `(x + 1 <u 3) & (x >s 1)`: no `x` in one range puts the sum in the other. */
function byOffsetRanges({ opcode, operands }: Operation): boolean | undefined {
  const matters = opcode === 'and';
  return eitherWay(operands, (first, second) => {
    const [outer, inner] = [comparisonOf(first, matters), comparisonOf(second, matters)];
    if (!outer || !inner || !is(outer.left, 'add') || outer.left.left !== inner.left) {
      return undefined;
    }
    const [limit, bound, step] = [outer.right, inner.right, outer.left.right].map(uniformInteger);
    if (limit === undefined || bound === undefined || step === undefined) return undefined;
    const width = scalarWidth(inner.left.type);
    const values = IntegerRange.where(inner.predicate, bound, width);
    const added = IntegerRange.single(width, step);
    const sums = computeRange('add', values, added, noWrapOf(outer.left.flags));
    const canHold = sums.compare(outer.predicate, IntegerRange.single(width, limit)) !== false;
    return canHold ? undefined : !matters;
  });
}

/** In `(x == y) & rest`, the rest may be worked out with `y` for `x`. */
function byEquality({ opcode, type, operands }: Operation, cx: Context): Value | undefined {
  const [absorbing, neutral] =
    opcode === 'and'
      ? [nullValue(type), allOnesValue(type)]
      : [allOnesValue(type), nullValue(type)];
  return eitherWay(operands, (test, rest) => {
    if (!is(test, 'icmp') || !['eq', 'ne'].includes(test.details.predicate)) return undefined;
    const mattersWhenEqual = (test.details.predicate === 'eq') === (opcode === 'and');
    return eitherWay(test.operands, (from, to) => {
      if (isConstant(from)) return undefined;
      const substitution = { replacements: new Map([[from, to]]), exact: false };
      const result = substitute(rest, substitution, cx.withoutChoosingUndef());
      if (result === absorbing) return mattersWhenEqual ? absorbing : rest;
      return result === neutral && mattersWhenEqual ? test : undefined;
    });
  });
}

function throughCasts(
  { opcode, type, operands: [a, b] }: Operation,
  cx: Context,
): Value | undefined {
  if (!isCast(a) || !isCast(b) || a.opcode !== b.opcode || a.value.type !== b.value.type) {
    return undefined;
  }
  if (!is(a.value, 'icmp') || !is(b.value, 'icmp')) return undefined;
  const inner = cx.binary(opcode as BinaryOpcode, a.value, b.value);
  if (!inner || !isConstant(inner)) return undefined;
  return cx.simplify(plainOperation(a.opcode, type, [inner]));
}

/** A comparison that is false of NaN has already shown that its operands are not NaN. */
function byNanTest({ opcode, operands }: Operation): Value | boolean | undefined {
  return eitherWay(operands, (test, other) => {
    if (!is(test, 'fcmp') || !is(other, 'fcmp')) return undefined;
    const { predicate } = test.details;
    if ((predicate !== 'ord' && predicate !== 'uno') || !isNumber(test.right)) return undefined;
    const isSubject = (side: Value): boolean =>
      side === test.left || Boolean(match(side, 'fabs(x)', { x: test.left }));
    if (!other.operands.some(isSubject)) return undefined;
    if (!other.details.predicate.startsWith(opcode === 'and' ? 'o' : 'u')) return undefined;
    return (predicate === 'ord') === (opcode === 'and') ? other : opcode === 'or';
  });
}

function isNumber(value: Value): boolean {
  if (value.kind === 'aggregate' || value.kind === 'splat') return value.operands.every(isNumber);
  return value.kind === 'float'
    ? value.value.category !== 'nan'
    : ['zero', 'poison'].includes(value.kind);
}

const isNotZero = ({ y }: Bindings, cx: Context): boolean => isKnownNonZero(y, cx);

export const CONDITION_RULES: readonly Rule[] = [
  ...identities(`
    x & (x && y) = x && y
    x | (x || y) = x || y
    ((x - y) != 0) | (x >=u y) = true
    ((x - y) != 0) | (x <=u y) = true
    ((x - y) == 0) & (x <u y) = false
    ((x - y) == 0) & (x >u y) = false
    ((x - y) != 0) & (x <u y) = x <u y
    ((x - y) != 0) & (x >u y) = x >u y
    ((x - y) != 0) | (x <u y) = (x - y) != 0
    ((x - y) != 0) | (x >u y) = (x - y) != 0
    ((x - y) == 0) & (x <=u y) = (x - y) == 0
    ((x - y) == 0) & (x >=u y) = (x - y) == 0
    ((x - y) == 0) | (x <=u y) = x <=u y
    ((x - y) == 0) | (x >=u y) = x >=u y`),
  identity('((x - y) >=u x) & ((x - y) != 0) = (x - y) >=u x', 'y is not 0', isNotZero),
  identity('((x - y) <u x) | ((x - y) == 0) = (x - y) <u x', 'y is not 0', isNotZero),
  identity('(y >u x) & (x == 0) = x == 0', 'y is not 0', isNotZero),
  identity('(y >u x) | (x == 0) = y >u x', 'y is not 0', isNotZero),
  identity('(y <=u x) & (x != 0) = y <=u x', 'y is not 0', isNotZero),
  identity('(y <=u x) | (x != 0) = x != 0', 'y is not 0', isNotZero),
  rule('and or', 'one condition settles the other', byImplication),
  rule('and or', 'the two ranges leave no value between them', byOffsetRanges),
  rule('and or', 'one condition settles the other when its sides are equal', byEquality),
  rule('and or', 'the conditions that were extended settle it', throughCasts),
  rule('and or', 'the other comparison already tests for NaN', byNanTest),
];
