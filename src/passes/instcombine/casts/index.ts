/** Casts of integers and pointers. */
import type { Combines } from '../combine';
import { NARROW_TREE, WIDEN_TREE } from './whole-trees';

export const CASTS: Combines = [NARROW_TREE, WIDEN_TREE];
