/** Recognizes a loop's variable: a phi that one operation updates on each round. */
import { Flag } from '../../ir/flags';
import { isBinary, type BinaryInstruction, type Instruction, type Phi } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { allOnes } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';

/** `%phi = phi [start], [%update]` with `%update = op %phi, step`. The step may vary. */
export interface Recurrence {
  readonly start: Value;
  readonly step: Value;
  readonly update: BinaryInstruction;
  /** The ends of the blocks that the start and the update come from. */
  readonly entry: Instruction | undefined;
  readonly latch: Instruction | undefined;
}

export function recurrenceOf(phi: Phi): Recurrence | undefined {
  if (phi.operandCount !== 2) return undefined;
  for (const index of [0, 1]) {
    const [update, start] = [phi.operand(index), phi.operand(1 - index)];
    if (!isBinary(update)) continue;
    if (update.left !== phi && (update.right !== phi || !update.info.commutative)) continue;
    const [latch, entry] = [index, 1 - index].map((at) => phi.incomingBlocks[at].last);
    return { start, update, step: update.left === phi ? update.right : update.left, entry, latch };
  }
  return undefined;
}

/** What holds of a loop's variable at the start and is kept by each step. */
export function recurrenceBits(
  phi: Phi,
  width: number,
  bitsAt: (value: Value, at: Instruction | undefined) => KnownBits,
): KnownBits {
  const unknown = KnownBits.unknown(width);
  const recurrence = recurrenceOf(phi);
  if (!recurrence) return unknown;
  const { update } = recurrence;
  // What is assumed at the place of the query may not have held on earlier rounds.
  const start = bitsAt(recurrence.start, recurrence.entry);
  if (start.isUnknown) return unknown;
  switch (update.opcode) {
    case 'shl':
      return unknown.withZeros(allOnes(start.trailingZeros));
    case 'lshr':
    case 'udiv':
    case 'urem':
      return unknown.withLeadingZeros(start.leadingZeros);
    case 'ashr':
      return start.rearranged((bits) => bits & ~allOnes(width - start.signBits));
    case 'add':
    case 'sub':
    case 'mul':
    case 'and':
    case 'or': {
      const step = bitsAt(recurrence.step, recurrence.latch);
      const bits = unknown.withZeros(allOnes(Math.min(start.trailingZeros, step.trailingZeros)));
      if (!update.has(Flag.nsw)) return bits;
      const [rises, falls] =
        update.opcode === 'sub'
          ? [step.isNegative, step.isNonNegative]
          : [step.isNonNegative, update.opcode === 'add' && step.isNegative];
      if (start.isNonNegative && rises) return bits.withSign(false);
      return start.isNegative && falls ? bits.withSign(true) : bits;
    }
    default:
      return unknown;
  }
}
