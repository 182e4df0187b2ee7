/** Markers for sample profiling. They are not code, and must not change what is optimized. */
import type { BasicBlock } from '../../../core/ir/block';
import { intrinsicOf, type Instruction } from '../../../core/ir/instruction';

export function isProbe(inst: Instruction): boolean {
  return intrinsicOf(inst) === 'llvm.pseudoprobe';
}

export function firstIgnoringProbes(block: BasicBlock): Instruction {
  let inst = block.first;
  while (inst && isProbe(inst)) inst = inst.next;
  return inst ?? block.terminator;
}
