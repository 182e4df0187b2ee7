/** The meaning of the instructions that touch memory. All address spaces are one. */
import { expect } from 'vitest';
import type { Instruction } from '../../../src/mir/instruction';
import { alignmentOf, bytesOf, type MemoryAccess } from '../../../src/mir/memory';
import type { LowLevelType } from '../../../src/mir/types';
import { anything, exactly, joined, ones, slice, type Bits } from './bits';

export class Memory {
  readonly written = new Map<bigint, Bits>();

  run(inst: Instruction, inputs: readonly Bits[]): Bits[] {
    const { opcode, memory, results } = inst;
    const [first, second, third] = inputs;
    const type = memory[0].type as LowLevelType;
    const address = checked(opcode === 'G_STORE' ? second : first, memory[0]);
    if (opcode === 'G_STORE') this.store(address, slice(first, 0, type.bits), bytesOf(type));
    else if (opcode.startsWith('G_MEM')) {
      const length = Number(third.value);
      const bytes =
        opcode === 'G_MEMSET'
          ? joined(Array(length).fill(second), 8)
          : this.load(checked(second, memory[1]), length);
      this.store(address, bytes, length);
    } else if (opcode.includes('CMPXCHG')) {
      const isPair = opcode.includes('AMDGPU');
      const wanted = isPair ? slice(second, type.bits, type.bits) : second;
      return this.exchange(address, wanted, slice(third ?? second, 0, type.bits), type).slice(
        0,
        results.length,
      );
    } else
      return [
        extended(
          opcode,
          slice(this.load(address, bytesOf(type)), 0, type.bits),
          type.bits,
          inst.result.type.bits,
        ),
      ];
    return [];
  }

  private exchange(address: bigint, wanted: Bits, replacement: Bits, type: LowLevelType) {
    const old = this.load(address, bytesOf(type));
    const [isOpen, isEqual] = [(old.open | wanted.open) !== 0n, old.value === wanted.value];
    const next = isEqual ? replacement : old;
    this.store(address, isOpen ? { ...next, open: ones(type.bits) } : next, bytesOf(type));
    return [old, { value: BigInt(isEqual), open: BigInt(isOpen) }];
  }

  /** Each byte starts out different from its neighbours. */
  private load(address: bigint, length: number) {
    const places = Array.from({ length }, (_, index) => address + BigInt(index));
    return joined(
      places.map((at) => this.written.get(at) ?? exactly((at * 167n + 91n) & 0xffn)),
      8,
    );
  }

  private store(address: bigint, bits: Bits, length: number) {
    for (let index = 0; index < length; index++)
      this.written.set(address + BigInt(index), slice(bits, 8 * index, 8));
  }
}

function checked({ value }: Bits, access: MemoryAccess) {
  expect(value % BigInt(alignmentOf(access)), 'an access is aligned as it claims').toBe(0n);
  return value;
}

function extended(opcode: string, loaded: Bits, from: number, to: number): Bits {
  if (opcode === 'G_ZEXTLOAD') return loaded;
  if (opcode === 'G_LOAD') return slice(joined([loaded, anything(to)], from), 0, to);
  const extend = (bits: bigint) => BigInt.asIntN(from, bits) & ones(to);
  return { value: extend(loaded.value), open: extend(loaded.open) };
}
