/** The rules for integers and pointers, and for what passes any value on. */
import {
  always,
  atLeast,
  atMost,
  between,
  customFor,
  customIf,
  elementsAtLeast,
  exactLanes,
  legalFor,
  legalIf,
  lower,
  lowerIf,
  mostLanes,
  oneOf,
  resize,
  scalarize,
  sizedLike,
  toMultipleOf,
  toPowerOfTwo,
  when,
  type Rule,
  type Rules,
} from '../../legalize/rules';
import { scalar, vector, type LowLevelType } from '../../types';
import { countLeadingNarrow, countZeros } from '../expansions/bits';
import { divideIntegers } from '../expansions/division';
import { multiplyWide } from '../expansions/multiply';
import { AddressSpace } from '../machine';
import {
  evenLanes,
  hasRegisterClass,
  pointerTo,
  s1,
  s16,
  s32,
  s64,
  s8,
  toAllocatedSize,
  v2s16,
  v2s32,
  v4s16,
  MAX_REGISTER_WIDTH,
  WORD_VECTORS,
} from '../register-types';
import type { Subtarget } from '../subtargets';

const [local, scratch] = [AddressSpace.local, AddressSpace.private].map(pointerTo);
const BUFFER_POINTERS = [7, 8, 9].map(pointerTo);

const isCondition = (type: LowLevelType): boolean => type === s1 || type === s32;
const pairs = exactLanes(0, s16, 2);

/** The types that ordinary arithmetic works in. */
function nativeTypes({ has16Bits, hasPacked16Bits }: Subtarget): LowLevelType[] {
  return [s32, ...(has16Bits ? [s16] : []), ...(hasPacked16Bits ? [v2s16] : [])];
}

function arithmeticRules(subtarget: Subtarget): Rules {
  const { has16Bits, hasPacked16Bits, multiplyAdd } = subtarget;
  const native = legalFor(...nativeTypes(subtarget));
  const narrowest = atLeast(0, has16Bits ? 16 : 32);
  const packed = (...rules: Rule[]): Rule[] => (hasPacked16Bits ? rules : []);
  const toWords = [native, ...packed(pairs), scalarize(0), narrowest, toMultipleOf(0, 32)];

  const unsaturated = [narrowest, scalarize(0), lower];
  const saturated = hasPacked16Bits
    ? [native, elementsAtLeast(0, 16), pairs, scalarize(0), toPowerOfTwo(0, 32), lower]
    : [native, narrowest, scalarize(0), toPowerOfTwo(0, 16), lower];
  const sizing = [narrowest, toPowerOfTwo(0)];

  return {
    'ADD SUB': [...toWords, atMost(0, 32)],
    MUL: [
      ...toWords,
      multiplyAdd === 'none' ? atMost(0, 32) : customIf(always, multiplyWide(subtarget)),
    ],
    'UMULH SMULH': [
      legalFor(s32),
      atMost(0, 32),
      ...packed(mostLanes(0, s8, 2), lowerIf(oneOf(vector(2, s8)))),
      scalarize(0),
      lower,
    ],
    'SDIV UDIV SREM UREM SDIVREM UDIVREM': [
      customFor(divideIntegers, s32, s64),
      between(0, 32, 64),
      toPowerOfTwo(0, 32),
      scalarize(0),
    ],
    'UADDO USUBO UADDE USUBE SADDE SSUBE': [
      legalFor([s32, s1], [s32, s32]),
      between(0, 32, 32),
      scalarize(0),
    ],
    'SADDO SSUBO': [lower],
    'UMULO SMULO': [scalarize(0), atLeast(0, 32), lower],
    'UADDSAT USUBSAT': has16Bits ? saturated : unsaturated,
    'SADDSAT SSUBSAT': hasPacked16Bits ? saturated : unsaturated,
    'USHLSAT SSHLSAT': unsaturated,
    'SMIN SMAX UMIN UMAX ABS': [
      native,
      ...packed(mostLanes(0, s16, 2)),
      ...(has16Bits && !hasPacked16Bits ? sizing.toReversed() : sizing),
      scalarize(0),
      lower,
    ],
  };
}

function shiftRules({ has16Bits, hasPacked16Bits }: Subtarget): Rule[] {
  const narrowest = has16Bits ? 16 : 32;
  const shortShifts = [
    legalFor([s16, s16]),
    resize(
      'widen',
      1,
      ({ bits }, [value]) => value.isScalar && value.bits <= 16 && bits < 16 && s16,
    ),
    resize('narrow', 1, ({ bits }, [value]) => value === s16 && bits > 16 && s16),
  ];
  return [
    legalFor([s32, s32], [s64, s32]),
    ...(hasPacked16Bits ? [legalFor([v2s16, v2s16]), mostLanes(0, s16, 2)] : []),
    ...(has16Bits ? shortShifts : []),
    between(1, 32, 32),
    toPowerOfTwo(0, narrowest),
    between(0, narrowest, 64),
    scalarize(0),
  ];
}

function bitRules(subtarget: Subtarget): Rules {
  const { has16Bits, hasPacked16Bits } = subtarget;
  const words = legalFor([s32, s32], [s64, s32]);
  const counted = legalFor([s32, s32], [s32, s64]);
  const countSizes = [between(0, 32, 32), between(1, 32, 64), scalarize(0), toPowerOfTwo(1, 32)];
  const packedFunnel = hasPacked16Bits ? [lowerIf(oneOf([v2s16, v2s16])), pairs] : [];
  return {
    'AND OR XOR': [
      legalFor(s1, s16, s32, s64, v2s16, v4s16, v2s32),
      between(0, 32, 64),
      evenLanes(0),
      resize('fewer elements', 0, (type) => {
        if (!type.isVector || type.bits <= 64 || type.element.bits >= 64) return false;
        return type.withLanes(Math.floor((type.lanes + 1) / Math.ceil(type.bits / 64)));
      }),
      toPowerOfTwo(0),
      scalarize(0),
    ],
    'SHL LSHR ASHR': shiftRules(subtarget),
    'ROTL ROTR': [scalarize(0), lower],
    FSHR: [legalFor([s32, s32]), ...packedFunnel, pairs, scalarize(0), lower],
    FSHL: [...packedFunnel, scalarize(0), lower],
    'SBFX UBFX': [words, between(1, 32, 32), between(0, 32, 64), toPowerOfTwo(0)],
    SEXT_INREG: [
      legalFor(s32, s64),
      between(0, 32, 64),
      ...(hasPacked16Bits ? [lowerIf(oneOf(v2s16)), pairs] : []),
      scalarize(0),
      lower,
    ],
    CTPOP: [counted, between(0, 32, 32), toPowerOfTwo(1, 32), ...countSizes],
    'CTLZ CTTZ': [...countSizes, customIf(always, countZeros)],
    CTLZ_ZERO_UNDEF: [
      counted,
      customIf(([, value]) => value.isScalar && value.bits < 32, countLeadingNarrow),
      ...countSizes,
    ],
    CTTZ_ZERO_UNDEF: [counted, ...countSizes],
    BITREVERSE: [legalFor(s32, s64), between(0, 32, 64), scalarize(0), toPowerOfTwo(0)],
    BSWAP: has16Bits
      ? [legalFor(s16, s32, v2s16), pairs, toPowerOfTwo(0), between(0, 16, 32), scalarize(0)]
      : [
          legalFor(s32),
          lowerIf(([type]) => type.isScalar && type.bits < 32),
          toPowerOfTwo(0),
          atMost(0, 32),
          scalarize(0),
        ],
  };
}

const sameSize = legalIf(([a, b]) => !a.isVector && a.bits === b.bits);

const POINTER_RULES: Rules = {
  INTTOPTR: [sameSize, scalarize(0), sizedLike(1, 0)],
  PTRTOINT: [sameSize, scalarize(0), sizedLike(0, 1)],
  PTR_ADD: [
    when(oneOf(...BUFFER_POINTERS), { action: 'unsupported' }),
    sameSize,
    scalarize(0),
    sizedLike(1, 0),
  ],
  PTRMASK: [
    legalIf(([base, mask]) => base.bits === mask.bits && (mask === s32 || mask === s64)),
    sizedLike(1, 0),
    scalarize(0),
  ],
};

const SELECTABLE = [s16, s32, s64, v2s16, v4s16, v2s32, vector(2, local), vector(2, scratch)];

function valueRules({ has16Bits }: Subtarget): Rules {
  const pointers = legalIf(([type]) => type.isPointer);
  return {
    CONSTANT: [legalFor(s1, s16, s32, s64), pointers, between(0, 32, 64), toPowerOfTwo(0)],
    'IMPLICIT_DEF FREEZE': [
      legalIf(([type]) => hasRegisterClass(type) || type === s1 || type === s16),
      evenLanes(0),
      elementsAtLeast(0, 32),
      resize('narrow', 0, (type) => {
        return type.element.bits > MAX_REGISTER_WIDTH && type.withElementBits(MAX_REGISTER_WIDTH);
      }),
      toPowerOfTwo(0, 32),
      mostLanes(0, s32, 32),
      mostLanes(0, s32, 16),
      toAllocatedSize(0),
    ],
    PHI: [
      legalFor(s1, s16, s32, s64, scalar(128), scalar(256), v2s16, v4s16, ...WORD_VECTORS),
      pointers,
      between(0, 16, 256),
      toPowerOfTwo(0, 32),
      mostLanes(0, s32, 16),
      evenLanes(0),
      scalarize(0),
    ],
    SELECT: [
      legalIf(([type, test]) => isCondition(test) && (type.isPointer || SELECTABLE.includes(type))),
      between(0, 16, 64),
      scalarize(1),
      evenLanes(0),
      resize('fewer elements', 0, (type) => type.isVector && type.lanes % 2 !== 0 && type.element),
      ...[s32, local, scratch].map((element) => mostLanes(0, element, 2)),
      scalarize(0),
      toPowerOfTwo(0),
    ],
    ICMP: [
      legalIf(([to, from]) => isCondition(to) && (from === s32 || from === s64 || from.isPointer)),
      ...(has16Bits ? [legalFor([s1, s16])] : []),
      toPowerOfTwo(1),
      between(1, 32, 64),
      scalarize(0),
    ],
    BR: [legalIf(always)],
    BRCOND: [legalFor(s1, s32)],
  };
}

export function integerRules(subtarget: Subtarget): Rules {
  return {
    ...arithmeticRules(subtarget),
    ...bitRules(subtarget),
    ...valueRules(subtarget),
    ...POINTER_RULES,
  };
}
