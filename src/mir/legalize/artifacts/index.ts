/**
 * Artifacts are the casts, merges and splits that legalizing leaves around an instruction to keep
 * its neighbours' types right. Most meet their opposites and cancel.
 */
import { byOpcode } from '../../opcodes';
import {
  combineAnyExtension,
  combineSignExtension,
  combineTruncation,
  combineZeroExtension,
} from './casts';
import type { Combination } from './combination';
import { combineExtract, combineMerge } from './merge';
import { combineUnmerge } from './unmerge';

export const COMBINATIONS = byOpcode<Combination>({
  ANYEXT: combineAnyExtension,
  ZEXT: combineZeroExtension,
  SEXT: combineSignExtension,
  TRUNC: combineTruncation,
  UNMERGE_VALUES: combineUnmerge,
  'MERGE_VALUES BUILD_VECTOR CONCAT_VECTORS': combineMerge,
  EXTRACT: combineExtract,
});
