/** Keeps a reduction through a reload. Each browser tab has its own. */
import { createStore, delMany, get, keys, set } from 'idb-keyval';
import * as v from 'valibot';
import { ConditionSchema } from '../../link/reduce-fields';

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

const MAX_ENTRIES = 8;
const OWN_KEY = 'irlab-reduction';
const database = createStore('irlab-reductions', 'runs');

export async function savedReduction(): Promise<ReductionRun | undefined> {
  const key = Number(sessionStorage.getItem(OWN_KEY));
  const parsed = v.safeParse(RunSchema, await get(key, database));
  return parsed.success ? parsed.output : undefined;
}

let ownKey: number | undefined;

/** The keys are times, so the oldest entries come first. */
export async function saveReduction(run: ReductionRun): Promise<void> {
  const isNew = ownKey === undefined;
  ownKey ??= Date.now();
  await set(ownKey, run, database);
  sessionStorage.setItem(OWN_KEY, String(ownKey));
  if (isNew) await delMany((await keys(database)).slice(0, -MAX_ENTRIES), database);
}
