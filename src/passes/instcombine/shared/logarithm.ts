/**
 * The binary logarithm of a power of two can often be read off the way it was computed.
 *
 *   log2(c ? (4 << n) : 8) = c ? (2 + n) : 3
 */
import { MAX_DEPTH } from '../../../core/analysis/values/query';
import type { Builder } from '../../../core/ir/builder';
import { constantAggregate, integerOfType, isUndefOrPoison } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { operatorOf } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { bitLength, isPowerOfTwo } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';

type Logarithm = (builder: Builder) => Value;

/** Nothing unless `value` is plainly a power of two. `isNonZero` may be assumed of a divisor. */
export function freeLogarithm(value: Value, isNonZero: boolean, depth = 0): Logarithm | undefined {
  if (value.kind !== 'instruction') return constantLogarithm(value);
  if (depth >= MAX_DEPTH) return undefined;
  const [x, y, z] = value.operands;
  /** In `text`, `a` and `b` are the logarithms of `parts`. */
  const from = (
    text: string,
    parts: readonly Value[],
    areNonZero = isNonZero,
  ): Logarithm | undefined => {
    const logarithms = parts.map((part) => freeLogarithm(part, areNonZero, depth + 1));
    if (!logarithms.every((logarithm) => logarithm !== undefined)) return undefined;
    return (builder) => {
      const [a, b] = logarithms.map((logarithm) => logarithm(builder));
      if (value.opcode === 'select') return builder.add(copyInstruction(value, [x, a, b]));
      return buildFormula(builder, text, { a, b, y }, { type: value.type });
    };
  };
  const keepsItsBit = (flags: number): boolean => isNonZero || (value.flags & flags) !== 0;
  const operator = operatorOf(value);
  switch (operator) {
    case 'zext':
      return from('zext(a)', [x]);
    case 'trunc':
      if (!keepsItsBit(Flag.nuw)) return undefined;
      return from(value.has(Flag.nuw) ? 'trunc[nuw](a)' : 'trunc(a)', [x]);
    case 'shl':
      return keepsItsBit(NO_WRAP) ? from('a + y', [x]) : undefined;
    case 'lshr':
      return keepsItsBit(Flag.exact) ? from('a - y', [x]) : undefined;
    case 'and':
      return isNonZero ? (from('a', [x]) ?? from('a', [y])) : undefined;
    case 'select':
      return from('c ? a : b', [y, z]);
    case 'umin':
    case 'umax':
      // The operand that loses may be zero.
      return value.hasOneUse ? from(`${operator}(a, b)`, [x, y], false) : undefined;
    default:
      return undefined;
  }
}

/** A lane of poison or undef may be taken for 1. */
function constantLogarithm(constant: Value): Logarithm | undefined {
  const lanes = constant.kind === 'aggregate' ? constant.operands : [constant];
  const powers = lanes.map((lane) => (isUndefOrPoison(lane) ? 1n : (uniformInteger(lane) ?? 0n)));
  if (!powers.every(isPowerOfTwo)) return undefined;
  const logarithms = lanes.map(({ type }, at) => integerOfType(type, bitLength(powers[at]) - 1));
  return () =>
    constant.kind === 'aggregate' ? constantAggregate(constant.type, logarithms) : logarithms[0];
}
