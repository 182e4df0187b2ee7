/** Finding the register at the far end of a chain of copies. */
import { spendFuel } from '../../core/support/fuel';
import type { Register } from '../instruction';
import { isHint } from '../opcodes';

function sourceOf(register: Register, passesOn: (opcode: string) => boolean): Register {
  let at = register;
  while (at.definition && passesOn(at.definition.opcode)) {
    const from = at.definition.sources.at(0);
    if (!from?.declaredType || from === at) break;
    spendFuel();
    at = from;
  }
  return at;
}

/** A hint such as `G_ASSERT_ZEXT` counts as a copy. */
export function throughCopies(register: Register): Register {
  return sourceOf(register, (opcode) => opcode === 'COPY' || isHint(opcode));
}

/** It stops at a hint, for whoever wants what that says. */
export function throughPlainCopies(register: Register): Register {
  return sourceOf(register, (opcode) => opcode === 'COPY');
}
