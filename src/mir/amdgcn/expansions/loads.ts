/** The target's own rewrites of loads, stores and atomics. */
import {
  convertResult,
  convertSources,
  noWay,
  type Expansion,
} from '../../legalize/actions/action';
import { transferOf } from '../../legalize/actions/split-access';
import { nextPowerOfTwo } from '../../legalize/sizes';
import { partOf } from '../../memory';
import { scalar, vector } from '../../types';
import { AddressSpace } from '../machine';
import { fillsRegisters, pointerTo, s32 } from '../register-types';

export const loadThroughWideAddress: Expansion = (cx) => {
  const wide = pointerTo(AddressSpace.constant);
  convertSources(cx, [0], (address) => cx.b.op('G_ADDRSPACE_CAST', wide, address));
  return 'a load through the 64-bit form of the address';
};

export const loadMore: Expansion = ({ inst, b }) => {
  const { value, address, access, inMemory } = transferOf(inst);
  const { type } = value;
  const bits = nextPowerOfTwo(inMemory.bits);
  if (type.bits > bits) noWay();
  if (type.bits === bits) b.fn.change(inst, { memory: [partOf(access, 0, scalar(bits))] });
  else {
    const wide = type.isVector
      ? type.withLanes(nextPowerOfTwo(type.lanes))
      : scalar(nextPowerOfTwo(type.bits));
    if (wide.bits !== bits || type.isPointer) noWay();
    const loaded = b.load('G_LOAD', wide, address, partOf(access, 0, wide));
    if (!type.isVector) b.op('G_TRUNC', value, loaded);
    else if (fillsRegisters(type)) b.extract(value, loaded, 0);
    else b.merge(value, b.unmerge(type.element, loaded).slice(0, type.lanes));
  }
  return `a load of ${bits} bits, which its alignment shows to be readable`;
};

/** A buffer resource is a pointer of 128 bits, which no instruction moves as such. */
export const accessResourceAsWords: Expansion = (cx) => {
  const { inst, b } = cx;
  const words = vector(4, s32);
  if (inst.opcode === 'G_STORE')
    convertSources(cx, [0], (value) => b.merge(words, b.unmerge(s32, value)));
  else convertResult(cx, words, (value, loaded) => b.merge(value, b.unmerge(s32, loaded)));
  return `an access of ${words.text}`;
};

export const exchangePair: Expansion = ({ inst: { result, sources, memory }, b }) => {
  const [address, expected, replacement] = sources;
  const pair = b.merge(vector(2, result.type), [replacement, expected]);
  b.insert('G_AMDGPU_ATOMIC_CMPXCHG', [result], [address, pair]).memory = memory;
  return 'G_AMDGPU_ATOMIC_CMPXCHG, which takes both values in one vector';
};
