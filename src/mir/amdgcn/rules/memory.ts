/** The rules for addresses, the stack, atomics and whatever else touches memory. */
import { lowerBlockMemory } from '../../legalize/actions/lower-block-memory';
import {
  always,
  customIf,
  legalFor,
  legalIf,
  lower,
  scalarize,
  type Rules,
  type Test,
} from '../../legalize/rules';
import { prefixed } from '../../opcodes';
import type { LowLevelType } from '../../types';
import { misalignmentOn } from '../accesses';
import { castAddress, saveStack } from '../expansions/address-spaces';
import { globalAddress } from '../expansions/globals';
import { exchangePair } from '../expansions/loads';
import { AddressSpace } from '../machine';
import { pointerTo, s32, s64, v2s16 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { loadAndStoreRules } from './loads-and-stores';

const { flat, global, region, local } = AddressSpace;
const stack = pointerTo(AddressSpace.private);

/** Whether an atomic works on one of these types in one of these address spaces. */
function updates(types: readonly LowLevelType[], spaces: readonly number[]): Test {
  return ([value, address]) => types.includes(value) && spaces.includes(address.addressSpace);
}

const INTEGER_UPDATES = 'XCHG ADD SUB AND OR XOR MAX MIN UMAX UMIN UINC_WRAP UDEC_WRAP';

function atomicRules({ generation, family }: Subtarget): Rules {
  const far = generation >= 7 ? [global, flat] : [global];
  const isFamily = (...names: string[]): boolean => names.includes(family);
  const hasDoubles = isFamily('gfx90a', 'gfx942');
  const spacesIf = (has: boolean, ...spaces: number[]): number[] => (has ? spaces : []);
  const hasExtremes = generation <= 7 || generation >= 10;
  return {
    [prefixed('ATOMICRMW_', INTEGER_UPDATES)]: [
      legalIf(updates([s32, s64], [local, region, ...far])),
    ],
    ATOMICRMW_FADD: [
      legalIf(updates([s32], spacesIf(generation >= 8, local, region))),
      legalIf(updates([s32], spacesIf(generation >= 11 || isFamily('gfx942'), global, flat))),
      legalIf(updates([s32, v2s16], spacesIf(hasDoubles || isFamily('gfx908'), global))),
      legalIf(updates([s64], spacesIf(hasDoubles, global, flat, local))),
      legalIf(updates([v2s16], spacesIf(isFamily('gfx942'), flat, local))),
    ],
    'ATOMICRMW_FMIN ATOMICRMW_FMAX': [
      legalIf(updates([s32, s64], [local])),
      legalIf(updates([s32], spacesIf(hasExtremes, ...far))),
      legalIf(updates([s64], spacesIf(hasDoubles || (hasExtremes && generation < 11), ...far))),
    ],
    'ATOMICRMW_USUB_COND ATOMICRMW_USUB_SAT': [legalIf(updates([s32], [local, region, ...far]))],
    ATOMIC_CMPXCHG: [
      customIf(updates([s32, s64], [global, flat]), exchangePair),
      legalIf(updates([s32, s64], [local, region])),
    ],
    ATOMIC_CMPXCHG_WITH_SUCCESS: [lower],
  };
}

export function memoryRules(subtarget: Subtarget): Rules {
  return {
    ...loadAndStoreRules(subtarget),
    ...atomicRules(subtarget),
    'FENCE PREFETCH': [legalIf(always)],
    'MEMCPY MEMCPY_INLINE MEMMOVE MEMSET': [
      customIf(always, lowerBlockMemory(misalignmentOn(subtarget))),
    ],
    'FRAME_INDEX STACKRESTORE': [legalFor(stack)],
    DYN_STACKALLOC: [legalFor([stack, s32])],
    STACKSAVE: [customIf(([type]) => type === stack, saveStack)],
    BLOCK_ADDR: [legalFor(pointerTo(flat))],
    GLOBAL_VALUE: [
      // The linker fills in the address of a local variable that is marked so.
      legalIf((_, inst) => inst?.symbol.startsWith('target-flags') === true),
      customIf(([type]) => type.isPointer && type !== stack, globalAddress(subtarget)),
    ],
    ADDRSPACE_CAST: [scalarize(0), customIf(always, castAddress(subtarget))],
  };
}
