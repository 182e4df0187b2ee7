/** `shl`, `lshr` and `ashr`. */
import { type Combines } from '../combine';
import { demandedBits } from '../shared/demanded-bits';
import { inferFlags } from '../shared/infer-flags';
import { overPhis } from '../shared/over-phis';
import { intoSelectOrPhi, intoRightOperand } from '../shared/over-selects';
import { EXTEND_AMOUNT, SIMPLIFY_AMOUNT } from './amount';
import { CARRY_BY_COMPARISON } from './carry';
import { EXTEND_BY_SHIFTS } from './high-bits';
import { SHIFT_INTO_TREE } from './into-tree';
import { SHIFT_LEFT_BY_CONSTANT, SHIFT_LEFT } from './left';
import { SHIFT_BEFORE_OPERATION } from './operands';
import { DROP_MASK } from './redundant-mask';
import {
  SHIFT_OPCODES,
  JOIN_SHIFTS,
  SHIFT_CONSTANT_FIRST,
  JOIN_THROUGH_OPERATION,
} from './repeated';
import {
  LOGICAL_SHIFT_RIGHT,
  LOGICAL_SHIFT_RIGHT_LATE,
  ARITHMETIC_SHIFT_RIGHT,
  ARITHMETIC_SHIFT_RIGHT_LATE,
} from './right';
import { SIGN_OF_RESULT, SIGN_TESTS } from './sign-bit';

export const SHIFTS: Combines = [
  overPhis(SHIFT_OPCODES),
  EXTEND_AMOUNT,
  demandedBits(SHIFT_OPCODES),
  intoRightOperand(SHIFT_OPCODES),
  SHIFT_CONSTANT_FIRST,
  SIGN_OF_RESULT,
  SHIFT_INTO_TREE,
  intoSelectOrPhi(SHIFT_OPCODES, 'constant'),
  SHIFT_BEFORE_OPERATION,
  JOIN_SHIFTS,
  SIMPLIFY_AMOUNT,
  JOIN_THROUGH_OPERATION,
  DROP_MASK,
  SHIFT_LEFT_BY_CONSTANT,
  LOGICAL_SHIFT_RIGHT,
  ARITHMETIC_SHIFT_RIGHT,
  SIGN_TESTS,
  inferFlags(SHIFT_OPCODES),
  SHIFT_LEFT,
  LOGICAL_SHIFT_RIGHT_LATE,
  CARRY_BY_COMPARISON,
  EXTEND_BY_SHIFTS,
  ARITHMETIC_SHIFT_RIGHT_LATE,
];
