/**
 * A value can be replaced by its inverse if all its users can make up for that at no cost: a branch
 * or a select exchanges its two choices, and a `not` goes away.
 */
import { replaceAllUses, setDetails, setName } from '../../../core/ir/edit';
import { is, type Compare, type Instruction } from '../../../core/ir/instruction';
import { inversePredicateOf } from '../../../core/ir/predicates';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { complementedValue, logicalOperands } from '../../../core/pattern/match';
import { swapChoices } from '../../../core/transform/branch-weights';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { invertDebugInfo } from '../../../core/transform/debug-info';
import type { Combiner } from '../combiner';

/** `a && b` or `a || b`, in either of its forms. */
export function isLogicalOperation(value: Value): boolean {
  return (logicalOperands(value, 'and') ?? logicalOperands(value, 'or')) !== undefined;
}

function absorbsInversion({ user, index }: Use): boolean {
  // With its values exchanged, a select would no longer read as `a && b`.
  if (is(user, 'select')) return index === 0 && !isLogicalOperation(user);
  return is(user, 'br') || (is(user, 'xor') && complementedValue(user) !== undefined);
}

/** `except` is a user that the caller will see to. */
export function canInvertUsers(value: Instruction, except?: Instruction): boolean {
  for (let use = value.firstUse; use; use = use.next) {
    if (use.user !== except && !absorbsInversion(use)) return false;
  }
  return true;
}

/** Within a rewrite that inverts `value`, or gives it its inverse's users: makes up for that. */
export function invertUsers(value: Instruction, cx: Combiner, except?: Instruction): void {
  invertDebugInfo(value);
  for (const { user } of value.uses) {
    if (user === except || user.kind !== 'instruction') continue;
    if (user.opcode === 'xor') {
      cx.worklist.pushUsers(user);
      replaceAllUses(user, value);
      eraseKeepingDebugInfo(user);
    } else swapChoices(user);
  }
}

/** Within a rewrite: gives a comparison the opposite predicate, and lets its users make up for it. */
export function invertCompare(compare: Compare, cx: Combiner): void {
  setDetails(compare, { predicate: inversePredicateOf(compare) });
  setName(compare, `${compare.name}.not`);
  invertUsers(compare, cx);
}
