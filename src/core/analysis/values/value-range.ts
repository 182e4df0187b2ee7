/** The range of values that an integer can take. */
import type { Value } from '../../ir/values';
import type { IntegerRange, Signedness } from '../../numeric/range';
import { evidentRange } from './evident-range';
import { knownBits } from './known-bits';
import type { Query } from './query';

export { constantRange, evidentRange } from './evident-range';

/** From the value's own instruction and its known bits together. */
export function valueRange(
  value: Value,
  query: Query,
  signedness: Signedness = 'unsigned',
): IntegerRange {
  return evidentRange(value, query).intersect(knownBits(value, query).range(signedness));
}
