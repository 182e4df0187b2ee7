/** Vectors: their lanes, shuffles, reductions and masked accesses. */
import { type Combines } from '../combine';
import { demandedLanes } from './demanded-lanes';
import { EXTRACT_LANE, WIDE_INDEX } from './extract';
import { INSERT_LANE } from './insert';
import { BINARY_OF_SHUFFLES, OTHERS_OF_SHUFFLES } from './lane-wise';
import { MASKED_ACCESSES } from './masked';
import { NEGATED_FACTOR } from './matrices';
import { REDUCTIONS } from './reductions';
import { BINARY_OF_REVERSALS, REVERSALS } from './reverse';
import { SELECT_TO_SHUFFLE, VECTOR_SELECTS } from './selects';
import { SHUFFLES } from './shuffle';
import { SUBVECTORS } from './subvectors';

/** What is tried on an operation before the combines of its own family. */
export const VECTORS_FIRST: Combines = [BINARY_OF_REVERSALS, BINARY_OF_SHUFFLES, SELECT_TO_SHUFFLE];

export const VECTORS: Combines = [
  WIDE_INDEX,
  EXTRACT_LANE,
  INSERT_LANE,
  SHUFFLES,
  REVERSALS,
  demandedLanes(['select', 'getelementptr']),
  VECTOR_SELECTS,
  OTHERS_OF_SHUFFLES,
  REDUCTIONS,
  SUBVECTORS,
  MASKED_ACCESSES,
  NEGATED_FACTOR,
];
