/** Reads or writes a lane of a vector that is too long to index in registers, by way of the stack. */
import type { Register } from '../../instruction';
import { bytesOf, type MemoryAccess } from '../../memory';
import { addStackObject } from '../../properties';
import type { LowLevelType } from '../../types';
import { symbol, type Builder } from '../builder';
import { isPowerOfTwo, nextPowerOfTwo } from '../sizes';
import { noWay, type Expansion } from './action';

/** An index past the end gives poison, but must not reach outside the slot. */
function clamped(b: Builder, index: Register, lanes: number): Register {
  return b.binary(isPowerOfTwo(lanes) ? 'G_AND' : 'G_UMIN', index, lanes - 1);
}

export function accessLaneOnStack(stackPointer: LowLevelType): Expansion {
  const access = (kind: string, type: LowLevelType, base?: string): MemoryAccess => {
    const { addressSpace } = stackPointer;
    return {
      kind,
      type,
      base,
      offset: 0,
      baseAlign: nextPowerOfTwo(bytesOf(type)),
      metadata: [],
      addressSpace,
    };
  };
  return ({ inst: { opcode, result, sources }, b }) => {
    const [vector, value] = sources;
    const { type } = vector;
    if (type.element.bits % 8 !== 0) noWay();
    const name = addStackObject(b.fn, bytesOf(type), nextPowerOfTwo(bytesOf(type)));
    const slot = b.op('G_FRAME_INDEX', stackPointer, symbol(name));
    b.store(vector, slot, access('store', type, name));
    const offset = b.binary(
      'G_MUL',
      clamped(b, sources[sources.length - 1], type.lanes),
      bytesOf(type.element),
    );
    const address = b.op('G_PTR_ADD', stackPointer, slot, offset);
    if (opcode === 'G_EXTRACT_VECTOR_ELT') {
      b.load('G_LOAD', result, address, access('load', type.element));
      return 'a store to the stack, and a load of the lane';
    }
    b.store(value, address, access('store', type.element));
    b.load('G_LOAD', result, slot, access('load', type));
    return 'a store to the stack, a store of the lane, and a load of the whole';
  };
}
