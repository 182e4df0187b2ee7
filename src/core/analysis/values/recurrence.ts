/** Recognizes a loop's variable: a phi that one operation updates on each round. */
import { isBinary, type BinaryInstruction, type Phi } from '../../ir/instruction';
import type { Value } from '../../ir/values';

/** `%phi = phi [start], [%update]` with `%update = op %phi, step`. The step may vary. */
export interface Recurrence {
  readonly start: Value;
  readonly step: Value;
  readonly update: BinaryInstruction;
}

export function recurrenceOf(phi: Phi): Recurrence | undefined {
  if (phi.operandCount !== 2) return undefined;
  for (const index of [0, 1]) {
    const [update, start] = [phi.operand(index), phi.operand(1 - index)];
    if (!isBinary(update)) continue;
    if (update.left === phi) return { start, update, step: update.right };
    if (update.right === phi && update.info.commutative) {
      return { start, update, step: update.left };
    }
  }
  return undefined;
}
