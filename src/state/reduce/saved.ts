/** Keeps a reduction through a reload. */
import * as v from 'valibot';
import { BuildSchema } from '../../link/engines';
import { ConditionSchema } from '../../link/reduce-fields';
import { TabRecord } from '../saved/tab-record';

const ResultSchema = v.object({
  /** How many attempts it took to get here. */
  attempts: v.number(),
  lines: v.number(),
  delta: v.string(),
  /** Absent once it has made room for later ones. The first and the last always have it. */
  snapshot: v.optional(
    v.object({ text: v.string(), pipeline: v.pipe(v.array(v.string()), v.readonly()) }),
  ),
});

const RunSchema = v.object({
  source: v.string(),
  pipeline: v.string(),
  flags: v.string(),
  /** The user's own pass, as it was when the reduction began. */
  pass: v.optional(v.string()),
  /** The user's own LLVM, if the pipeline runs in that. */
  engine: v.optional(BuildSchema),
  /** The bug that the result shows in that build, in Markdown. */
  report: v.optional(v.string()),
  conditions: v.array(ConditionSchema),
  tidiesNames: v.boolean(),
  preamble: v.string(),
  /** The original, then each improvement. */
  results: v.pipe(v.array(ResultSchema), v.minLength(1)),
  attempts: v.number(),
  isFinished: v.boolean(),
});

export type Result = v.InferOutput<typeof ResultSchema>;
export type ReductionRun = v.InferOutput<typeof RunSchema>;

export const savedReduction = new TabRecord('irlab-reduction', RunSchema);
