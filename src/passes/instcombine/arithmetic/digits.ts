/**
 * A number that was taken apart by a quotient and a remainder, and is put together again. Shifts
 * and masks count, as they divide by powers of two.
 *
 *   (x % 10) + (((x / 10) % 6) * 10) = x % 60
 */
import { isNeverUndef } from '../../../core/analysis/poison';
import { isBinary, type BinaryInstruction } from '../../../core/ir/instruction';
import { integerValue } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import {
  fitsSigned,
  fitsUnsigned,
  isPowerOfTwo,
  toSigned,
  wrap,
} from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';

interface ByConstant {
  readonly operator: '*' | '/u' | '/s' | '%u' | '%s';
  readonly x: Value;
  readonly by: bigint;
}

function byConstant(value: Value): ByConstant | undefined {
  const constant = isBinary(value) ? integerValue(value.right) : undefined;
  if (constant === undefined || !isBinary(value)) return undefined;
  const [x, width] = [value.left, scalarWidth(value.type)];
  const as = (operator: ByConstant['operator'], by = constant): ByConstant => ({ operator, x, by });
  switch (value.opcode) {
    case 'mul':
      return as('*');
    case 'udiv':
      return as('/u');
    case 'sdiv':
      return as('/s');
    case 'urem':
      return as('%u');
    case 'srem':
      return as('%s');
    case 'shl':
    case 'lshr':
      return constant < width ? as(value.opcode === 'shl' ? '*' : '/u', 1n << constant) : undefined;
    case 'and':
      return isPowerOfTwo(wrap(constant + 1n, width)) ? as('%u', constant + 1n) : undefined;
    default:
      return undefined;
  }
}

/** Whether the two come from one division. */
function belongTogether(quotient: ByConstant | undefined, remainder: ByConstant): boolean {
  if (quotient?.x !== remainder.x || quotient.by !== remainder.by) return false;
  return (
    quotient.operator === remainder.operator.replace('%', '/') &&
    quotient.operator !== remainder.operator
  );
}

export const JOIN_DIGITS = combine(['add', 'or'], (sum, cx) => {
  const { left, right } = sum;
  if (!isBinary(left) || !isBinary(right) || (sum.opcode === 'or' && !sum.has(Flag.disjoint)))
    return false;
  return (
    joinRemainders(sum, left, right, cx) ||
    joinRemainders(sum, right, left, cx) ||
    dropRemainder(sum, left, right, cx) ||
    dropRemainder(sum, right, left, cx)
  );
});

/** `(x % C) + (((x / C) % D) * C) = x % (C * D)` */
function joinRemainders(
  sum: BinaryInstruction,
  lowDigit: Value,
  rest: Value,
  cx: Combiner,
): boolean {
  const [low, scaled] = [byConstant(lowDigit), byConstant(rest)];
  if (!low || scaled?.operator !== '*' || scaled.by !== low.by) return false;
  const high = byConstant(scaled.x);
  if (high?.operator !== low.operator || !belongTogether(byConstant(high.x), low)) return false;
  const width = scalarWidth(sum.type);
  const isSigned = low.operator === '%s';
  const C = isSigned ? toSigned(low.by, width) * toSigned(high.by, width) : low.by * high.by;
  if (!(isSigned ? fitsSigned : fitsUnsigned)(C, width)) return false;
  return cx.replace(
    sum,
    why`${sum} joins two digits of ${low.x}, which are its remainder by ${C}`,
    (builder) => buildFormula(builder, `x ${low.operator} C`, { x: low.x, C }),
  );
}

function weighted(term: Value): [value: Value, weight: bigint] {
  const product = term.hasOneUse ? byConstant(term) : undefined;
  return product?.operator === '*' ? [product.x, product.by] : [term, 1n];
}

/** `((x / C) * D) + ((x % C) * E) = ((x / C) * (D - E * C)) + (x * E)` */
function dropRemainder(sum: BinaryInstruction, first: Value, second: Value, cx: Combiner): boolean {
  const [[q, D], [rest, E]] = [weighted(first), weighted(second)];
  const remainder = byConstant(rest);
  if (!remainder || !belongTogether(byConstant(q), remainder)) return false;
  const { x, by, operator } = remainder;
  // A shift and a mask are cheaper than the product that would replace them.
  if (D === 1n && operator === '%u' && isPowerOfTwo(by) && by !== 2n) return false;
  const C = wrap(D - E * by, scalarWidth(sum.type));
  if ((C !== 0n && !rest.hasOneUse) || !isNeverUndef(x)) return false;
  const reason = why`${sum} needs no remainder, as ${rest} is ${x} less ${by} times ${q}`;
  return cx.replace(sum, reason, (builder) =>
    buildFormula(builder, C === 0n ? 'x * E' : '(q * C) + t where t = x * E', { x, q, C, E }),
  );
}
