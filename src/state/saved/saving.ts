/** Saves the work at every change, and moves to another entry when other work is opened. */
import { restoreWork, useWork } from '../work';
import { allHeads, savedWork, type SavedWork } from './entries';
import { OpenEntry, SHOWN } from './open-entry';
import { reportStorageFailure, tabStorage, useStorage } from './storage';
import { dropCopies } from './tidying';
import { goesBy, migrateVersion1 } from './version-1';

let current: OpenEntry | undefined;
/** Entries are closed and opened in turn, since the one that is opened may be one just left. */
let turns: Promise<unknown> = Promise.resolve();
/** The entry that the work about to be opened is from. */
let chosen: SavedWork | undefined;

/** The id of the entry with the open work, once that has been saved. */
export async function openEntryId(): Promise<string | undefined> {
  await turns;
  return current?.id;
}

export function openSavedWork(saved: SavedWork, announcement?: string): void {
  const { work, followsRunLine, kind, title } = saved;
  chosen = saved;
  restoreWork({ work, followsRunLine, origin: { kind, title } }, announcement);
  chosen = undefined;
}

/** What this tab showed before a reload, or for a new tab the newest work of any. */
export async function lastWork(): Promise<SavedWork | undefined> {
  await migrateVersion1().catch(reportStorageFailure);
  const heads = await allHeads();
  const shown = tabStorage.getItem(SHOWN);
  for (const { id } of [...heads.filter((head) => goesBy(head.id, shown)), ...heads]) {
    const saved = await savedWork(id);
    if (saved) return saved;
  }
  return undefined;
}

/** Without this, a browser that runs short of space may clear a site's storage unasked. */
function askToKeepStorage(): void {
  const stop = useWork.subscribe(() => {
    if (!current?.isOwn) return;
    stop();
    if (isSecureContext) navigator.storage.persist().catch(() => false);
  });
}

export function startSaving(): void {
  useWork.subscribe((state, previous) => {
    if (current && state.entry === previous.entry) return current.follow(state);
    const [left, opened, known] = [current, new OpenEntry(state), chosen];
    current = opened;
    turns = turns.then(async () => {
      await left?.close().catch(reportStorageFailure);
      await opened.open(known);
      if (left) await dropCopies().catch(reportStorageFailure);
    });
  });
  askToKeepStorage();
  addEventListener('beforeunload', (event) => {
    if (useStorage.getState().failure && current?.isOwn) event.preventDefault();
  });
}
