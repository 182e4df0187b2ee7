/** What becomes of a slot's address once it has gone into a phi or a select. */
import { isNullValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import type { Instruction } from '../../../core/ir/instruction';
import type { Phi, Select } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { onlyIncomingValue } from '../../../core/transform/phis';

/** The one value that it can give, if it has no real choice. */
export function onlyChoice(choice: Phi | Select): Value | undefined {
  if (choice.opcode === 'phi') return onlyIncomingValue(choice);
  const { condition, trueValue, falseValue } = choice;
  if (condition.kind === 'int') return condition.value === 0n ? falseValue : trueValue;
  return trueValue === falseValue ? trueValue : undefined;
}

function keepsAddress(user: Value): boolean {
  if (is(user, 'getelementptr')) return user.indices.every(isNullValue);
  return isInstruction(user) && ['bitcast', 'addrspacecast', 'phi', 'select'].includes(user.opcode);
}

/** A phi or select, and all the values that may be the same address because of it. */
function aliasesOf(choice: Instruction): Set<Value> {
  const aliases = new Set<Value>([choice]);
  for (const alias of aliases) {
    for (const user of alias.users) if (keepsAddress(user)) aliases.add(user);
  }
  return aliases;
}

/** The instructions that finally use the address that a phi or select chooses. */
export function usersThrough(choice: Instruction): Instruction[] {
  const users = [...aliasesOf(choice)].flatMap((alias) => alias.users);
  return users.filter((user) => !keepsAddress(user)).filter(isInstruction);
}

export function storesNoAddress(choice: Instruction): boolean {
  return [...aliasesOf(choice)].every((alias) =>
    alias.uses.every(({ user, index }) => !is(user, 'store') || index !== 0),
  );
}
