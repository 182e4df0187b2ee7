/**
 * Saved work. Each entry is three records, so that listing entries reads no text, a key in a long
 * text writes only its edit, and any tab can rename an entry that another is writing to.
 *
 *   ['head', id]   all but the text, and the edits since the text was last written
 *   ['text', id]   the text
 *   ['name', id]   the name that the user gave it, if any
 */
import { get, getMany, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { isSameWork, WorkSchema, type Work } from '../../link/work';
import { afterEdits, EditsSchema } from '../edits';
import { allOfKind, database, write } from './storage';

/** The last moment that a `Date` can hold. */
const MAX_TIME = 8.64e15;

export const EntrySchema = v.object({
  savedAt: v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TIME)),
  work: WorkSchema,
  followsRunLine: v.boolean(),
  /** Whatever the user has brought or changed is their `own`. The rest can be had again. */
  kind: v.fallback(v.picklist(['own', 'sample', 'link', 'lesson']), 'own'),
  /** That of the sample, file or lesson that it began as. */
  title: v.optional(v.string()),
});

const HeadSchema = v.object({
  version: v.literal(2),
  id: v.string(),
  // Of the source, a head has only the opening.
  ...EntrySchema.entries,
  length: v.number(),
  /** That of the text which the edits are made to, one after another. */
  stamp: v.number(),
  edits: EditsSchema,
});

const TextSchema = v.object({ stamp: v.number(), source: v.string() });
const NameSchema = v.object({ id: v.string(), name: v.string() });

export type Entry = v.InferOutput<typeof EntrySchema>;
export type Head = v.InferOutput<typeof HeadSchema>;

/** An entry with its whole source. */
export interface SavedWork extends Entry {
  readonly head: Head;
}

const OPENING_LENGTH = 4000;

/** The newest first. */
export async function allHeads(): Promise<Head[]> {
  return (await allOfKind('head', HeadSchema)).sort((a, b) => b.savedAt - a.savedAt);
}

/** The one gate through which an entry comes back. */
export async function savedWork(id: string): Promise<SavedWork | undefined> {
  const keys = ['head', 'text'].map((kind) => [kind, id]);
  const parsed = v.safeParse(v.tuple([HeadSchema, TextSchema]), await getMany(keys, database));
  if (!parsed.success) return undefined;
  const [written, { stamp, source }] = parsed.output;
  // If the text could not be written, the edits are to one that is not there.
  const head = written.stamp === stamp ? written : { ...written, stamp, edits: [] };
  const work = { ...head.work, source: afterEdits(source, head.edits) };
  return { ...v.parse(EntrySchema, head), work, head };
}

/** The newest entry that holds this very work. Only likely ones have their text read. */
export async function entryWith(
  work: Work,
  heads?: readonly Head[],
): Promise<SavedWork | undefined> {
  for (const head of heads ?? (await allHeads())) {
    const withOpening = { ...work, source: head.work.source };
    if (head.length !== work.source.length || !isSameWork(head.work, withOpening)) continue;
    const saved = await savedWork(head.id);
    if (saved && isSameWork(saved.work, work)) return saved;
  }
  return undefined;
}

export async function isCurrent({ id, savedAt }: Head): Promise<boolean> {
  return (await get<Head>(['head', id], database))?.savedAt === savedAt;
}

/** The head of an entry whose text is written along with it. */
export function headOf(id: string, entry: Entry): Head {
  const { savedAt, followsRunLine, kind, title } = entry;
  const { source } = entry.work;
  const work = { ...entry.work, source: source.slice(0, OPENING_LENGTH) };
  const text = { length: source.length, stamp: Math.random(), edits: [] };
  return { version: 2, id, savedAt, work, followsRunLine, kind, title, ...text };
}

export function putEntry(store: IDBObjectStore, head: Head, source: string): void {
  store.put(head, ['head', head.id]);
  store.put({ stamp: head.stamp, source }, ['text', head.id]);
}

/** Tells whether its text is still there. Another tab may have deleted it. */
export async function writeHead(head: Head): Promise<boolean> {
  const texts = await write((store) => {
    store.put(head, ['head', head.id]);
    return store.count(['text', head.id]);
  });
  return texts.result > 0;
}

/** With `savedAt`, only if the entry has not been written since then. */
export function deleteEntry(id: string, savedAt?: number): Promise<void> {
  return database('readwrite', async (store) => {
    const head = await promisifyRequest<Head | undefined>(store.get(['head', id]));
    if (savedAt !== undefined && head?.savedAt !== savedAt) return;
    for (const kind of ['head', 'text', 'name']) store.delete([kind, id]);
    await promisifyRequest(store.transaction);
  });
}

export async function allNames(): Promise<Map<string, string>> {
  const records = await allOfKind('name', NameSchema);
  return new Map(records.map(({ id, name }) => [id, name]));
}

/** An empty name takes the entry's name away. */
export async function writeName(id: string, name: string): Promise<void> {
  await write((store) =>
    name ? store.put({ id, name }, ['name', id]) : store.delete(['name', id]),
  );
}
