/** The rules for loads and stores, which go by the memory operand as well as by the types. */
import { present } from '../../../core/support/invariant';
import { lowerAccess } from '../../legalize/actions/lower-access';
import { transferOf } from '../../legalize/actions/split-access';
import {
  always,
  atLeast,
  between,
  customIf,
  resize,
  toPowerOfTwo,
  type Decision,
  type Rule,
  type Rules,
} from '../../legalize/rules';
import { isPowerOfTwo, nextPowerOfTwo } from '../../legalize/sizes';
import { alignmentOf, bytesOf, isAtomic } from '../../memory';
import { scalar, vector, type LowLevelType } from '../../types';
import { misalignmentOn, widestAccess } from '../accesses';
import { accessResourceAsWords, loadMore, loadThroughWideAddress } from '../expansions/loads';
import { AddressSpace } from '../machine';
import { fillsRegisters, s32 } from '../register-types';
import type { Subtarget } from '../subtargets';

/** What the rules know of one load or store. */
interface Access {
  readonly subtarget: Subtarget;
  readonly value: LowLevelType;
  readonly inMemory: LowLevelType;
  readonly space: number;
  readonly align: number;
  readonly loads: boolean;
  readonly isAtomic: boolean;
  /** The most bits that one instruction moves in this address space. */
  readonly widest: number;
}

type AccessRule = (access: Access) => Decision | false;

function byAccess(subtarget: Subtarget, ...rules: AccessRule[]): Rule {
  return ([value, address], inst) => {
    const { access, inMemory } = transferOf(present(inst, 'the load or store'));
    const space = address.addressSpace;
    const manner = { loads: inst?.opcode !== 'G_STORE', isAtomic: isAtomic(access) };
    const widest = widestAccess(subtarget, space, manner);
    const facts = {
      ...manner,
      subtarget,
      value,
      inMemory,
      space,
      widest,
      align: alignmentOf(access),
    };
    for (const rule of rules) {
      const decision = rule(facts);
      if (decision) return decision;
    }
    return undefined;
  };
}

const isResource = ({ element }: LowLevelType): boolean =>
  element.isPointer && element.addressSpace === AddressSpace.bufferResource;

/** No instruction takes a vector of pointers, and those for over 64 bits take only lanes of 32 or 64. */
function wantsWords(type: LowLevelType): boolean {
  const { bits, isVector, element } = type;
  if (isVector && element.isPointer) return !isResource(type);
  return bits > 64 && !isResource(type) && !(isVector && [32, 64].includes(element.bits));
}

function isAlignedEnough({ subtarget, inMemory: { bits }, space, align }: Access): boolean {
  return 8 * align >= bits || misalignmentOn(subtarget)(bits, space, align) !== 'illegal';
}

const hasThreeWordAccess = ({ generation }: Subtarget): boolean => generation >= 7;

const legal: AccessRule = (access) => {
  const { subtarget, value, inMemory, space, widest } = access;
  const { bits } = inMemory;
  if (!fillsRegisters(value, subtarget) || isResource(value) || wantsWords(value)) return false;
  if (space === AddressSpace.constant32Bit || bits > widest) return false;
  if (bits !== value.bits && (value.isVector || value.bits !== 32)) return false;
  const hasSize = bits === 96 ? hasThreeWordAccess(subtarget) : bits >= 8 && isPowerOfTwo(bits);
  return hasSize && isAlignedEnough(access) && { action: 'legal' };
};

/** Two words that are each aligned are legal in local memory even where one access cannot move them. */
const legalPair: AccessRule = ({ value, inMemory, space, align }) => {
  const isPair = (value === scalar(64) || value === vector(2, s32)) && inMemory.bits === 64;
  return isPair && space === AddressSpace.local && align >= 4 && { action: 'legal' };
};

const wideAddress: AccessRule = ({ space, loads }) =>
  space === AddressSpace.constant32Bit &&
  (loads ? { action: 'custom', expansion: loadThroughWideAddress } : { action: 'unsupported' });

const resourceAsWords: AccessRule = ({ value }) =>
  isResource(value) &&
  (value.isVector
    ? { action: 'not covered' }
    : { action: 'custom', expansion: accessResourceAsWords });

const asWords: AccessRule = ({ subtarget, value, inMemory }) => {
  const { bits, isVector, element } = value;
  const hasOddLanes = isVector && element.bits !== 16 && element.bits % 32 !== 0;
  const fits = bits <= 32 || (bits % 32 === 0 && bits <= 1024);
  const isCast =
    bits === inMemory.bits
      ? (wantsWords(value) && fillsRegisters(value, subtarget)) ||
        (hasOddLanes && fits && (!inMemory.isVector || inMemory === value))
      : isVector && bits <= 32;
  return (
    isCast && {
      action: 'bitcast',
      index: 0,
      type: bits <= 32 ? scalar(bits) : vector(bits / 32, s32),
    }
  );
};

/** Memory can be read up to the next multiple of the alignment, so an odd size may be rounded up. */
const roundedUp: AccessRule = ({
  subtarget,
  inMemory: { bits },
  space,
  align,
  widest,
  ...manner
}) => {
  if (!manner.loads || manner.isAtomic || isPowerOfTwo(bits) || bits >= widest) return false;
  if (bits === 96 && hasThreeWordAccess(subtarget)) return false;
  const rounded = nextPowerOfTwo(bits);
  const isFast =
    8 * align >= rounded && misalignmentOn(subtarget)(rounded, space, align) === 'fast';
  return isFast && { action: 'custom', expansion: loadMore };
};

function lanesOfPiece({ value, inMemory, widest }: Access): number {
  const { bits, lanes, element } = value;
  if (inMemory.bits > widest) {
    if (widest % element.bits === 0) return widest / element.bits;
    const pieces = Math.floor(inMemory.bits / widest);
    return pieces > 1 && pieces < lanes && lanes % pieces === 0 ? lanes / pieces : 1;
  }
  if (bits > inMemory.bits || isPowerOfTwo(bits)) return 1;
  return Math.floor(nextPowerOfTwo(bits) / 2 / element.bits);
}

const split: AccessRule = (access) => {
  const { subtarget, value, inMemory, widest, align } = access;
  const words = Math.ceil(inMemory.bits / 32);
  const hasSize = words === 3 ? hasThreeWordAccess(subtarget) : isPowerOfTwo(words);
  const isExtended = value.bits > inMemory.bits;
  if (hasSize && inMemory.bits <= widest && !(value.isVector && isExtended)) return false;
  if (value.isVector)
    return { action: 'fewer elements', index: 0, type: value.withLanes(lanesOfPiece(access)) };
  const bits = isExtended ? inMemory.bits : inMemory.bits > widest ? widest : 8 * align;
  return { action: 'narrow', index: 0, type: scalar(bits) };
};

/** Only a word can be extended by a load, or truncated by a store. */
const withoutExtension: AccessRule = ({ value, inMemory: { bits } }) => {
  const isExtended = !value.isVector && value.bits > Math.max(32, bits);
  return isExtended && isPowerOfTwo(bits) && { action: 'narrow', index: 0, type: scalar(bits) };
};

export function loadAndStoreRules(subtarget: Subtarget): Rules {
  const misaligned = misalignmentOn(subtarget);
  const inParts = customIf(
    always,
    lowerAccess((access) => {
      const [type, align] = [access.type ?? s32, alignmentOf(access)];
      return (
        align >= bytesOf(type) || misaligned(type.bits, access.addressSpace, align) !== 'illegal'
      );
    }),
  );
  return {
    'LOAD STORE': [
      byAccess(
        subtarget,
        legal,
        legalPair,
        resourceAsWords,
        wideAddress,
        asWords,
        roundedUp,
        split,
      ),
      atLeast(0, 32),
      byAccess(subtarget, withoutExtension),
      toPowerOfTwo(0),
      resize('more elements', 0, (type) => {
        return type.isVector && type.bits < 32 && type.withLanes(Math.ceil(32 / type.element.bits));
      }),
      inParts,
    ],
    'SEXTLOAD ZEXTLOAD': [byAccess(subtarget, legal, wideAddress), between(0, 32, 32), inParts],
  };
}
