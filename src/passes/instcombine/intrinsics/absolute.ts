/** `abs`. Its second operand says whether the least value, which has no opposite, gives poison. */
import { guardOf } from '../../../core/analysis/values/assumptions';
import { impliedComparison } from '../../../core/analysis/values/implied';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { nullValue, TRUE } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import type { Combiner } from '../combiner';

const SIGN_DOES_NOT_MATTER = rules(`
  abs(0 -[nsw] x) = abs[in place](x, true)
  abs(-x, B) = abs[in place](x, B)
  abs(c ? -x : x, B) = abs[in place](x, B)
  abs(c ? x : -x, B) = abs[in place](x, B)
  abs({x * abs(y)}, B) = abs[in place](x *[nsw? if B == true] y, B)`);

/** Whether `x` is at most zero, or at least zero; nothing if neither is known. */
function isNotPositive(x: Value, at: Instruction, cx: Combiner): boolean | undefined {
  const bits = knownBits(x, cx.query);
  if (bits.isNegative || bits.isNonNegative) return bits.isNegative;
  const guard = guardOf(at);
  if (!guard) return undefined;
  const difference = match(x, 'x -[nsw] y');
  const pairs = [[x, nullValue(x.type)], ...(difference ? [[difference.x, difference.y]] : [])];
  for (const [left, right] of pairs) {
    for (const predicate of ['slt', 'sle'] as const) {
      const answer = impliedComparison(guard.condition, guard.holds, { predicate, left, right });
      if (answer !== undefined) return answer;
    }
  }
  return undefined;
}

const KNOWN_SIGN = combine(['abs'], (inst, cx) => {
  const [x, isLeastPoison] = inst.operands;
  const negates = isNotPositive(x, inst, cx);
  if (negates === undefined) return false;
  return cx.replace(
    inst,
    why`${x} is not ${negates ? 'positive' : 'negative'} at ${inst}`,
    (builder) => (negates ? builder.negate(x, '', isLeastPoison === TRUE ? Flag.nsw : 0) : x),
  );
});

const NARROWING = rules(`
  abs({sext(x)}) = zext(abs(x, false))
  abs(x %s 2) = x & 1`);

export const ABSOLUTE_VALUE: Combines = [SIGN_DOES_NOT_MATTER, KNOWN_SIGN, NARROWING];
