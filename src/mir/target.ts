/** What reading and verifying Machine IR needs to know about a target. */
export interface MachineTarget {
  pointerBits(addressSpace: number): number;
  /** The address space of a place that a memory operand names, such as `%stack.0` or `got`. */
  addressSpaceOf(base: string): number;
  /** The size of a physical register such as `vgpr0_vgpr1`, where it is known. */
  registerBits(name: string): number | undefined;
  /** Whether one of the target's own instructions ends a block. */
  isTerminator(opcode: string): boolean;
  /** Whether control never goes on past one of the target's own instructions. */
  isBarrier(opcode: string): boolean;
}
