/** Numbers that are made from one or two booleans have so few values that logic can compare them. */
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { is, isBinary } from '../../../core/ir/instruction';
import { I1, scalarType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes, computeInteger, type IntegerOperation } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules } from '../combine';
import { acceptedRange } from './questions';

export const EXTENDED_BOOLEANS = rules(`
  x <u {zext(a)} = (x == 0) & a    if a is a boolean
  x <=u {sext(a)} = (x == 0) | a   if a is a boolean

  // An extended test of x is 0 or T, so x can equal it only if x is one of those two.
  for ($P $join $never) in (== | false) (!= & true):
    for ($ext $T) in (zext 1) (sext -1):
      x $P $ext(x == 0) = $never
      x $P $ext(x != $T) = $never
      x $P $ext(x == C) = x $P 0     if C != 0 and C != $T
      x $P $ext(x != C) = x $P $T    if C != 0 and C != $T
    x $P {sext({x != 0})} = (x $P 0) $join (x $P -1)
    x $P {sext({x == -1})} = (x $P 0) $join (x $P -1)
  for ($P $Q) in (== <=u) (!= >u):
    x $P zext(x != 0) = x $Q 1
    x $P zext(x == 1) = x $Q 1`);

/** A condition, and the numbers that a value is when that is false and true. */
interface TwoValued {
  readonly condition: Value;
  readonly values: readonly bigint[];
}

function asTwoValued(value: Value): TwoValued | undefined {
  if (is(value, 'select')) {
    const values = [integerValue(value.falseValue), integerValue(value.trueValue)];
    return values.every((x) => x !== undefined)
      ? { condition: value.condition, values }
      : undefined;
  }
  if ((!is(value, 'zext') && !is(value, 'sext')) || scalarType(value.value.type) !== I1)
    return undefined;
  const ifTrue = value.opcode === 'zext' ? 1n : allOnes(scalarWidth(value.type));
  return { condition: value.value, values: [0n, ifTrue] };
}

/** By truth table: bit `2a + b` of the position is the formula's value for those `a` and `b`. */
const FUNCTIONS = [
  ...['false', '~(a | b)', '~a & b', '~a', 'a & ~b', '~b', 'a ^ b', '~(a & b)'],
  ...['a & b', '~(a ^ b)', 'b', '~a | b', 'a', 'a | ~b', 'a | b', 'true'],
];

/** `(zext(a) + sext(b)) == 0` is worked out for all four cases, which gives `~(a ^ b)`. */
export const BY_TRUTH_TABLE = needing(
  ['add', 'sub', 'mul', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr', 'udiv', 'sdiv', 'urem', 'srem'],
  combine(['icmp'], (inst, cx) => {
    const { left } = inst;
    if (!isBinary(left)) return false;
    const first = asTwoValued(left.left);
    const second = first && asTwoValued(left.right);
    const accepted = second && acceptedRange(inst);
    if (!accepted || [first, second].some(({ condition }) => condition.type !== inst.type))
      return false;
    const selects = left.operands.filter((operand) => is(operand, 'select')).length;
    if (selects !== 2 && (selects !== 0 || left.opcode !== 'add')) return false;
    const results = first.values.flatMap((x) =>
      second.values.map((y) =>
        computeInteger(left.opcode as IntegerOperation, x, y, accepted.width),
      ),
    );
    if (!results.every((result) => result !== undefined)) return false;
    const table = results.reduce((bits, x, at) => bits | (Number(accepted.has(x)) << at), 0);
    const formula = FUNCTIONS[table];
    const isLonger = /~.*[&|^]|[&|^].*~/.test(formula);
    if (isLonger && !left.hasOneUse) return false;
    const parts = { a: first.condition, b: second.condition };
    const make = (builder: Builder): Value =>
      table % 15 === 0
        ? integerOfType(inst.type, table === 15)
        : buildFormula(builder, formula, parts);
    const reason = why`For the four cases of a = ${parts.a} and b = ${parts.b}, ${inst} is ${formula}`;
    return cx.replace(inst, reason, make);
  }),
);
