/** Which sizes and alignments each address space can load and store. */
import type { Misalignment } from '../legalize/actions/lower-block-memory';
import { nextPowerOfTwo } from '../legalize/sizes';
import { AddressSpace } from './machine';
import type { Subtarget } from './subtargets';

const GLOBAL_SPACES: readonly number[] = [
  AddressSpace.global,
  AddressSpace.constant,
  AddressSpace.constant32Bit,
];

/** The address spaces from 10 on are other names for global memory. */
export function isGlobalSpace(space: number): boolean {
  return GLOBAL_SPACES.includes(space) || space >= 10;
}

/** The most bits that one instruction moves. */
export function widestAccess(
  { generation, hasFlatScratch, hasWideLocalAccess }: Subtarget,
  space: number,
  { loads, isAtomic }: { readonly loads: boolean; readonly isAtomic: boolean },
): number {
  if (space === AddressSpace.private) return hasFlatScratch ? 128 : 32;
  if (space === AddressSpace.local) return hasWideLocalAccess ? 128 : 64;
  // The scalar unit loads up to sixteen registers at once.
  if (GLOBAL_SPACES.includes(space) || space === AddressSpace.bufferResource)
    return loads ? 512 : 128;
  // A flat address may point into the stack.
  return generation >= 9 || isAtomic ? 128 : 32;
}

function localMisalignment(
  subtarget: Subtarget,
  bits: number,
  align: number,
): ReturnType<Misalignment> {
  const { generation, allowsUnaligned, hasLocalAlignmentBug, hasWideLocalAccess } = subtarget;
  const natural = nextPowerOfTwo(Math.ceil(bits / 8));
  const exists =
    bits <= 32 ||
    bits === 64 ||
    (bits === 96 && generation >= 7) ||
    (bits === 128 && hasWideLocalAccess);
  if (!exists) return 'illegal';
  if (bits > 32 && align < natural && (hasLocalAlignmentBug || generation < 7)) return 'illegal';
  if (allowsUnaligned && generation >= 9) return bits > 32 || align >= natural ? 'fast' : 'slow';
  // One instruction can make two accesses of half the size.
  const needed = bits === 64 || bits === 128 ? natural / 2 : natural;
  return align >= Math.max(needed, 4) ? 'fast' : 'illegal';
}

export function misalignmentOn(subtarget: Subtarget): Misalignment {
  const { generation, allowsUnaligned } = subtarget;
  return (bits, space, align) => {
    if (space === AddressSpace.local || space === AddressSpace.region) {
      return localMisalignment(subtarget, bits, align);
    }
    if (space === AddressSpace.private || space === AddressSpace.flat) {
      return align >= 4 || (allowsUnaligned && generation >= 9) ? 'fast' : 'illegal';
    }
    if (isGlobalSpace(space))
      return align >= 4 || (allowsUnaligned && generation >= 7) ? 'fast' : 'illegal';
    return bits >= 32 && align >= 4 ? 'fast' : 'illegal';
  };
}
