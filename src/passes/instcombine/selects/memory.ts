/** Selects that repeat a choice which an access to memory has made. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { simplifyBinary } from '../../../core/analysis/simplify';
import { isNullValue, isUndefOrPoison } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';

function exchangeOf(value: Value, field: number): Value | undefined {
  if (!is(value, 'extractvalue') || value.details.positions[0] !== field) return undefined;
  return is(value.operand(0), 'cmpxchg') ? value.operand(0) : undefined;
}

/** Where a `cmpxchg` succeeds, what it found is what it expected. */
export const AFTER_EXCHANGE = combine(['select'], (inst, cx) => {
  const { condition, trueValue, falseValue, type } = inst;
  const exchange = exchangeOf(condition, 1);
  if (!is(exchange, 'cmpxchg') || type.kind !== 'integer') return false;
  const arms = [trueValue, falseValue];
  if (!arms.includes(exchange.operand(1)) || !arms.some((arm) => exchangeOf(arm, 0) === exchange))
    return false;
  return cx.replace(
    inst,
    why`${trueValue} equals ${falseValue} wherever ${exchange} succeeds`,
    () => falseValue,
  );
});

const [MASK, PASSED_THROUGH] = [1, 2];

/** A masked load has an operand for the lanes that it leaves out, which can take the other arm. */
export const AFTER_MASKED_LOAD = combine(['select'], (inst, cx) =>
  [1, 2].some((index) => {
    const [load, other] = [inst.operand(index), inst.operand(3 - index)];
    const operator = is(load, 'call') && operatorOf(load);
    if (!is(load, 'call') || (operator !== 'masked.load' && operator !== 'masked.gather'))
      return false;
    const [mask, passed] = [load.operand(MASK), load.operand(PASSED_THROUGH)];
    if (mask.type !== inst.condition.type) return false;
    const isZeroed = isNullValue(other) && (isNullValue(passed) || isUndefOrPoison(passed));
    const overlap =
      index === 2 && isZeroed && simplifyBinary('and', inst.condition, mask, cx.query);
    const isSameChoice = index === 1 && mask === inst.condition;
    const isPrivate = isSameChoice && operator === 'masked.load' && load.hasOneUse;
    const fits = isZeroed
      ? isSameChoice || (overlap && isNullValue(overlap))
      : isPrivate && dominatorTree(cx.fn).isAvailableAt(other, load);
    if (!fits) return false;
    return cx.replace(
      inst,
      why`${load} can give ${other} by itself in the lanes that it does not load`,
      () => {
        setOperand(load, PASSED_THROUGH, other);
        return load;
      },
    );
  }),
);
