/** A three-way comparison gives one of three constants, so a test of it is a test of its operands. */
import { about, comparisonOf } from '../../../core/analysis/values/comparison';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { I1, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { signedMax, wrap, type IntegerPredicate } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import { acceptedRange } from './questions';

interface ThreeWay {
  readonly letter: 'u' | 's';
  readonly x: Value;
  readonly y: Value;
  /** For less, equal and greater. */
  readonly results: readonly bigint[];
}

/** `scmp(x, y)`, `ucmp(x, y)`, or `x == y ? A : (x <s y ? B : C)`. */
function asThreeWay(value: Value): ThreeWay | undefined {
  if (is(value, 'call')) {
    const name = operatorOf(value);
    if (name !== 'scmp' && name !== 'ucmp') return undefined;
    const [x, y] = value.args;
    return { letter: name === 'scmp' ? 's' : 'u', x, y, results: [-1n, 0n, 1n] };
  }
  const test = is(value, 'select') && comparisonOf(value.condition);
  if (!test || !isEqualityPredicate(test.predicate)) return undefined;
  const [equal, inner] = (test.predicate === 'eq' ? [1, 2] : [2, 1]).map((at) => value.operand(at));
  const order = is(inner, 'select') && about(test.left, comparisonOf(inner.condition));
  if (!order || (order.predicate !== 'slt' && order.predicate !== 'sgt')) return undefined;
  const isLess = order.predicate === 'slt';
  // `x > 4` stands for `x >= 5`.
  const [bound, near] = [integerValue(test.right), integerValue(order.right)];
  const width = scalarWidth(test.left.type);
  const isNext =
    !isLess && near !== undefined && near !== signedMax(width) && wrap(near + 1n, width) === bound;
  if (order.right !== test.right && !isNext) return undefined;
  const [less, greater] = (isLess ? [1, 2] : [2, 1]).map((at) => inner.operand(at));
  const results = [less, equal, greater].map(integerValue);
  if (!results.every((result) => result !== undefined)) return undefined;
  return { letter: 's', x: test.left, y: test.right, results };
}

/** By the outcomes that they accept: 1 for less, 2 for equal and 4 for greater. */
const ORDERS = ['', 'lt', 'eq', 'le', 'gt', 'ne', 'ge'];

export const THREE_WAY = needing(
  ['call', 'select'],
  combine(['icmp'], (inst, cx) => {
    const found = inst.hasOneUse || is(inst.left, 'call') ? asThreeWay(inst.left) : undefined;
    const accepted = found && acceptedRange(inst);
    if (!accepted) return false;
    const { letter, x, y, results } = found;
    if (withScalarType(x.type, I1) !== inst.type) return false;
    const outcomes = results.reduce(
      (all, result, at) => all | (Number(accepted.has(result)) << at),
      0,
    );
    const order = ORDERS.at(outcomes);
    const reason = why`${inst.left} only tells how ${x} compares with ${y}, which ${inst} can ask itself`;
    return cx.replace(inst, reason, (builder) => {
      if (!order) return integerOfType(inst.type, outcomes !== 0);
      const predicate = order === 'eq' || order === 'ne' ? order : letter + order;
      return builder.compare(predicate as IntegerPredicate, x, y);
    });
  }),
);
