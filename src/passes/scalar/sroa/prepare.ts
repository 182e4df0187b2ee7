/** Putting the uses of a slot into a form that can be sliced: scalar accesses at fixed offsets. */
import type { Alloca } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { splitAggregateAccess } from './aggregates';
import type { State } from './state';
import { unfoldAddress } from './unfold';

const PASS_ADDRESSES_ON = ['getelementptr', 'bitcast', 'addrspacecast', 'phi', 'select'];

export function simplifyUses(alloca: Alloca, state: State): void {
  const { cx } = state;
  const seen = new Set<Value>([alloca]);
  const stack = alloca.uses;
  for (let use = stack.pop(); use; use = stack.pop()) {
    const { user } = use;
    if (!isInstruction(user) || !user.parent || seen.has(user)) continue;
    seen.add(user);
    if (user.opcode === 'load' || user.opcode === 'store') splitAggregateAccess(user, state);
    if (!PASS_ADDRESSES_ON.includes(user.opcode)) continue;
    const pointer = (user.opcode === 'getelementptr' && unfoldAddress(user, cx)) || user;
    seen.add(pointer);
    for (const next of pointer.uses) stack.push(next);
  }
}
