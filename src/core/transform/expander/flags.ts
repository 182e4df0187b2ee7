/** The flags of an instruction, as scalar evolution can prove them. */
import type { ScalarEvolution } from '../../analysis/scalar-evolution';
import type { Claim } from '../../analysis/scalar-evolution/claims';
import { NO_WRAP_FLAG } from '../../analysis/scalar-evolution/expressions';
import { cannotOverflow } from '../../analysis/scalar-evolution/wrap-flags';
import { setFlags } from '../../ir/edit';
import { Flag } from '../../ir/flags';
import { is, type Instruction } from '../../ir/instruction';
import { dropPoisonAnnotations } from '../drop-annotations';

/** The `nuw` and `nsw` that it lacks, and may have. */
export function provableFlags(se: ScalarEvolution, inst: Instruction): number {
  if (!(is(inst, 'add') || is(inst, 'sub') || is(inst, 'mul')) || !se.has(inst)) return 0;
  const operands = inst.operands.map((operand) => se.of(operand));
  const holds = (claim: Claim): boolean => se.isKnownIn(claim, inst.block);
  return (['unsigned', 'signed'] as const)
    .filter(
      (sign) =>
        !inst.has(NO_WRAP_FLAG[sign]) && cannotOverflow(se, inst.opcode, sign, operands, holds),
    )
    .reduce((flags, sign) => flags | NO_WRAP_FLAG[sign], 0);
}

/** For an instruction that gains a user, who must not see poison: it keeps only what is proved. */
export function weaken(se: ScalarEvolution, inst: Instruction): void {
  const wasNonNegative = inst.has(Flag.nneg);
  dropPoisonAnnotations(inst);
  let flags = provableFlags(se, inst);
  if (wasNonNegative && is(inst, 'zext')) {
    const left = se.of(inst.value);
    const claim: Claim = { predicate: 'sge', left, right: se.constant(0n, left.width) };
    if (!se.isEvident(claim) && se.isKnownIn(claim, inst.block)) flags |= Flag.nneg;
  }
  if (flags !== 0) setFlags(inst, inst.flags | flags);
}
