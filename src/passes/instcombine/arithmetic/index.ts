/** Adding, subtracting, multiplying and dividing integers. */
import type { Combines } from '../combine';
import { MULTIPLY_BY_CONSTANT } from './multiply';

export const ARITHMETIC: Combines = [MULTIPLY_BY_CONSTANT];
