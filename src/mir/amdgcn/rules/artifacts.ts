/** The rules for casts, merges and splits that have not cancelled. */
import {
  always,
  atLeast,
  between,
  customIf,
  elementsAtLeast,
  legalFor,
  legalIf,
  lower,
  lowerIf,
  mostLanes,
  oneOf,
  resize,
  scalarize,
  toPowerOfTwo,
  type Rule,
  type Rules,
} from '../../legalize/rules';
import { isPowerOfTwo, nextPowerOfTwo, roundUp } from '../../legalize/sizes';
import { scalar, type LowLevelType } from '../../types';
import { packPair } from '../expansions/bits';
import {
  evenLanes,
  fillsRegisters,
  hasRegisterClass,
  s1,
  s16,
  s32,
  s64,
  toAllocatedSize,
  v2s16,
  v2s32,
  MAX_REGISTER_WIDTH,
  WORD_VECTORS,
} from '../register-types';
import type { Subtarget } from '../subtargets';

function bothFillRegisters(subtarget: Subtarget): Rule {
  return legalIf((types) => types.every((type) => fillsRegisters(type, subtarget)));
}

function hasAwkwardLanes({ isVector, element: { bits } }: LowLevelType): boolean {
  return isVector && (bits < 8 || bits > 512 || !isPowerOfTwo(bits));
}

/** `whole` and `part` say which type variable is which. */
function mergeRules(whole: number, part: number, subtarget: Subtarget): Rule[] {
  return [
    bothFillRegisters(subtarget),
    lowerIf((types) => types[whole].bits === 32),
    atLeast(part, 16),
    toPowerOfTwo(part, 16),
    evenLanes(whole),
    resize('fewer elements', 1, (type, [first]) => {
      return first === s16 && type.element === s16 && type.lanes > 2 && v2s16;
    }),
    between(part, 32, 512),
    resize('fewer elements', 0, (type, types) => hasAwkwardLanes(types[part]) && type.element),
    resize('fewer elements', 1, (type, types) => hasAwkwardLanes(types[whole]) && type.element),
    between(whole, 32, MAX_REGISTER_WIDTH),
    resize('widen', whole, ({ bits }) => {
      return bits % 16 !== 0 && scalar(Math.min(nextPowerOfTwo(bits), roundUp(bits, 64)));
    }),
    scalarize(0),
    scalarize(1),
  ];
}

function fieldRules(whole: number, part: number): Rule[] {
  return [
    lowerIf((types) => types[whole].isVector || (types[part] === s16 && types[whole].bits === 32)),
    legalIf((types) => types[whole].bits % 32 === 0 && types[part].bits % 16 === 0),
    elementsAtLeast(whole, 16),
    elementsAtLeast(part, 16),
    toPowerOfTwo(whole, 32),
  ];
}

function buildVectorRules({ hasPacked16Bits }: Subtarget): Rule[] {
  return [
    legalFor(...WORD_VECTORS),
    resize(
      'more elements',
      0,
      (type) => type.element === s32 && type.lanes < 16 && type.withLanes(16),
    ),
    mostLanes(0, s32, 32),
    mostLanes(0, s64, 16),
    resize('fewer elements', 0, ({ element, lanes }) => element.bits === 16 && lanes > 2 && v2s16),
    toAllocatedSize(0),
    ...(hasPacked16Bits
      ? [elementsAtLeast(0, 16)]
      : [customIf(oneOf(v2s16), packPair), elementsAtLeast(0, 32)]),
    legalIf(([type]) => fillsRegisters(type)),
  ];
}

export function artifactRules(subtarget: Subtarget): Rules {
  return {
    'SEXT ZEXT ANYEXT': [
      legalFor([s64, s32], [s32, s16], [s64, s16], [s32, s1], [s64, s1], [s16, s1]),
      scalarize(0),
      between(0, 32, 64),
      toPowerOfTwo(1, 32),
    ],
    TRUNC: [
      legalIf(([to]) => to.isScalar),
      legalFor([v2s16, v2s32]),
      mostLanes(0, s16, 2),
      resize(
        'fewer elements',
        0,
        ({ element }) => (element === s16 || element.bits >= 32) && element,
      ),
      legalIf(always),
    ],
    BITCAST: [legalIf((types) => types.every(hasRegisterClass)), lower],
    MERGE_VALUES: mergeRules(0, 1, subtarget),
    UNMERGE_VALUES: mergeRules(1, 0, subtarget),
    EXTRACT: fieldRules(1, 0),
    INSERT: fieldRules(0, 1),
    BUILD_VECTOR: buildVectorRules(subtarget),
    CONCAT_VECTORS: [
      bothFillRegisters(subtarget),
      mostLanes(0, s32, 32),
      mostLanes(1, s16, 2),
      mostLanes(0, s16, 64),
    ],
  };
}
