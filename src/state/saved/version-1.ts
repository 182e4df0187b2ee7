/**
 * Brings saved work of version 1 up to date. There an entry is one record under its id, and the
 * latest edits of a long text are in a postscript beside it. A tab of that release may still be
 * open and writing, so this runs whenever entries are looked for.
 */
import { promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { WorkSchema } from '../../link/work';
import { afterEdits, EditsSchema } from '../edits';
import { headOf, putEntry, type Entry } from './entries';
import { database } from './storage';

const OldEntrySchema = v.object({
  version: v.literal(1),
  savedAt: v.number(),
  work: WorkSchema,
  followsRunLine: v.boolean(),
});

const PostscriptSchema = v.object({
  /** The `savedAt` of the entry whose text the edits are made to, one after another. */
  after: v.number(),
  edits: EditsSchema,
  /** Takes the place of the entry, but for the text, which is empty here. */
  latest: OldEntrySchema,
});

/** Version 1 does not say what was typed, so all of it counts as the user's own. */
function upgraded(record: unknown, postscript: unknown): Entry | undefined {
  const { success, output: first } = v.safeParse(OldEntrySchema, record);
  if (!success) return undefined;
  const later = v.safeParse(PostscriptSchema, postscript);
  const { latest, edits } =
    later.success && later.output.after === first.savedAt
      ? later.output
      : { latest: first, edits: [] };
  const { savedAt, work, followsRunLine } = latest;
  const source = afterEdits(first.work.source, edits);
  return { savedAt, work: { ...work, source }, followsRunLine, kind: 'own' };
}

/** Whether an entry has the id that a tab remembers, perhaps from version 1. */
export function goesBy(id: string, remembered: string | null): boolean {
  return id === remembered || id.startsWith(`${remembered}@`);
}

/** One transaction moves an entry, so that it is never in both forms or in neither. */
function migrate(id: string): Promise<void> {
  return database('readwrite', async (store) => {
    const keys = [id, `${id} postscript`];
    const [record, postscript] = await Promise.all(
      keys.map((key) => promisifyRequest<unknown>(store.get(key))),
    );
    const entry = upgraded(record, postscript);
    if (!entry) return;
    // If the old tab writes under its id again, that must not overwrite what is made of this one.
    putEntry(store, headOf(`${id}@${entry.savedAt}`, entry), entry.work.source);
    for (const key of keys) store.delete(key);
    await promisifyRequest(store.transaction);
  });
}

export async function migrateVersion1(): Promise<void> {
  const strings = IDBKeyRange.bound('', []);
  const ids = await database('readonly', (store) => promisifyRequest(store.getAllKeys(strings)));
  for (const id of ids) if (typeof id === 'string') await migrate(id);
}
