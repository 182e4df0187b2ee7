/** `icmp`. First its form is made canonical, and then what it compares is taken apart. */
import type { Combines } from '../combine';
import { ofSwappedPair } from '../shared/over-selects';
import { ADDRESSES } from './addresses';
import {
  FITS_SIGNED,
  HIGH_BIT_TESTS,
  OPPOSITE_SHIFTS,
  POPULATION_TESTS,
  SIGN_BY_SHIFT,
  SIGN_BY_TWO_SHIFTS,
} from './bit-idioms';
import { BITCASTS, FLOAT_CLASS_TESTS } from './bitcasts';
import { BY_TRUTH_TABLE, EXTENDED_BOOLEANS } from './booleans';
import { BOOLEANS, INVERT_FOR_USERS, SIGN_TESTS, STRICT_ORDERS } from './canonical';
import { CASTS, LOSSLESS_TRUNCATIONS, TRUNCATION_AGAINST_CONSTANT } from './casts';
import {
  INTO_PHI,
  INTO_PHI_OF_CONSTANTS,
  INTO_SELECT,
  KEEP_EXTREMUM,
  OF_LIKE_SELECTS,
} from './choices';
import { BITWISE_AGAINST_CONSTANT } from './constant/bitwise';
import { INTRINSIC_AGAINST_CONSTANT } from './constant/intrinsics';
import { MASK_AGAINST_CONSTANT } from './constant/masks';
import { PRODUCT_AGAINST_CONSTANT } from './constant/products';
import { SHIFT_AGAINST_CONSTANT } from './constant/shifts';
import { SUM_AGAINST_CONSTANT } from './constant/sums';
import { BY_DOMINATING_TEST } from './dominating';
import { EQUALITIES } from './equalities';
import { EXTREMA } from './extrema';
import { BY_KNOWN_BITS } from './known-bits';
import { LEAST_BLOCK, LOW_MASKS } from './low-masks';
import { LAUNDERED_NULL, UNGUESSABLE_SLOT } from './objects';
import { CHECKED_ALREADY, PRODUCT_OVERFLOWS, WIDENED_SIGNED_SUM } from './overflow';
import {
  BITWISE_AGAINST_OPERAND,
  MAGNITUDE_AGAINST_OPERAND,
  QUOTIENT_AGAINST_OPERAND,
} from './own-operand';
import { againstNumber } from './questions';
import { BOTH_INVERTED, SAME_OPERATION } from './same-operation';
import { OFFSET_AGAINST_ITSELF, SUMS } from './sums';
import { CONSTANT_TABLES } from './tables';
import { THREE_WAY } from './three-way';
import { AGAINST_ZERO, EITHER_SIGN } from './zero';

export const COMPARISONS: Combines = [
  // The canonical form, and what is known of the operands.
  EITHER_SIGN,
  LOSSLESS_TRUNCATIONS,
  BOOLEANS,
  STRICT_ORDERS,
  INVERT_FOR_USERS,
  WIDENED_SIGNED_SUM,
  INTO_PHI_OF_CONSTANTS,
  BY_DOMINATING_TEST,
  EXTENDED_BOOLEANS,
  BY_KNOWN_BITS,
  KEEP_EXTREMUM,
  AGAINST_ZERO,
  SIGN_TESTS,

  // Operations that have something in common with the other side.
  SUMS,
  SAME_OPERATION,
  BITWISE_AGAINST_OPERAND,
  LEAST_BLOCK,
  FITS_SIGNED,
  PRODUCT_OVERFLOWS,
  OPPOSITE_SHIFTS,

  // An operation against a constant.
  againstNumber([
    BITWISE_AGAINST_CONSTANT,
    MASK_AGAINST_CONSTANT,
    PRODUCT_AGAINST_CONSTANT,
    SHIFT_AGAINST_CONSTANT,
    BY_TRUTH_TABLE,
    SUM_AGAINST_CONSTANT,
    THREE_WAY,
    TRUNCATION_AGAINST_CONSTANT,
  ]),
  INTRINSIC_AGAINST_CONSTANT,
  SIGN_BY_SHIFT,
  SIGN_BY_TWO_SHIFTS,
  INTO_PHI,
  CONSTANT_TABLES,

  // One side is looked into, whatever the other is.
  ADDRESSES,
  INTO_SELECT,
  EXTREMA,
  OFFSET_AGAINST_ITSELF,
  MAGNITUDE_AGAINST_OPERAND,
  LOW_MASKS,
  QUOTIENT_AGAINST_OPERAND,
  OF_LIKE_SELECTS,
  ofSwappedPair(['icmp']),
  UNGUESSABLE_SLOT,

  // Casts, and idioms.
  BITCASTS,
  FLOAT_CLASS_TESTS,
  CASTS,
  BOTH_INVERTED,
  EQUALITIES,
  POPULATION_TESTS,
  CHECKED_ALREADY,
  HIGH_BIT_TESTS,
  LAUNDERED_NULL,
];
