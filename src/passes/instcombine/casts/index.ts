/** Casts of integers and pointers. */
import type { Combines } from '../combine';
import { CAST_INTO_CHOICE } from './into-choices';
import { NARROW_TREE, WIDEN_TREE } from './whole-trees';

export const CASTS: Combines = [CAST_INTO_CHOICE, NARROW_TREE, WIDEN_TREE];
