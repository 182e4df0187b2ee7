/** The instructions that take a counter from one iteration to the next. */
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { move } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { weaken } from '../../../core/transform/expander/flags';

/** From `last` back through first operands to where `isStart`, if all that they add is there at `place`. */
export function incrementChain(
  se: ScalarEvolution,
  last: Value,
  place: Instruction,
  isStart: (value: Value) => boolean,
): Instruction[] | undefined {
  const chain: Instruction[] = [];
  for (let value = last; !isStart(value); value = value.operand(0)) {
    if (!(is(value, 'add') || is(value, 'sub') || is(value, 'getelementptr')) || value === place)
      return undefined;
    if (!value.operands.slice(1).every((step) => se.dominators.isAvailableAt(step, place)))
      return undefined;
    chain.push(value);
  }
  return chain;
}

/** Moves the increment up, if it has to, so that it can stand in for `place`. With `weakens` it keeps only proved flags. */
export function raiseIncrement(
  se: ScalarEvolution,
  increment: Instruction,
  place: Instruction,
  weakens: boolean,
): boolean {
  const isThere = (value: Value): boolean => se.dominators.isAvailableAt(value, place);
  const mayMove =
    !is(place, 'phi') &&
    se.dominators.dominates(place.block, increment.block) &&
    se.forest.loopOf(place.block) === se.forest.loopOf(increment.block);
  const chain = isThere(increment)
    ? []
    : mayMove
      ? incrementChain(se, increment, place, isThere)
      : undefined;
  if (!chain) return false;
  for (const inst of chain.toReversed()) move(inst, place);
  if (weakens) for (const inst of new Set([...chain.toReversed(), increment])) weaken(se, inst);
  return true;
}
