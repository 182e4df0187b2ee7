/** Where a null pointer would be undefined behaviour or poison, a choice of null can be ignored. */
import { isNullPointerValid } from '../../../core/analysis/pointers';
import { isNullValue } from '../../../core/ir/constants';
import { setUse } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import { is, NONE, type Instruction } from '../../../core/ir/instruction';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import type { Combiner } from '../combiner';

const MAX_STEPS = 3;

/** The use to change, and what it may take instead. */
function findNullChoice(use: Use, isAccessed: boolean, steps: number): [Use, Value] | undefined {
  const { value } = use;
  if (is(value, 'select')) {
    if (isNullValue(value.trueValue)) return [use, value.falseValue];
    if (isNullValue(value.falseValue)) return [use, value.trueValue];
  }
  if (steps === MAX_STEPS || !value.hasOneUse) return undefined;
  // Nothing can be reached from null, and an inbounds step from it is null or poison.
  if (is(value, 'getelementptr') && (isAccessed || value.has(Flag.inbounds))) {
    return findNullChoice(value.operandUses[0], isAccessed, steps + 1);
  }
  for (const entry of is(value, 'phi') ? value.operandUses : NONE) {
    const found = findNullChoice(entry, isAccessed, MAX_STEPS);
    if (found) return found;
  }
  return undefined;
}

/** For an operand that must not be null. `isAccessed` says that it must point to memory, too. */
export function ignoreNullChoice(
  user: Instruction,
  index: number,
  isAccessed: boolean,
  cx: Combiner,
): boolean {
  const found = findNullChoice(user.operandUses[index], isAccessed, 0);
  if (!found) return false;
  const [use, value] = found;
  return cx.change(user, why`${user} cannot take null, so ${use.value} must choose ${value}`, () =>
    setUse(use, value),
  );
}

/** Whether no object can lie there: it is null, or a step from null. */
export function pointsFromNull(pointer: Value, fn: IRFunction): boolean {
  const base = is(pointer, 'getelementptr') ? pointer.pointer : pointer;
  return isNullValue(base) && !isNullPointerValid(pointer.type, fn);
}
