/** How this visitor likes to see things. None of it travels in links. */
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Clutter } from '../workers/engine/protocol';
import { preferenceStorage } from './saved/storage';

export type Theme = 'system' | 'light' | 'dark';

interface Preferences {
  readonly theme: Theme;
  readonly hidden: readonly Clutter[];
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: 'system', hidden: [] }), {
    name: 'irlab-preferences',
    storage: createJSONStorage(() => preferenceStorage),
  }),
);

export function setHidden(kind: Clutter, isHidden: boolean): void {
  usePreferences.setState(({ hidden }) => {
    const others = hidden.filter((other) => other !== kind);
    return { hidden: isHidden ? [...others, kind] : others };
  });
}
