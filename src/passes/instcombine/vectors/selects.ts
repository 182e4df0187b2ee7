/** Selects of vectors. */
import { isAllOnes, membersOf } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { is, isCompare } from '../../../core/ir/instruction';
import { isConstant } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { selectLike } from '../shared/into-select';
import { splat } from './build';
import { isBlend, laneCount, POISON_LANE } from './masks';

const CONSTANT_CONDITION = combine(['select'], (select, cx) => {
  const { condition, trueValue, falseValue } = select;
  const lanes =
    laneCount(condition) > 0 && isConstant(condition) ? membersOf(condition) : undefined;
  if (!lanes?.every(({ kind }) => kind === 'int')) return false;
  return cx.replace(
    select,
    why`The condition of ${select} is a constant, so it is a shuffle`,
    (b) =>
      b.shuffle(
        trueValue,
        falseValue,
        lanes.map((own, lane) => (isAllOnes(own) ? lane : lane + lanes.length)),
      ),
  );
});

const CONDITION_FROM_LANE = combine(['select'], (select, cx) => {
  const { condition, type } = select;
  if (
    type.kind !== 'vector' ||
    !is(condition, 'extractelement') ||
    !condition.hasOneUse ||
    !isConstant(condition.operand(1))
  )
    return false;
  return cx.change(
    select,
    why`${condition} comes from a vector, so ${select} takes a splat of it`,
    (b) => setOperand(select, 0, splat(b, condition, type)),
  );
});

export const SELECT_TO_SHUFFLE: Combines = [CONSTANT_CONDITION, CONDITION_FROM_LANE];

/** In the lanes where the blend takes the other arm, there is nothing to choose. */
const OF_BLEND = combine(['select'], (select, cx) =>
  [1, 2].some((arm) => {
    const [blend, other] = [select.operand(arm), select.operand(3 - arm)];
    if (!is(blend, 'shufflevector') || !blend.hasOneUse || !isBlend(blend)) return false;
    const [side, mask] = [blend.operands.indexOf(other), blend.details.positions];
    if (side < 0 || mask.includes(POISON_LANE)) return false;
    return cx.replace(
      select,
      why`${select} has a choice only where ${blend} does not take ${other}`,
      (b) => {
        const [, ifTrue, ifFalse] = select.operands.with(arm, blend.operand(1 - side));
        const [left, right] = blend.operands.with(1 - side, selectLike(b, select, ifTrue, ifFalse));
        return b.shuffle(left, right, mask);
      },
    );
  }),
);

/** A minimum or maximum is easier to see if it chooses between the very values that it compares. */
const OF_COMPARED_BITS = combine(['select'], (select, cx) => {
  const { condition, trueValue, falseValue } = select;
  if (!isCompare(condition) || !is(trueValue, 'bitcast') || !is(falseValue, 'bitcast'))
    return false;
  const [ifTrue, ifFalse] = [trueValue, falseValue].map((arm) =>
    condition.operands.find((side) => is(side, 'bitcast') && side.value === arm.value),
  );
  if (
    !ifTrue ||
    !ifFalse ||
    ifTrue === ifFalse ||
    condition.operands.some((side) => side === trueValue || side === falseValue)
  )
    return false;
  return cx.replace(
    select,
    why`${select} chooses between the bits that ${condition} compares`,
    (b) => b.cast('bitcast', selectLike(b, select, ifTrue, ifFalse), select.type),
  );
});

export const VECTOR_SELECTS: Combines = [OF_BLEND, OF_COMPARED_BITS];
