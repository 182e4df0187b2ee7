/**
 * Which passes the user has written, or has read and agreed to run. They are known by a hash of
 * their text, and kept apart from the work, so no link, Undo or entry in Recent can bring consent
 * along or lose it.
 */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { preferenceStorage } from '../saved/storage';
import { SAMPLE_PASSES } from '../sample-passes';

/** A pass that has dropped out is asked about again. */
const MAX_KEPT = 500;

export const useConsent = create<{ readonly hashes: readonly string[] }>()(
  persist(() => ({ hashes: [] as readonly string[] }), {
    name: 'irlab-allowed-passes',
    storage: createJSONStorage(() => preferenceStorage),
  }),
);

const hashOf = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));

export function hasConsent(text: string): boolean {
  if (text === '' || SAMPLE_PASSES.some(({ pass }) => pass === text)) return true;
  return useConsent.getState().hashes.includes(hashOf(text));
}

/** `draft` is a text that was allowed only on the way to this one, and can be forgotten. */
export function giveConsent(text: string, draft?: string): void {
  // Another browser tab may have added to the list.
  void useConsent.persist?.rehydrate();
  const [hash, dropped] = [hashOf(text), draft && hashOf(draft)];
  const others = useConsent.getState().hashes.filter((old) => old !== hash && old !== dropped);
  useConsent.setState({ hashes: [...others, hash].slice(-MAX_KEPT) });
}
