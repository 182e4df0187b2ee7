/** What the page asks of the reducer's workers. */
import type { Opening, Plan, Snapshot, Tester } from '../../reduce/protocol';
import type { Access } from '../build/protocol';
import type { Solver } from '../check/protocol';
import type { LineRow } from '../engine/protocol';

export interface ReduceApi extends Tester {
  /** Comes before any call of the tester. */
  open(plan: Plan, access?: Access, solve?: Solver): Promise<Opening | { readonly error: string }>;
  /** For a reduction in a real build: the bug in Markdown, if the result shows one. */
  report(result: Snapshot): Promise<string | undefined>;
  /** The rows of a diff between the original and a result. */
  compare(before: string, after: string): LineRow[];
}
