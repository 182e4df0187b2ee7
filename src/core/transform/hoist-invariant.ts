/** Moving a computation that does not change out of its loop. */
import type { Loop } from '../analysis/loops';
import { isSafeToSpeculate } from '../analysis/speculation';
import { move } from '../ir/edit';
import { mayReadMemory } from '../ir/effects';
import type { Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import { dropUBImplyingAnnotations } from './drop-annotations';

/** What has to move for the value to be invariant, operands first. Nothing, if some of it cannot. */
export function neededForInvariance(root: Value, loop: Loop): Instruction[] | undefined {
  const order = new Set<Instruction>();
  const entered = new Set<Value>();
  const stack = [root];
  for (let value = stack.at(-1); value; value = stack.at(-1)) {
    if (value.kind !== 'instruction' || loop.isInvariant(value)) stack.pop();
    else if (entered.has(value)) {
      order.add(value);
      stack.pop();
    } else {
      if (value.opcode === 'phi' || mayReadMemory(value) || !isSafeToSpeculate(value))
        return undefined;
      entered.add(value);
      stack.push(...value.operands.toReversed());
    }
  }
  return [...order];
}

export function hoistAbove(instructions: readonly Instruction[], place: Instruction): void {
  for (const inst of instructions) {
    move(inst, place);
    dropUBImplyingAnnotations(inst);
  }
}

/** Moves the value into the preheader, if it can go there. */
export function hoistIfInvariant(value: Value, loop: Loop): void {
  const { preheader } = loop;
  if (preheader) hoistAbove(neededForInvariance(value, loop) ?? [], preheader.terminator);
}
