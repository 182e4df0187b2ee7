/** The browser's storage, which may be blocked or full. irlab then runs on, and says so. */
import { createStore, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { create } from 'zustand';
import { IS_EMBEDDED } from '../embedding';
import { notify } from '../notices';

export const STORAGE_FAILURES = {
  blocked: 'This browser does not let irlab save your work. Use Share to keep a copy.',
  full: 'Storage is full, so your work is not saved. Delete some under Recent, or use Share.',
};

/** Why the last attempt to save did not succeed. */
export const useStorage = create<{ failure?: keyof typeof STORAGE_FAILURES }>(() => ({}));

export function isSaving(): boolean {
  return !IS_EMBEDDED && useStorage.getState().failure === undefined;
}

export function isFull(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'QuotaExceededError';
}

/** The status bar goes on saying it, so there is a notice only the first time. */
export function reportStorageFailure(error: unknown): undefined {
  const failure = isFull(error) ? 'full' : 'blocked';
  if (failure === useStorage.getState().failure) return;
  useStorage.setState({ failure });
  notify({ tone: 'error', message: STORAGE_FAILURES[failure] });
}

type SmallStorage = { getItem(key: string): string | null } & Pick<
  Storage,
  'setItem' | 'removeItem'
>;

/** Where site data is blocked, even naming `localStorage` throws. What is lost here is slight. */
function smallStorage(storage: () => Storage): SmallStorage {
  const attempt = <T>(use: (storage: Storage) => T): T | null => {
    try {
      return IS_EMBEDDED ? null : use(storage());
    } catch {
      return null;
    }
  };
  return {
    getItem: (key) => attempt((from) => from.getItem(key)),
    setItem: (key, value) => void attempt((to) => to.setItem(key, value)),
    removeItem: (key) => void attempt((from) => from.removeItem(key)),
  };
}

/** For preferences and the sizes of panes. */
export const preferenceStorage = smallStorage(() => localStorage);
/** For what this browser tab shows. It survives a reload, and is copied into a duplicated tab. */
export const tabStorage = smallStorage(() => sessionStorage);

/** Its keys are `[kind, id]`. Those that are plain strings are of version 1. */
export const database = createStore('irlab', 'work');

/** A record that does not fit the schema, such as one of a later release, is left alone. */
export async function allOfKind<Record>(
  kind: string,
  schema: v.GenericSchema<unknown, Record>,
): Promise<Record[]> {
  const range = IDBKeyRange.bound([kind], [kind, []]);
  const all = await database('readonly', (store) =>
    promisifyRequest<unknown[]>(store.getAll(range)),
  );
  return all.flatMap((record) => {
    const { success, output } = v.safeParse(schema, record);
    return success ? [output] : [];
  });
}

/** Left to itself, a transaction commits only once the page has heard back, so may be lost. */
export function write<T>(change: (store: IDBObjectStore) => T): Promise<T> {
  return database('readwrite', async (store) => {
    const result = change(store);
    store.transaction.commit();
    await promisifyRequest(store.transaction);
    return result;
  });
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}
