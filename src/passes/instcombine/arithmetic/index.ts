/** Adding, subtracting, multiplying and dividing integers. */
import type { Combines } from '../combine';
import { distribute } from '../shared/distribute';
import { NARROW_EXTENDED_OPERANDS } from '../shared/narrowing';
import { reassociate } from '../shared/reassociate';
import { MULTIPLY_BY_CONSTANT } from './multiply';
import { ADD_NEGATION } from './negate';
import { POINTER_DIFFERENCE } from './pointer-difference';

export const ARITHMETIC: Combines = [
  reassociate(['add', 'mul']),
  ADD_NEGATION,
  distribute(['add', 'sub', 'mul']),
  MULTIPLY_BY_CONSTANT,
  POINTER_DIFFERENCE,
  NARROW_EXTENDED_OPERANDS,
];
