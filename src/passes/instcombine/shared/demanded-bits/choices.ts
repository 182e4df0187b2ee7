/** `select`, and the minima and maxima that give one of their operands. */
import { selectBits } from '../../../../core/analysis/values/known-bits';
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { scalarWidth } from '../../../../core/ir/types';
import { isConstant } from '../../../../core/ir/values';
import { allOnes } from '../../../../core/numeric/integer';
import { why } from '../../../reason';
import type { Demand, Visitors } from './demand';

export const CHOICE_VISITORS: Visitors = {
  select(demand) {
    const { inst, mask } = demand;
    const ifFalse = demand.operand(2, mask);
    const ifTrue = demand.operand(1, mask);
    for (const index of [1, 2]) chooseConstant(demand, index);
    return selectBits(inst, ifTrue, ifFalse);
  },
  umax: (demand) => skipBound(demand, 0n),
  umin: (demand) => skipBound(demand, allOnes(demand.width)),
};

/** An arm that equals the constant of the condition may make a minimum or a maximum. */
function chooseConstant(demand: Demand, index: number): void {
  const { inst, mask } = demand;
  const [condition, arm] = [inst.operand(0), inst.operand(index)];
  const own = integerValue(arm);
  if (own === undefined) return;
  const isAlike =
    is(condition, 'icmp') &&
    !isConstant(condition.left) &&
    scalarWidth(condition.left.type) === demand.width;
  const bound = isAlike ? integerValue(condition.right) : undefined;
  if (bound === undefined || ((bound ^ own) & mask) !== 0n)
    return demand.shrinkConstant(index, mask);
  if (bound === own) return;
  const constant = integerOfType(arm.type, bound);
  demand.replaceOperand(index, constant, why`${constant}, as in its condition, will do for ${arm}`);
}

/** A bound that differs from the `neutral` one only below the demanded bits changes none of them. */
function skipBound(demand: Demand, neutral: bigint): undefined {
  const { inst, mask } = demand;
  const bound = integerValue(inst.operand(1));
  if (bound !== undefined && (bound ^ neutral) < (mask & -mask)) demand.become(inst.operand(0));
}
