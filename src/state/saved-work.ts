/**
 * Saves work at every change. Only the browser tab that made an entry writes to it, so two tabs
 * never overwrite each other.
 */
import { withEdit } from './edits';
import { notify } from './notices';
import { isLong, useWork, type WorkState } from './work';
import {
  allSavedWork,
  dropOldestWork,
  hasEntry,
  savedWork,
  writeEntry,
  writePostscript,
  type Entry,
  type SavedWork,
} from './work-database';

/** The entry that this tab shows. It survives a reload, and is copied into a duplicated tab. */
const SHOWN = 'irlab-shown';
/** Set only while the page is unloaded, so a reload finds it and a duplicated tab does not. */
const HANDED_OVER = 'irlab-handed-over';

/** Past these, a postscript would be slow to read or to write, and the whole text is saved. */
const MAX_EDITS = 40;
const MAX_EDIT_LENGTH = 2000;

/** The entry that this tab may write to. */
let ownId: string | undefined;
/** How the text follows from the one in that entry, if that is known. */
let basis: SavedWork['basis'] | undefined;

/** What this tab showed before a reload, or for a new tab the newest work of any. */
export async function lastWork(): Promise<SavedWork | undefined> {
  const shown = sessionStorage.getItem(SHOWN);
  const own = shown === null ? undefined : await savedWork(shown);
  if (own && sessionStorage.getItem(HANDED_OVER) === own.id) [ownId, basis] = [own.id, own.basis];
  sessionStorage.removeItem(HANDED_OVER);
  const saved = own ?? (await allSavedWork())[0];
  if (saved) sessionStorage.setItem(SHOWN, saved.id);
  return saved;
}

export function reportStorageFailure(): undefined {
  basis = undefined;
  const message = 'This browser is not letting irlab save your work. Use Share to keep a copy.';
  notify({ tone: 'error', message });
  return undefined;
}

function basisAfter({ work, keystroke }: WorkState, previous: WorkState): typeof basis {
  if (!basis || !isLong(work.source)) return undefined;
  if (keystroke === previous.keystroke) {
    return work.source === previous.work.source ? basis : undefined;
  }
  if (!keystroke || keystroke.length > MAX_EDITS) return undefined;
  const edits = keystroke.reduce(withEdit, basis.edits);
  const isSmall =
    edits.length <= MAX_EDITS && edits.every(({ text }) => text.length <= MAX_EDIT_LENGTH);
  return isSmall ? { ...basis, edits } : undefined;
}

async function save({ work, followsRunLine }: WorkState): Promise<void> {
  const entry: Entry = { version: 1, savedAt: Date.now(), work, followsRunLine };
  if (ownId !== undefined && basis) {
    const latest = { ...entry, work: { ...work, source: '' } };
    return writePostscript(ownId, { ...basis, latest });
  }
  const isNew = ownId === undefined;
  ownId ??= crypto.getRandomValues(new Uint32Array(3)).join('-');
  basis = { after: entry.savedAt, edits: [] };
  sessionStorage.setItem(SHOWN, ownId);
  await writeEntry(ownId, entry);
  if (isNew) await dropOldestWork();
}

let isSameEntry = false;

/** Lets `replace` put other work over this tab's entry, which is not worth keeping in Recent. */
export function inSameEntry(replace: () => void): void {
  isSameEntry = true;
  replace();
  isSameEntry = false;
}

/** While this tab was out of use, others may have pushed its entry out of Recent. */
async function restoreOwnEntry(): Promise<void> {
  if (ownId === undefined || !basis || (await hasEntry(ownId))) return;
  basis = undefined;
  await save(useWork.getState());
}

export function startSaving(): void {
  useWork.subscribe((state, previous) => {
    if (state.edition !== previous.edition && !isSameEntry) ownId = undefined;
    basis = basisAfter(state, previous);
    save(state).catch(reportStorageFailure);
  });
  addEventListener('focus', () => void restoreOwnEntry().catch(reportStorageFailure));
  addEventListener('pagehide', () => ownId && sessionStorage.setItem(HANDED_OVER, ownId));
  addEventListener(
    'pageshow',
    ({ persisted }) => persisted && sessionStorage.removeItem(HANDED_OVER),
  );
}
