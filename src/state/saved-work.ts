/**
 * Saves work as it is typed. Each piece of work is one entry in IndexedDB, and only the browser
 * tab that made an entry writes to it, so two tabs never overwrite each other.
 */
import { createStore, delMany, entries, get, set } from 'idb-keyval';
import * as v from 'valibot';
import { WorkSchema } from '../link/format';
import { notify } from './notices';
import { useWork, type WorkState } from './work';

const SavedSchema = v.object({
  version: v.literal(1),
  savedAt: v.number(),
  work: WorkSchema,
  followsRunLine: v.boolean(),
});

export type SavedWork = v.InferOutput<typeof SavedSchema> & { readonly id: string };

const MOST_ENTRIES = 40;
const database = createStore('irlab', 'work');

/** The entry that this tab shows. It survives a reload, and is copied into a duplicated tab. */
const SHOWN = 'irlab-shown';
/** Set only while the page is unloaded, so a reload finds it and a duplicated tab does not. */
const HANDED_OVER = 'irlab-handed-over';

/** The entry that this tab may write to. */
let ownId: string | undefined;

/** The one gate through which stored data comes back. */
function restore(id: string, stored: unknown): SavedWork | undefined {
  const parsed = v.safeParse(SavedSchema, stored);
  return parsed.success ? { ...parsed.output, id } : undefined;
}

/** The newest first. */
export async function allSavedWork(): Promise<SavedWork[]> {
  const all = await entries<string, unknown>(database);
  return all
    .flatMap(([id, stored]) => restore(id, stored) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** What this tab showed before a reload, or for a new tab the newest work of any. */
export async function lastWork(): Promise<SavedWork | undefined> {
  const shown = sessionStorage.getItem(SHOWN);
  const own = shown === null ? undefined : restore(shown, await get(shown, database));
  if (own && sessionStorage.getItem(HANDED_OVER) === own.id) ownId = own.id;
  sessionStorage.removeItem(HANDED_OVER);
  const saved = own ?? (await allSavedWork())[0];
  if (saved) sessionStorage.setItem(SHOWN, saved.id);
  return saved;
}

export function reportStorageFailure(): undefined {
  const message = 'This browser is not letting irlab save your work. Use Share to keep a copy.';
  notify({ tone: 'error', message });
  return undefined;
}

async function save({ work, followsRunLine }: WorkState): Promise<void> {
  const isNew = ownId === undefined;
  ownId ??= crypto.getRandomValues(new Uint32Array(3)).join('-');
  sessionStorage.setItem(SHOWN, ownId);
  await set(ownId, { version: 1, savedAt: Date.now(), work, followsRunLine }, database);
  if (!isNew) return;
  const oldest = (await allSavedWork()).slice(MOST_ENTRIES);
  await delMany(
    oldest.map(({ id }) => id),
    database,
  );
}

let isSameEntry = false;

/** Lets `replace` put other work over this tab's entry, which is not worth keeping in Recent. */
export function inSameEntry(replace: () => void): void {
  isSameEntry = true;
  replace();
  isSameEntry = false;
}

export function startSaving(): void {
  useWork.subscribe((state, previous) => {
    if (state.edition !== previous.edition && !isSameEntry) ownId = undefined;
    save(state).catch(reportStorageFailure);
  });
  addEventListener('pagehide', () => ownId && sessionStorage.setItem(HANDED_OVER, ownId));
  addEventListener(
    'pageshow',
    ({ persisted }) => persisted && sessionStorage.removeItem(HANDED_OVER),
  );
}
