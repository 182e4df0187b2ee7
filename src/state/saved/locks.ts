/** A tab holds a lock on the entry that it writes to, so that no two tabs overwrite each other. */

export type Release = () => Promise<unknown>;

const lockName = (id: string): string => `irlab entry ${id}`;

/**
 * Gives nothing if another tab has the entry open. Browsers offer no locks over plain HTTP, where
 * any entry may therefore be another tab's.
 */
export function tryLock(id: string): Promise<Release | undefined> {
  if (!isSecureContext) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const released = navigator.locks.request(lockName(id), { ifAvailable: true }, (lock) => {
      if (!lock) return resolve(undefined);
      return new Promise<void>((release) => resolve(() => (release(), released)));
    });
    released.catch(reject);
  });
}

/** Gives a test of whether any tab has an entry open just now. */
export async function openAnywhere(): Promise<(id: string) => boolean> {
  const { held = [] } = isSecureContext ? await navigator.locks.query() : {};
  return (id) => held.some(({ name }) => name === lockName(id));
}
