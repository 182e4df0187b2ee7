/** Comparisons that turn on which object a pointer belongs to. */
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { findCaptures } from '../../../core/analysis/captures';
import { isNullPointerValid } from '../../../core/analysis/pointers';
import { integerOfType, isNullValue } from '../../../core/ir/constants';
import { replaceAllUses, setOperand } from '../../../core/ir/edit';
import { is, type InstructionOf } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { IntegerCompare } from './questions';

/** The equalities of a stack slot with something else, if nothing else can tell its address. */
function guessesAt(slot: InstructionOf<'alloca'>): IntegerCompare[] | undefined {
  const captures = findCaptures(slot);
  if (!captures) return undefined;
  const counts = new Map<IntegerCompare, number>();
  for (const { inst } of captures) {
    if (!is(inst, 'icmp') || !isEqualityPredicate(inst.details.predicate)) return undefined;
    counts.set(inst, (counts.get(inst) ?? 0) + 1);
  }
  const isInSlot = (side: Value): boolean => underlyingObject(side) === slot;
  const compares = [...counts.keys()];
  if (compares.some((inst) => inst.operands.filter(isInSlot).length !== counts.get(inst)))
    return undefined;
  return compares.filter((inst) => counts.get(inst) === 1);
}

/** Nothing says where a stack slot lies, so it may as well lie where no guess is right. All go at once. */
export const UNGUESSABLE_SLOT = combine(['icmp'], (inst, cx) => {
  if (inst.left.type.kind !== 'pointer' || !isEqualityPredicate(inst.details.predicate))
    return false;
  for (const slot of inst.operands.map((side) => underlyingObject(side))) {
    const guesses = is(slot, 'alloca') && guessesAt(slot);
    if (!guesses || guesses.length === 0) continue;
    return cx.rewrite(
      why`The address of ${slot} never gets out, so no other pointer equals it`,
      () => {
        for (const guess of guesses) {
          cx.worklist.pushUsers(guess);
          replaceAllUses(guess, integerOfType(guess.type, guess.details.predicate === 'ne'));
          eraseKeepingDebugInfo(guess);
        }
      },
    );
  }
  return false;
});

export const LAUNDERED_NULL = needing(
  ['call'],
  combine(['icmp'], (inst, cx) => {
    const { left, right } = inst;
    if (!is(left, 'call') || !operatorOf(left).endsWith('.invariant.group')) return false;
    if (!isNullValue(right) || isNullPointerValid(left.type, cx.fn)) return false;
    const pointer = left.operand(0);
    return cx.change(inst, why`${left} is null just when ${pointer} is`, () =>
      setOperand(inst, 0, pointer),
    );
  }),
);
