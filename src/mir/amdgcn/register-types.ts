/** Which types fit amdgcn's registers: runs of up to 32 registers of 32 bits each. */
import { resize, type Rule } from '../legalize/rules';
import { pointer, scalar, vector, type LowLevelType } from '../types';
import { AMDGCN } from './machine';
import type { Subtarget } from './subtargets';

export const [s1, s8, s16, s32, s64] = [1, 8, 16, 32, 64].map(scalar);
export const v2s16 = vector(2, s16);
export const v4s16 = vector(4, s16);
export const v2s32 = vector(2, s32);

export const pointerTo = (space: number): LowLevelType => pointer(space, AMDGCN.pointerBits(space));

export const MAX_REGISTER_WIDTH = 1024;

const vectorsOf = (element: LowLevelType, lengths: number[]): LowLevelType[] =>
  lengths.map((lanes) => vector(lanes, element));

export const WORD_VECTORS = [
  ...vectorsOf(s32, [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32]),
  ...vectorsOf(s64, [2, 3, 4, 5, 6, 7, 8, 16]),
];

const CLASS_TYPES = new Set([
  ...[32, 64, 96, 128, 160, 192, 224, 256, 512, 1024].map(scalar),
  ...WORD_VECTORS,
  ...vectorsOf(s16, [2, 4, 6, 8, 10, 12, 16]),
  ...vectorsOf(scalar(128), [2, 4]),
]);

/** Whether some register class lists the type. */
export function hasRegisterClass(type: LowLevelType): boolean {
  return CLASS_TYPES.has(type.withElementBits(type.element.bits));
}

/** Whether it fills whole registers, with lanes that instructions can reach. */
export function fillsRegisters(
  { bits, isVector, element }: LowLevelType,
  subtarget?: Subtarget,
): boolean {
  if (bits === 16) return !isVector && subtarget?.has16BitRegisters === true;
  if (bits % 32 !== 0 || bits > MAX_REGISTER_WIDTH) return false;
  return !isVector || [16, 32, 64, 128, 256].includes(element.bits);
}

/** The size of the shortest run of registers that can be allocated and holds so many bits. */
export function allocatedBits(bits: number): number {
  if (bits <= 384) return bits;
  return bits <= 512 ? 512 : MAX_REGISTER_WIDTH;
}

/** Pads a vector to the size of a run of registers that can be allocated. */
export function toAllocatedSize(index: number): Rule {
  return resize('more elements', index, (type) => {
    const bits = fillsRegisters(type) ? allocatedBits(type.bits) : type.bits;
    return bits > type.bits && type.withLanes(bits / type.element.bits);
  });
}

/** Gives a vector such as `<3 x s16>` one more lane. */
export function evenLanes(index: number): Rule {
  return resize('more elements', index, (type) => {
    const { isVector, lanes, bits, element } = type;
    const isSmall = element.bits > 1 && element.bits < 32;
    return isVector && isSmall && lanes % 2 !== 0 && bits % 32 !== 0 && type.withLanes(lanes + 1);
  });
}
