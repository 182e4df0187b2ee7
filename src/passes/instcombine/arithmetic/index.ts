/** Adding, subtracting, multiplying and dividing integers. */
import { type Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';
import { distribute } from '../shared/distribute';
import { inferFlags } from '../shared/infer-flags';
import { narrowExtendedOperands } from '../shared/narrowing';
import { overPhis } from '../shared/over-phis';
import {
  intoSelectOrPhi,
  intoRightOperand,
  overSelects,
  besideOwnCondition,
  ofExtendedBoolean,
  ofSwappedPair,
} from '../shared/over-selects';
import { reassociate } from '../shared/reassociate';
import { EXTEND_BY_SELECT } from '../shifts/high-bits';
import { ADD_CONSTANT, ADD_ACROSS_EXTENSION } from './add-constant';
import { CANCEL_IN_SUM, ADD_TERMS, ADD_BITS, ADD_LOGIC, ADD_LATE } from './add';
import { CANCEL_CONSTANT_FACTORS, CANCEL_FACTORS, FACTOR_REMAINDER } from './common-factors';
import { JOIN_DIGITS } from './digits';
import {
  DIVIDE_SMALL,
  DIVIDE_NARROWER,
  DIVIDE_UNSIGNED,
  DIVIDE_BY_POWER_OF_TWO,
  DIVIDE_SIGNED,
} from './divide';
import { DIVISIONS, NONZERO_DIVISOR } from './divisor';
import { ADD_EXTREMUM, SUBTRACT_EXTREMUM } from './extrema';
import {
  FACTOR_SHIFTED_SUM,
  FACTOR_SHIFTED_DIFFERENCE,
  LONG_MULTIPLICATION,
  FLOOR_DIVISION,
  SUM_IDIOMS,
  DIFFERENCE_IDIOMS,
  SUM_OF_SHIFTS,
} from './idioms';
import {
  MULTIPLY_BY_CONSTANT,
  MULTIPLY_SIGNS,
  MULTIPLY_TERMS,
  MULTIPLY_BY_BOOLEAN,
} from './multiply';
import {
  ADD_NEGATION,
  CANCEL_SIGNS,
  exceptOnNegation,
  NEGATE_FACTOR,
  ADD_INVERSES,
  SUBTRACT_INVERSES,
} from './negate';
import { POINTER_DIFFERENCE } from './pointer-difference';
import { shiftByLogarithm, SHIFT_EACH_LANE } from './powers-of-two';
import { UNSIGNED_REMAINDER, SIGNED_REMAINDER } from './remainder';
import {
  SUBTRACT_FIRST,
  SUBTRACT_TERMS,
  SUBTRACT_FROM_CONSTANT,
  SUBTRACT_BITS,
  SUBTRACT_PARTS,
  SUBTRACT_REDUCTIONS,
} from './subtract';

const ADD: Combines = [
  LONG_MULTIPLICATION,
  FACTOR_SHIFTED_SUM,
  intoSelectOrPhi(['add'], 'constant'),
  ofExtendedBoolean('+'),
  ADD_CONSTANT,
  ADD_ACROSS_EXTENSION,
  SUM_OF_SHIFTS,
  CANCEL_IN_SUM,
  ADD_TERMS,
  JOIN_DIGITS,
  ADD_BITS,
  narrowExtendedOperands('+'),
  ADD_LOGIC,
  FLOOR_DIVISION,
  ADD_INVERSES,
  inferFlags(['add']),
  EXTEND_BY_SELECT,
  ADD_EXTREMUM,
  ADD_LATE,
  SUM_IDIOMS,
  besideOwnCondition(['add']),
];

const SUBTRACT: Combines = [
  overSelects(['sub']),
  SUBTRACT_TERMS,
  SUBTRACT_INVERSES,
  SUBTRACT_REDUCTIONS,
  SUBTRACT_FROM_CONSTANT,
  intoRightOperand(['sub']),
  SUBTRACT_BITS,
  SUBTRACT_EXTREMUM,
  SUBTRACT_PARTS,
  POINTER_DIFFERENCE,
  DIFFERENCE_IDIOMS,
  besideOwnCondition(['sub']),
];

const MULTIPLY: Combines = [
  MULTIPLY_BY_CONSTANT,
  SHIFT_EACH_LANE,
  NEGATE_FACTOR,
  MULTIPLY_SIGNS,
  intoSelectOrPhi(['mul']),
  MULTIPLY_TERMS,
  CANCEL_SIGNS,
  MULTIPLY_BY_BOOLEAN,
  narrowExtendedOperands('*'),
  besideOwnCondition(['mul']),
  shiftByLogarithm('mul'),
  inferFlags(['mul']),
];

const DIVIDE: Combines = [
  NONZERO_DIVISOR,
  intoRightOperand(DIVISIONS),
  intoSelectOrPhi(DIVISIONS, 'constant'),
  CANCEL_CONSTANT_FACTORS,
  DIVIDE_SMALL,
  demandedBits(DIVISIONS),
  CANCEL_FACTORS,
  FACTOR_REMAINDER,
  DIVIDE_UNSIGNED,
  DIVIDE_NARROWER,
  shiftByLogarithm('udiv'),
  DIVIDE_BY_POWER_OF_TWO,
  DIVIDE_SIGNED,
  UNSIGNED_REMAINDER,
  SIGNED_REMAINDER,
];

export const ARITHMETIC: Combines = [
  reassociate(['add', 'mul']),
  ofSwappedPair(['add', 'mul']),
  overPhis(['add', 'sub', 'mul', ...DIVISIONS]),
  SUBTRACT_FIRST,
  FACTOR_SHIFTED_DIFFERENCE,
  ADD_NEGATION,
  distribute(['add', 'sub', 'mul']),
  overSelects(['add', 'mul']),
  ADD,
  exceptOnNegation(SUBTRACT),
  narrowExtendedOperands('-'),
  inferFlags(['sub']),
  MULTIPLY,
  DIVIDE,
];
