import type { MachineTarget } from '../target';

export const AddressSpace = {
  flat: 0,
  global: 1,
  /** Shared by the whole device. */
  region: 2,
  /** Shared by a work-group: the local data share, or LDS. */
  local: 3,
  constant: 4,
  /** A work-item's stack, also called scratch. */
  private: 5,
  constant32Bit: 6,
  bufferResource: 8,
} as const;

/** By address space, from flat (0) to buffer pointers with a stride (9). */
const POINTER_BITS = [64, 64, 32, 32, 64, 32, 32, 160, 128, 192];

const BARRIER = /^(S_ENDPGM|S_BRANCH|S_SETPC_B64|SI_RETURN|SI_TCRETURN|SI_CS_CHAIN_TC)/;
const CONDITIONAL_EXIT = /^(S_CBRANCH_|SI_(IF|ELSE|LOOP)$)|_term$|_TERMINATOR$/;

export const AMDGCN: MachineTarget = {
  pointerBits: (addressSpace) => POINTER_BITS[addressSpace] ?? 64,
  addressSpaceOf(base) {
    if (/^%?(fixed-)?stack\b/.test(base)) return AddressSpace.private;
    return /^(got|constant-pool|jump-table|call-entry)/.test(base) ? AddressSpace.constant : 0;
  },
  registerBits(name) {
    const parts = name.split('_');
    return parts.every((part) => /^[vsa]gpr\d+$/.test(part)) ? 32 * parts.length : undefined;
  },
  isTerminator: (opcode) => BARRIER.test(opcode) || CONDITIONAL_EXIT.test(opcode),
  isBarrier: (opcode) => BARRIER.test(opcode),
};

export function isAmdgcnTriple(triple: string): boolean {
  return /^amdgcn(-|$)/.test(triple);
}
