/** What the generic instructions that touch memory ask of their addresses and memory operands. */
import { counted } from '../../core/support/words';
import type { Instruction } from '../instruction';
import { bytesOf } from '../memory';
import { byOpcode } from '../opcodes';

/** The places of its addresses among the registers that it reads. */
const ADDRESSES = byOpcode<readonly number[]>({
  'LOAD SEXTLOAD ZEXTLOAD MEMSET': [0],
  STORE: [1],
  'MEMCPY MEMCPY_INLINE MEMMOVE': [0, 1],
});

/** Ends a sentence that starts with the opcode. It is false when all is well. */
export function checkMemory({ opcode, results, sources, memory }: Instruction): string | false {
  const addresses = opcode.startsWith('G_ATOMIC') ? [0] : ADDRESSES.get(opcode);
  if (!addresses) return false;
  if (addresses.some((at) => !sources[at].type.isPointer)) return 'needs a pointer as its address';
  if (memory.length === 0) return "needs a memory operand after '::'";
  if (memory.length !== addresses.length) {
    return `takes ${counted(addresses.length, 'memory operand')}, not ${memory.length}`;
  }
  if (opcode.startsWith('G_MEM')) return false;
  const [{ type: accessed }] = memory;
  const { type } = results.at(0) ?? sources[0];
  if (!accessed) return 'needs the type in memory, such as (s32)';
  if (opcode.endsWith('EXTLOAD')) {
    return accessed.bits >= type.bits && `needs a result wider than the ${accessed.text} in memory`;
  }
  return bytesOf(accessed) > bytesOf(type) && `cannot fit ${accessed.text} in ${type.text}`;
}
