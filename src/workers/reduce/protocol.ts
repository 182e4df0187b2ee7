/** What the page asks of the reducer's workers. */
import type { Opening, Plan, Tester } from '../../reduce/protocol';
import type { LineRow } from '../engine/protocol';

export interface ReduceApi extends Tester {
  /** Comes before any call of the tester. */
  open(plan: Plan): Promise<Opening | { readonly error: string }>;
  /** The rows of a diff between the original and a result. */
  compare(before: string, after: string): LineRow[];
}
