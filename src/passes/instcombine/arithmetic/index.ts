/** Adding, subtracting, multiplying and dividing integers. */
import type { Combines } from '../combine';
import { distribute } from '../shared/distribute';
import { NARROW_EXTENDED_OPERANDS } from '../shared/narrowing';
import { overPhis } from '../shared/over-phis';
import {
  besideOwnCondition,
  intoSelectOrPhi,
  ofExtendedBoolean,
  ofSwappedPair,
  overSelects,
} from '../shared/over-selects';
import { reassociate } from '../shared/reassociate';
import { MULTIPLY_BY_CONSTANT } from './multiply';
import { ADD_NEGATION } from './negate';
import { POINTER_DIFFERENCE } from './pointer-difference';

export const ARITHMETIC: Combines = [
  reassociate(['add', 'mul']),
  ofSwappedPair(['add', 'mul']),
  overPhis(['add', 'sub', 'mul', 'udiv', 'sdiv', 'urem', 'srem']),
  ADD_NEGATION,
  distribute(['add', 'sub', 'mul']),
  overSelects(['add', 'sub', 'mul']),
  intoSelectOrPhi(['add'], 'constant'),
  intoSelectOrPhi(['mul']),
  ofExtendedBoolean('+'),
  MULTIPLY_BY_CONSTANT,
  POINTER_DIFFERENCE,
  NARROW_EXTENDED_OPERANDS,
  besideOwnCondition(['add', 'sub', 'mul']),
];
