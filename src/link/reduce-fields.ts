import * as v from 'valibot';
import { wished } from './wishes';

const side = v.picklist(['input', 'output']);

export const ConditionSchema = v.variant('kind', [
  v.object({ kind: v.literal('contains'), side, text: v.string() }),
  v.object({ kind: v.literal('matches'), side, checks: v.string() }),
  v.object({ kind: v.literal('changes'), pass: v.string() }),
  v.object({ kind: v.literal('rewrites'), pass: v.string(), reason: v.string() }),
  v.object({ kind: v.literal('fails') }),
  v.object({ kind: v.literal('run-line-fails') }),
  v.object({ kind: v.literal('miscompiles') }),
  v.object({ kind: v.literal('stays-defined') }),
]);

/** The conditions that the app offers. In `matches`, empty checks stand for the file's own. */
export type Choice = v.InferOutput<typeof ConditionSchema>;

/** What a link holds of the Reduce tab. Opening a link never starts a reduction. */
export const REDUCE_FIELDS = {
  /** What must stay true. Absent to let the text and its result suggest something. */
  keep: wished(v.pipe(v.array(ConditionSchema), v.readonly())),
};
