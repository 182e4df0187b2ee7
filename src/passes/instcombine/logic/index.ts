/** `and`, `or` and `xor`, and the `select`s that stand for `&&` and `||`. */
import { restrictedTo, type Combines } from '../combine';
import { SIGN_BIT_LOGIC } from '../floats/bits';
import { EXCLUSIVE_CLASS_TESTS } from '../floats/comparisons/junctions';
import { demandedBits } from '../shared/demanded-bits';
import { distribute } from '../shared/distribute';
import { overPhis } from '../shared/over-phis';
import {
  intoSelectOrPhi,
  ofExtendedBoolean,
  ofSwappedPair,
  overSelects,
} from '../shared/over-selects';
import { reassociate } from '../shared/reassociate';
import { DISJOINT_SUMS, MASK_OF_SUM } from './arithmetic';
import { LOGIC_OF_CASTS, NARROW_UNDER_MASK, NARROW_UNDER_OWN_MASK } from './casts';
import { MERGE_ACROSS_CHAIN, mergeConditions } from './conditions';
import { EXCLUSIVE_COMPARISONS } from './conditions/exclusive';
import { FUNNEL_SHIFTS } from './funnel-shifts';
import {
  AND_OF_XOR,
  OPPOSITE_CONDITIONS,
  OR_OF_XOR,
  SPELLINGS_OF_XOR,
  THREE_VARIABLES,
  XOR_OF_LOGIC,
} from './identities';
import {
  AND_WITH_CONSTANT,
  LOGIC_BEFORE_ADDITION,
  MASK_OF_SHIFTED_BIT,
  MASK_ONE_OPERAND,
  MASKED_MERGE,
  OR_OF_KNOWN_BITS,
  OR_WITH_CONSTANT,
  XOR_WITH_CONSTANT,
} from './masks';
import { DE_MORGAN, NOT } from './not';
import { NEEDLESS_ZERO_TEST, OVERFLOW_OR_TEST } from './overflow';
import {
  ASSUME_OTHER_OPERAND,
  CONSTANT_OUTWARDS,
  GATHER_COMMON_MASKS,
  IDEMPOTENT_RECURRENCE,
  SHARED_VALUE_OUTWARDS,
} from './regroup';
import { reversals } from './reversals';
import {
  LOGIC_OF_DISPLACED_SHIFTS,
  LOGIC_OF_EQUAL_SHIFTS,
  LOGIC_OF_PERMUTATIONS,
  LOW_BITS_INCLUSIVE,
} from './shifts';
import { NOT_TO_OTHER_SIDE } from './sink-not';
import {
  MASK_BY_CONDITION,
  MASK_BY_LOWEST_BIT,
  MERGE_BY_CONDITION,
  SETTLED_CHOICE,
} from './to-select';

const ALL = ['and', 'or', 'xor'] as const;

export const LOGIC: Combines = [
  reassociate(ALL),
  ofSwappedPair(ALL),
  overPhis(ALL),
  demandedBits(['and', 'or']),
  SPELLINGS_OF_XOR,
  THREE_VARIABLES,
  OPPOSITE_CONDITIONS,
  distribute(ALL),
  overSelects(ALL),
  demandedBits(['xor']),
  NOT,

  intoSelectOrPhi(['or']),
  reversals(['or']),
  FUNNEL_SHIFTS,
  LOGIC_OF_EQUAL_SHIFTS,
  MASK_BY_LOWEST_BIT,
  MASK_OF_SUM,
  DISJOINT_SUMS,
  AND_WITH_CONSTANT,
  NARROW_UNDER_MASK,
  MASK_ONE_OPERAND,
  MASK_OF_SHIFTED_BIT,
  SIGN_BIT_LOGIC,
  NARROW_UNDER_OWN_MASK,
  OR_WITH_CONSTANT,
  MERGE_BY_CONDITION,
  MASKED_MERGE,
  XOR_WITH_CONSTANT,
  intoSelectOrPhi(['and', 'xor']),

  DE_MORGAN,
  AND_OF_XOR,
  OR_OF_XOR,
  XOR_OF_LOGIC,
  mergeConditions(['and', 'or']),
  MERGE_ACROSS_CHAIN,
  EXCLUSIVE_COMPARISONS,
  EXCLUSIVE_CLASS_TESTS,
  LOGIC_OF_CASTS,
  ofExtendedBoolean('& |'),
  MASK_BY_CONDITION,

  SETTLED_CHOICE,
  CONSTANT_OUTWARDS,
  OVERFLOW_OR_TEST,
  restrictedTo(['and', 'or'], NOT_TO_OTHER_SIDE),
  LOW_BITS_INCLUSIVE,
  IDEMPOTENT_RECURRENCE,
  GATHER_COMMON_MASKS,
  SHARED_VALUE_OUTWARDS,
  LOGIC_BEFORE_ADDITION,
  LOGIC_OF_DISPLACED_SHIFTS,
  OR_OF_KNOWN_BITS,
  LOGIC_OF_PERMUTATIONS,
  ASSUME_OTHER_OPERAND,
];

/** The list for selects says when these get their turn. */
export const LOGICAL_SELECTS: Combines = [
  restrictedTo(['select'], NOT_TO_OTHER_SIDE),
  NEEDLESS_ZERO_TEST,
  mergeConditions(['select']),
];
