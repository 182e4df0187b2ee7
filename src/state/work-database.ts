/**
 * Work in IndexedDB. Each piece of work is one entry. Writing a long text takes several frames, so
 * what has happened since it was last written goes into a small postscript beside its entry.
 */
import { createStore, delMany, entries, getMany, keys, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { WorkSchema } from '../link/format';
import { afterEdits } from './edits';

const EntrySchema = v.object({
  version: v.literal(1),
  savedAt: v.number(),
  work: WorkSchema,
  followsRunLine: v.boolean(),
});

const PostscriptSchema = v.object({
  /** The `savedAt` of the entry whose text the edits are made to, one after another. */
  after: v.number(),
  edits: v.array(v.object({ start: v.number(), end: v.number(), text: v.string() })),
  /** Takes the place of the entry, but for the text, which is empty here. */
  latest: EntrySchema,
});

export type Entry = v.InferOutput<typeof EntrySchema>;
export type Postscript = v.InferOutput<typeof PostscriptSchema>;

export interface SavedWork extends Entry {
  readonly id: string;
  /** What a further postscript has to build on. */
  readonly basis: Pick<Postscript, 'after' | 'edits'>;
}

const MAX_ENTRIES = 40;
const database = createStore('irlab', 'work');

const postscriptKey = (id: string): string => `${id} postscript`;

/** The one gate through which stored data comes back. */
function restore(id: string, entry: unknown, postscript: unknown): SavedWork | undefined {
  const parsed = v.safeParse(EntrySchema, entry);
  if (!parsed.success) return undefined;
  const { savedAt: after, work } = parsed.output;
  const later = v.safeParse(PostscriptSchema, postscript);
  const { latest, edits } =
    later.success && later.output.after === after
      ? later.output
      : { latest: parsed.output, edits: [] };
  const source = afterEdits(work.source, edits);
  return { ...latest, work: { ...latest.work, source }, id, basis: { after, edits } };
}

export async function savedWork(id: string): Promise<SavedWork | undefined> {
  const [entry, postscript] = await getMany<unknown>([id, postscriptKey(id)], database);
  return restore(id, entry, postscript);
}

export async function hasEntry(id: string): Promise<boolean> {
  return (await keys(database)).includes(id);
}

/** The newest first. */
export async function allSavedWork(): Promise<SavedWork[]> {
  const all = new Map(await entries<string, unknown>(database));
  return [...all]
    .flatMap(([id, entry]) => restore(id, entry, all.get(postscriptKey(id))) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** Left to itself, a transaction commits only once the page has heard back, so may be lost. */
function write(change: (store: IDBObjectStore) => void): Promise<void> {
  return database('readwrite', (store) => {
    change(store);
    store.transaction.commit();
    return promisifyRequest(store.transaction);
  });
}

export function writeEntry(id: string, entry: Entry): Promise<void> {
  return write((store) => {
    store.put(entry, id);
    store.delete(postscriptKey(id));
  });
}

export function writePostscript(id: string, postscript: Postscript): Promise<void> {
  return write((store) => store.put(postscript, postscriptKey(id)));
}

export async function dropOldestWork(): Promise<void> {
  if ((await keys(database)).length <= MAX_ENTRIES) return;
  const oldest = (await allSavedWork()).slice(MAX_ENTRIES);
  const theirKeys = oldest.flatMap(({ id }) => [id, postscriptKey(id)]);
  await delMany(theirKeys, database);
}
