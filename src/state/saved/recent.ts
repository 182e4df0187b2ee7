/** The list under Recent, and what can be done with its entries. */
import { notify } from '../notices';
import { isEmpty, isLongLength, replaceWork, useWork } from '../work';
import { describeAll, textsOf, type Described, type Description } from './descriptions';
import {
  allHeads,
  allNames,
  deleteEntry,
  putEntry,
  headOf,
  savedWork,
  writeName,
  type Head,
} from './entries';
import { openEntryId, openSavedWork } from './saving';
import { reportStorageFailure, useStorage, write } from './storage';
import { dropCopies } from './tidying';
import { migrateVersion1 } from './version-1';

export interface Listed extends Described, Description, Pick<Head, 'id' | 'savedAt' | 'kind'> {
  /** Whether it is the work in this tab. */
  readonly isOpen: boolean;
}

/** The newest first. Long texts stay in storage. */
export async function listRecent(): Promise<Listed[]> {
  const openId = await openEntryId();
  await migrateVersion1().catch(reportStorageFailure);
  await dropCopies();
  const [heads, names] = await Promise.all([allHeads(), allNames()]);
  const read = heads.map(async (head) => {
    const work = (isLongLength(head.length) ? head : await savedWork(head.id))?.work;
    if (!work || (isEmpty(work) && work.source.length === head.length)) return [];
    return { ...head, work, name: names.get(head.id), isOpen: head.id === openId };
  });
  const entries = (await Promise.all(read)).flat();
  return describeAll(entries).map((description, at) => ({ ...entries[at], ...description }));
}

/** The entries that have each of the words anywhere, and first those that are called so. */
export async function searchRecent(
  entries: readonly Listed[],
  search: string,
  signal: AbortSignal,
): Promise<Listed[]> {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const lacking = (wanted: string[], texts: readonly string[]): string[] => {
    const lowered = wanted.length === 0 ? [] : texts.map((text) => text.toLowerCase());
    return wanted.filter((word) => !lowered.some((text) => text.includes(word)));
  };
  const found: Listed[] = [];
  for (const entry of entries) {
    const { id, heading, title = '', details, work, length } = entry;
    let rest = lacking(words, [heading, title, ...details, ...textsOf(work)]);
    if (rest.length > 0 && isLongLength(length) && !signal.aborted) {
      rest = lacking(rest, [(await savedWork(id))?.work.source ?? '']);
    }
    if (rest.length === 0) found.push(entry);
  }
  return found.sort(
    (a, b) => lacking(words, [a.heading]).length - lacking(words, [b.heading]).length,
  );
}

export async function openRecent({ id, heading, isOpen }: Listed): Promise<void> {
  if (isOpen) return;
  const saved = await savedWork(id);
  if (saved) openSavedWork(saved, `Opened “${heading}”.`);
  else notify({ tone: 'error', message: `“${heading}” was deleted in another tab.` });
}

/** Gives a function that brings it back. Deleting the open work empties the editor. */
export async function deleteRecent({ id, name, isOpen }: Listed): Promise<() => Promise<void>> {
  const saved = await savedWork(id);
  if (isOpen) {
    replaceWork({ source: '' });
    await openEntryId();
  }
  await deleteEntry(id);
  // With the room that this has made, work that could not be saved may fit.
  if (useStorage.getState().failure) useWork.setState({});
  return async () => {
    if (!saved) return;
    await write((store) => putEntry(store, headOf(id, saved), saved.work.source));
    await writeName(id, name ?? '');
    if (isOpen && isEmpty(useWork.getState().work)) openSavedWork(saved);
  };
}
