/** irlab inside somebody else's page, which `?embed` or `?embed=readonly` asks for. */
import type { StateStorage } from 'zustand/middleware';

const embed = new URLSearchParams(location.search).get('embed');

/** An embedded irlab neither reads nor writes anything that the visitor's own irlab keeps. */
export const IS_EMBEDDED = embed !== null;
export const IS_READ_ONLY = embed === 'readonly';

interface SmallStorage extends StateStorage {
  getItem(key: string): string | null;
}

const FORGETFUL: SmallStorage = { getItem: () => null, setItem() {}, removeItem() {} };

/** Where preferences and the sizes of panes are kept. */
export function preferenceStorage(): SmallStorage {
  return IS_EMBEDDED ? FORGETFUL : localStorage;
}
