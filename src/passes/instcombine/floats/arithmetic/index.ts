/** `fneg`, `fadd`, `fsub`, `fmul`, `fdiv` and `frem`. */
import { restrictedTo, type Combines } from '../../combine';
import { overPhis } from '../../shared/over-phis';
import {
  intoRightOperand,
  intoSelectOrPhi,
  ofSwappedPair,
  overSelects,
} from '../../shared/over-selects';
import { reassociate } from '../../shared/reassociate';
import { COLLECT_LIKE_TERMS } from './like-terms';
import { NEGATION } from './negation';
import { OF_INTEGERS } from './of-integers';
import { DIVIDE_POWERS, MULTIPLY_POWERS, SINE_OVER_COSINE, TANGENT_TIMES_COSINE } from './powers';
import {
  GATHER_FACTORS,
  REGROUP_PRODUCTS,
  RUNNING_PRODUCT_OF_ZERO,
  SIGNS_OF_FACTORS,
  TIMES_A_CONSTANT,
  TIMES_A_FUNCTION,
  TIMES_A_SIGN,
} from './products';
import { RECIPROCAL_ROOT, REGROUP_QUOTIENTS, WITH_A_CONSTANT } from './quotients';
import {
  ADD_NEGATED,
  BOTH_EXTREMA,
  FACTOR,
  REGROUP_DIFFERENCES,
  REGROUP_SUMS,
  SUBTRACT_DIFFERENCE,
  SUBTRACT_FROM_ZERO,
  SUBTRACT_NEGATED,
  SUBTRACT_TWICE,
} from './sums';

const SUMS: Combines = [
  intoSelectOrPhi(['fadd']),
  ADD_NEGATED,
  SUBTRACT_FROM_ZERO,
  restrictedTo(['fadd', 'fsub'], OF_INTEGERS),
  SUBTRACT_DIFFERENCE,
  intoRightOperand(['fsub']),
  SUBTRACT_NEGATED,
  overSelects(['fadd', 'fsub']),
  REGROUP_DIFFERENCES,
  FACTOR,
  REGROUP_SUMS,
  COLLECT_LIKE_TERMS,
  SUBTRACT_TWICE,
];

const PRODUCTS: Combines = [
  intoSelectOrPhi(['fmul']),
  TIMES_A_SIGN,
  restrictedTo(['fmul'], [SIGNS_OF_FACTORS, OF_INTEGERS]),
  TIMES_A_CONSTANT,
  overSelects(['fmul']),
  REGROUP_PRODUCTS,
  MULTIPLY_POWERS,
  GATHER_FACTORS,
  TIMES_A_FUNCTION,
  RUNNING_PRODUCT_OF_ZERO,
  TANGENT_TIMES_COSINE,
];

const QUOTIENTS: Combines = [
  WITH_A_CONSTANT,
  restrictedTo(['fdiv'], SIGNS_OF_FACTORS),
  RECIPROCAL_ROOT,
  intoRightOperand(['fdiv']),
  intoSelectOrPhi(['fdiv'], 'constant'),
  REGROUP_QUOTIENTS,
  SINE_OVER_COSINE,
  DIVIDE_POWERS,
];

export const FLOAT_ARITHMETIC: Combines = [
  reassociate(['fadd', 'fmul']),
  ofSwappedPair(['fadd', 'fmul']),
  overPhis(['fadd', 'fsub', 'fmul', 'fdiv', 'frem']),
  NEGATION,
  SUMS,
  PRODUCTS,
  QUOTIENTS,
  BOTH_EXTREMA,
];
